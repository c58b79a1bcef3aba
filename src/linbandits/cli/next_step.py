"""`linbandits next`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from linbandits.cli import options as shared


def next_step(
    context: Context,
    arms: shared.ArmsFile,
    observations: Annotated[
        Path, Argument(help="A CSV with columns arm and reward. It is only read.")
    ],
    sigma: shared.Sigma,
    delta: shared.Delta = 0.05,
    epsilon: shared.Epsilon = 0.0,
    tolerance: shared.Tolerance = 0.0,
    minimize: shared.Minimize = False,
    batch: Annotated[int, Option(help="How many measurements to ask for.")] = 1,
    observations_encoding: Annotated[
        str | None, Option(help="If it differs from --encoding.")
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
) -> None:
    """What to measure next, or stop with the answer and its guarantee."""
    from linbandits.api.identifier import Identifier
    from linbandits.cli.output import announce_compiling, report
    from linbandits.tables.cells import Dialect
    from linbandits.tables.observations import load_observations

    table = shared.arms_of(context)
    dialect = Dialect(decimal=decimal, encoding=observations_encoding or encoding)
    measured = load_observations(observations, list(map(str, table.names)), dialect)
    announce_compiling()
    identifier = Identifier(table, **shared.question_of(context))
    identifier.tell_many(*measured)
    report(identifier.status(batch), as_json, output)
