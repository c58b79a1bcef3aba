"""`linbandits complexity`."""

from typer import Context

from linbandits.cli import options as shared


def complexity(
    context: Context,
    arms: shared.ArmsOrInstance,
    theta: shared.Theta = None,
    sigma: shared.Sigma = 1.0,
    delta: shared.Delta = 0.05,
    epsilon: shared.Epsilon = 0.0,
    tolerance: shared.Tolerance = 0.0,
    minimize: shared.Minimize = False,
    question: shared.Question = "best-arm",
    top: shared.Top = None,
    level: shared.Level = 0.0,
    items: shared.Items = None,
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
) -> None:
    """About how many measurements the question will take, and where they should go."""
    from linbandits.api import complexities
    from linbandits.cli.output import report

    table, settings = shared.arms_of(context), shared.question_of(context)
    with shared.compiling_if(False):
        found = complexities.complexity(table, accuracy=accuracy, **settings)
    report(found, as_json, output)
