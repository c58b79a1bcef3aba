"""`linbandits audit`."""

from typer import Context

from linbandits.cli import options as shared


def audit(
    context: Context,
    arms: shared.ArmsFile,
    means: shared.Means,
    minimize: shared.Minimize = False,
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
    """Are the features good enough? Judge them on a table with known means."""
    from linbandits.api import audits
    from linbandits.cli.output import report

    report(audits.audit(shared.arms_of(context), minimize=minimize), as_json, output)
