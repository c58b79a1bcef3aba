"""`linbandits simulate`."""

from typing import Annotated

from typer import Context, Option

from linbandits.cli import options as shared

_ALGORITHMS = "A sampling rule, such as lingame, or FILE.py for your own. Repeat it to compare."


def simulate(
    context: Context,
    arms: shared.ArmsOrInstance,
    theta: shared.Theta = None,
    sigma: shared.Sigma = 1.0,
    delta: shared.Delta = 0.05,
    epsilon: shared.Epsilon = 0.0,
    tolerance: shared.Tolerance = 0.0,
    minimize: shared.Minimize = False,
    algorithm: Annotated[list[str] | None, Option(help=_ALGORITHMS)] = None,
    preset: Annotated[str, Option(help="safe, learned, paper or stated.")] = "safe",
    stopping: Annotated[
        str | None, Option(help="Another stopping rule, or FILE.py with your threshold.")
    ] = None,
    norm_bound: Annotated[float | None, Option(help="The stated preset's bound on |θ|.")] = None,
    question: shared.Question = "best-arm",
    top: shared.Top = None,
    level: shared.Level = 0.0,
    items: shared.Items = None,
    noise: shared.Noise = "gaussian",
    estimate_sigma: Annotated[
        bool, shared.option("Question", "Keep sigma from the safe preset.", "--estimate-sigma")
    ] = False,
    batch: Annotated[int, Option(help="Measurements that are chosen at once.")] = 1,
    runs: Annotated[int, Option(help="Runs of each algorithm.")] = 100,
    seed: int = 0,
    max_samples: Annotated[
        int | None, Option(help="A run is capped here: by default 1,000,000, or 1000 if learned.")
    ] = None,
    budget: shared.Budget = None,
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
    """Compare algorithms on your instance."""
    from linbandits.api import simulations
    from linbandits.api.progress import Progress
    from linbandits.cli.check import own_or_named
    from linbandits.cli.output import announce_compiling, report

    table, settings = shared.arms_of(context), shared.question_of(context)
    rules = [own_or_named(name, "rule") for name in shared.listed(algorithm)]
    announce_compiling()
    result = simulations.simulate(
        table, **settings, algorithm=rules, preset=preset,
        stopping=stopping and own_or_named(stopping, "threshold"), estimate_sigma=estimate_sigma,
        norm_bound=norm_bound, batch=batch, runs=runs, seed=seed, max_samples=max_samples,
        budget=budget, progress=Progress("Simulating", runs * max(len(rules), 1)),
    )  # fmt: skip
    report(result, as_json, output)
    if plot:
        result.plot(plot)
