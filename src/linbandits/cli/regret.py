"""`linbandits regret`."""

from typing import Annotated

from typer import Context, Option

from linbandits.cli import options as shared

_ALGORITHMS = "Such as linucb or elimination, or FILE.py for your own. Repeat it to compare."


def regret(
    context: Context,
    arms: shared.ArmsOrInstance,
    theta: shared.Theta = None,
    sigma: shared.Sigma = 1.0,
    epsilon: Annotated[
        float, shared.option("Question", "The ε that -known algorithms are told.")
    ] = 0.0,
    minimize: shared.Minimize = False,
    algorithm: Annotated[list[str] | None, Option(help=_ALGORITHMS)] = None,
    horizon: Annotated[int, Option(help="The rounds of each run.")] = 10_000,
    norm_bound: Annotated[float, Option(help="The bound on |θ| that algorithms are told.")] = 1.0,
    runs: Annotated[int, Option(help="Runs of each algorithm.")] = 20,
    seed: int = 0,
    plot: shared.Plot = None,
    means: shared.Means = None,
    ignore: shared.Ignore = None,
    categorical: shared.Categorical = None,
    intercept: shared.Intercept = None,
    formula: shared.Formula = None,
    separator: shared.Separator = None,
    decimal: shared.Decimal = None,
    skip_rows: shared.SkipRows = None,
    encoding: shared.Encoding = "utf-8-sig",
    as_json: shared.Json = False,
    output: shared.Output = None,
) -> None:
    """Compare how much reward algorithms lose while they learn."""
    from linbandits.api.progress import Progress
    from linbandits.api.regret_simulations import DEFAULTS, simulate_regret
    from linbandits.cli.check import own_or_named
    from linbandits.cli.output import announce_compiling, report

    table, settings = shared.arms_of(context), shared.question_of(context)
    chosen = [own_or_named(name, "regret") for name in shared.listed(algorithm)] or DEFAULTS
    announce_compiling()
    result = simulate_regret(
        table, **settings, algorithm=chosen, horizon=horizon, norm_bound=norm_bound, runs=runs,
        seed=seed, progress=Progress("Simulating", runs * len(chosen)),
    )  # fmt: skip
    report(result, as_json, output)
    if plot:
        result.plot(plot)
