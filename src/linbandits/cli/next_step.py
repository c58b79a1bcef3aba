"""`linbandits next`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from linbandits.cli import options as shared

_LARGE = 2e7  # entries times steps, past which compiling pays for itself


def next_step(
    context: Context,
    arms: shared.ArmsFile,
    observations: Annotated[
        Path, Argument(metavar="LOG", help="A row for each measurement: CSV or .xlsx. Only read.")
    ],
    batch: Annotated[int, Option(help="How many measurements to ask for.")] = 1,
    preset: Annotated[
        str | None,
        Option(help="learned gives advice. safe gives a proof, and estimates σ unless told."),
    ] = None,
    reward: Annotated[
        str | None, shared.option("Log", "The outcome, if not called reward.", metavar="COLUMN")
    ] = None,
    block: Annotated[
        str | None, shared.option("Log", "A plate or a day, with its own offset.", metavar="COLUMN")
    ] = None,
    observations_encoding: Annotated[
        str | None, shared.option("Log", "If it differs from --encoding.")
    ] = None,
    observations_decimal: Annotated[
        str | None, shared.option("Log", "If it differs from --decimal.")
    ] = None,
    observations_skip_rows: Annotated[
        int | None, shared.option("Log", "The rows above its header, if that is not found.", min=0)
    ] = None,
    observations_separator: Annotated[
        str | None, shared.option("Log", "Its separator, if that is not found.")
    ] = None,
    budget: shared.Budget = None,
    sigma: Annotated[
        float | None, shared.option("Question", "A bound on the noise of one measurement.")
    ] = None,
    delta: shared.Delta = 0.05,
    epsilon: Annotated[
        float | None,
        shared.option("Question", "How far any arm's mean may be from the linear model."),
    ] = None,
    tolerance: shared.Tolerance = 0.0,
    minimize: shared.Minimize = False,
    question: shared.Question = "best-arm",
    top: shared.Top = None,
    level: shared.Level = 0.0,
    items: shared.Items = None,
    noise: shared.Noise = "gaussian",
    finalists: Annotated[
        int | None,
        shared.option("Question", "Prove the best of so many most promising arms.", metavar="N"),
    ] = None,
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
    sheet: shared.RunSheet = None,
    plot: shared.Plot = None,
) -> None:
    """What to measure next, and whether to stop."""
    from linbandits.api.identifier import Identifier
    from linbandits.cli.output import report
    from linbandits.tables.cells import Dialect
    from linbandits.tables.observations import load_observations
    from linbandits.tables.run_sheets import refuse_to_replace, write_run_sheet

    table = shared.arms_of(context)
    if sheet:
        refuse_to_replace(sheet, table)
    dialect = Dialect(
        observations_separator, observations_decimal or decimal, observations_skip_rows,
        observations_encoding or encoding,
    )  # fmt: skip
    log = load_observations(observations, table, dialect, reward, block, noise == "bernoulli")
    settings = shared.question_of(context)
    settings.update(preset=preset, budget=budget, finalists=finalists)
    if preset == "paper":  # LinGame's state is not in a log, and LinGapE needs none.
        settings |= {"algorithm": "lingape", "stopping": "heuristic"}
    groups = 1 if question == "best-arm" else top or 2 + 8 * (question == "all-good")
    work = table.features.size * groups * max(min(batch, 1000), 100)
    with shared.compiling_if(work > _LARGE and not finalists):
        identifier = Identifier(table, **settings)
        identifier._resume(log)
        status = identifier.status(batch)
    if sheet:
        counted = log.trials is not None or (noise == "bernoulli" and not len(log.places))
        blanks = [*filter(None, [block]), reward or ("successes" if counted else "reward")]
        write_run_sheet(sheet, table, status.measure, blanks, len(log.places), counted)
    if plot:
        status.plot(plot)
    report(status, as_json, output)
