"""The arguments that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

if TYPE_CHECKING:
    from linbandits.tables.candidates import Arms


def option(panel: str, text: str, *names: str, **more: Any) -> Any:
    return Option(*names, help=text, rich_help_panel=panel, **more)


ArmsFile = Annotated[
    Path, Argument(metavar="ARMS", help="A row for each arm: CSV, .xlsx, Parquet or .npy.")
]
ArmsOrInstance = Annotated[
    Path,
    Argument(
        metavar="ARMS", help="A table of arms, or a named instance such as soare:dimension=5."
    ),
]
Means = Annotated[
    str | None,
    option("Model", "The column of true means. It is never a feature.", metavar="COLUMN"),
]
Ignore = Annotated[
    list[str] | None, option("Model", "Leave a column out. Repeat it for more.", metavar="COLUMN")
]
Categorical = Annotated[
    list[str] | None,
    option("Model", "Read a column as categories. Repeat it for more.", metavar="COLUMN"),
]
Intercept = Annotated[
    bool | None, option("Model", "Add a constant, or confirm that there is none.")
]
Formula = Annotated[
    str | None, option("Model", "An R-style model, such as 'C(dose) + time + I(time**2)'.")
]
Separator = Annotated[
    str | None, option("File", "ARMS's separator, if it is not found: one character, or tab.")
]
Decimal = Annotated[
    str | None, option("File", "The decimal mark, . or , for numbers such as 1,250.")
]
SkipRows = Annotated[
    int | None, option("File", "The rows above ARMS's header, if it is not found.", min=0)
]
Encoding = Annotated[str, option("File", "The text encoding, such as cp1252 or utf-16.")]
Theta = Annotated[
    str | None, option("Question", "The true parameter, a number for each feature: 1,0.")
]
Sigma = Annotated[float, option("Question", "The standard deviation of one measurement.")]
Delta = Annotated[float, option("Question", "The chance of a wrong answer that you accept.")]
Epsilon = Annotated[float, option("Question", "How far any arm's mean may be from the model.")]
Tolerance = Annotated[float, option("Question", "Any arm this close to the best will do.")]
Minimize = Annotated[bool, option("Question", "Lower is better.", "--minimize")]
Question = Annotated[
    str, option("Question", "best-arm, top-m, all-good, which-above or any-below.")
]
Top = Annotated[int | None, option("Question", "How many arms top-m names.", metavar="M")]
Level = Annotated[float, option("Question", "What which-above and any-below compare with.")]
Noise = Annotated[str, option("Question", "gaussian, or bernoulli for outcomes of 0 or 1.")]
Items = Annotated[
    Path | None, option("Question", "What may be chosen, with ARMS's columns.", metavar="FILE")
]
Accuracy = Annotated[float, Option(help="The relative gap that the certificate must reach.")]
Json = Annotated[bool, option("Output", "Print one JSON object.", "--json")]
Budget = Annotated[int | None, option("Question", "The measurements in all. There it stops.")]
Plot = Annotated[Path | None, option("Output", "Save a plot: .png, .pdf or .svg.", metavar="FILE")]
RunSheet = Annotated[
    Path | None, option("Output", "Save a run sheet to fill in: CSV or .xlsx.", metavar="FILE")
]
Output = Annotated[Path | None, option("Output", "Save the whole table as CSV.", metavar="FILE")]

_TABLE = "means ignore categorical intercept formula separator decimal skip_rows encoding"
_QUESTION = "sigma delta epsilon tolerance minimize question top level noise items"


def listed(values: list[str] | None) -> list[str]:
    """An option may be repeated, or hold several values with commas between."""
    return [part.strip() for value in values or () for part in value.split(",") if part.strip()]


def _number(name: str, text: str) -> Any:
    from linbandits.checks import InputError

    try:
        return float(text) if not text.isdigit() else int(text)
    except ValueError:
        raise InputError(f"{name} must be a number, not {text!r}") from None


def arms_of(context: Context) -> "Arms":
    """The table that a command's Model and File options describe."""
    from linbandits.api.inputs import instance, read_arms
    from linbandits.cli.output import prepare
    from linbandits.instances.named import FAMILIES

    given = context.params
    prepare(given)
    name, _, settings = str(given["arms"]).partition(":")
    if name in FAMILIES and not Path(given["arms"]).exists():
        pairs = (setting.partition("=") for setting in listed([settings]))
        return instance(name, **{key: _number(key, value) for key, _, value in pairs})
    return read_arms(
        given["arms"], **{key: given[key] for key in _TABLE.split() if given[key] is not None}
    )


@contextmanager
def compiling_if(large: bool) -> Iterator[None]:
    """A small job is over before the compiler would be, so it runs as NumPy."""
    from linbandits.cli.output import announce_compiling
    from linbandits.compiled.mode import interpreted

    announce_compiling()
    with nullcontext() if large else interpreted():
        yield


def question_of(context: Context) -> dict[str, Any]:
    question = {key: context.params[key] for key in _QUESTION.split() if key in context.params}
    if theta := context.params.get("theta"):
        question["theta"] = [_number("each part of --theta", part) for part in theta.split(",")]
    return question
