"""`linbandits design`."""

from typing import Annotated

from typer import Context, Option

from linbandits.cli import options as shared


def design(
    context: Context,
    arms: shared.ArmsFile,
    criterion: Annotated[str, Option(help="g for the means, or xy for their differences.")] = "g",
    budget: Annotated[int | None, Option(help="Round the design to so many measurements.")] = None,
    accuracy: shared.Accuracy = 1e-6,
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
) -> None:
    """Which candidates to measure, and how often."""
    from linbandits.api.designs import optimal_design
    from linbandits.checks import InputError
    from linbandits.cli.output import report
    from linbandits.tables.run_sheets import write_run_sheet

    if sheet and not budget:
        raise InputError("--sheet needs --budget, the number of rows to write")
    table = shared.arms_of(context)
    found = optimal_design(table, criterion=criterion, accuracy=accuracy, budget=budget)
    if sheet and found.counts is not None:
        write_run_sheet(sheet, table, found.counts.to_dict(), ["reward"], 0)
    report(found, as_json, output)
