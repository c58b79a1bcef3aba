"""The arguments that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

if TYPE_CHECKING:
    from linbandits.tables.candidates import Arms


def _in(panel: str, text: str, *names: str, **more: Any) -> Any:
    return Option(*names, help=text, rich_help_panel=panel, **more)


ArmsFile = Annotated[
    Path, Argument(metavar="ARMS", help="A CSV with a row for each arm, or a .npy matrix.")
]
Means = Annotated[
    str | None, _in("Model", "The column of true means. It is never a feature.", metavar="COLUMN")
]
Ignore = Annotated[
    list[str] | None, _in("Model", "Leave a column out. Repeat it for more.", metavar="COLUMN")
]
Categorical = Annotated[
    list[str] | None,
    _in("Model", "Read a column as categories. Repeat it for more.", metavar="COLUMN"),
]
Intercept = Annotated[bool | None, _in("Model", "Add a constant, or confirm that there is none.")]
Formula = Annotated[
    str | None, _in("Model", "An R-style model, such as 'C(dose) + time + I(time**2)'.")
]
Separator = Annotated[
    str | None, _in("File", "ARMS's separator, if it is not found: one character, or tab.")
]
Decimal = Annotated[str | None, _in("File", "The decimal mark, . or , for numbers such as 1,250.")]
SkipRows = Annotated[
    int | None, _in("File", "The rows above ARMS's header, if it is not found.", min=0)
]
Encoding = Annotated[str, _in("File", "The text encoding, such as cp1252 or utf-16.")]
Theta = Annotated[
    str | None, _in("Question", "The true parameter, a number for each feature: 1,0.")
]
Sigma = Annotated[float, _in("Question", "The standard deviation of one measurement.")]
Delta = Annotated[float, _in("Question", "The chance of a wrong answer that you accept.")]
Epsilon = Annotated[float, _in("Question", "How far any arm's mean may be from the model.")]
Tolerance = Annotated[float, _in("Question", "Any arm this close to the best will do.")]
Minimize = Annotated[bool, _in("Question", "Lower is better.", "--minimize")]
Accuracy = Annotated[float, Option(help="The relative gap that the certificate must reach.")]
Json = Annotated[bool, _in("Output", "Print one JSON object.", "--json")]
Output = Annotated[Path | None, _in("Output", "Save the whole table as CSV.", metavar="FILE")]

_TABLE = "means ignore categorical intercept formula separator decimal skip_rows encoding"
_QUESTION = "sigma delta epsilon tolerance minimize"


def arms_of(context: Context) -> "Arms":
    """The table that a command's Model and File options describe."""
    from linbandits.api.inputs import read_arms
    from linbandits.cli.output import prepare

    given = context.params
    prepare(given)
    return read_arms(
        given["arms"], **{key: given[key] for key in _TABLE.split() if given[key] is not None}
    )


def question_of(context: Context) -> dict[str, Any]:
    from linbandits.checks import InputError

    question = {key: context.params[key] for key in _QUESTION.split()}
    if theta := context.params.get("theta"):
        try:
            question["theta"] = [float(number) for number in theta.split(",")]
        except ValueError:
            raise InputError(
                f"--theta must be numbers with commas between, not {theta!r}"
            ) from None
    return question
