"""A user's table of candidates, as named arms with features."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from linbandits import checks
from linbandits.checks import InputError, Matrix, Vector
from linbandits.span import Span, span_of
from linbandits.tables import limits
from linbandits.tables.cells import Dialect, Sheet, matches, read_sheet
from linbandits.tables.columns import check_levels, is_numeric, read_numbers
from linbandits.tables.features import formula_columns, formula_features, plain_features
from linbandits.tables.labels import in_order

_QUANTITY = re.compile(r"\W{0,2}\d[\d.,' ]*\D{0,6}")  # such as $5, 12% or 20 mg


class Model(NamedTuple):
    means: str | None = None
    ignore: Sequence[str] = ()
    categorical: Sequence[str] = ()
    intercept: bool | None = None  # None: the user did not say
    formula: str | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Arms:
    names: Sequence[Hashable]
    features: Matrix
    columns: Sequence[str]  # the features' names
    means: Vector | None = None
    source: str = "arms"
    terms: str = "the columns as given"
    constant_chosen: bool = False
    warnings: tuple[str, ...] = ()

    @cached_property
    def span(self) -> Span:
        return span_of(self.features)

    @cached_property
    def has_constant(self) -> bool:
        return self.span.contains(np.ones(len(self.names)))

    def constant_warnings(self) -> tuple[str, ...]:
        if self.has_constant or self.constant_chosen:
            return ()
        return (
            "The model has no constant, so it takes an arm whose features are all 0 to have mean "
            "0. Add one with --intercept, or confirm this with --no-intercept (in Python, "
            "read_arms takes `intercept`).",
        )

    def true_means(self, theta: ArrayLike | None) -> Vector:
        if (theta is None) == (self.means is None):
            raise InputError("give either theta or means, and not both")
        if self.means is not None:
            return self.means
        listed = ", ".join(self.columns[:12]) + ", ..." * (len(self.columns) > 12)
        each = f"feature of {self.source} ({listed})"
        ordered = in_order("theta", theta, self.columns)
        return self.features @ checks.vector("theta", ordered, len(self.columns), each)

    def __repr__(self) -> str:
        constant = "with a constant" if self.has_constant else "no constant"
        sizes = f"{len(self.names):,} arms, {len(self.columns)} features, rank {self.span.rank}"
        return f"{self.terms} ({sizes}, {constant})"


def from_matrix(values: Any, model: Model, source: str = "arms", first: int = 0) -> Arms:
    if model.means or model.ignore or model.categorical or model.formula:
        raise InputError(f"{source} has no column names, which means, ignore and formula need")
    values = values if isinstance(values, np.ndarray) else checks.numbers(source, values)
    if values.ndim != 2 or not values.size or values.dtype.kind not in "biuf":
        raise InputError(f"{source} must be a matrix of numbers with a row for each arm")
    limits.check_shape(source, *values.shape)
    features = (
        np.column_stack([np.ones(len(values)), values])
        if model.intercept
        else np.asarray(values, float)
    )
    names: Sequence[Hashable] = (
        list(map(str, range(1, len(values) + 1))) if first else range(len(values))
    )
    columns = ["constant"] * bool(model.intercept) + [
        f"{at + first}" for at in range(values.shape[1])
    ]
    arms = Arms(
        names, features, columns, source=source, constant_chosen=model.intercept is not None
    )
    try:
        arms.span  # noqa: B018 (Finding the span checks the numbers.)
    except InputError:
        if np.isfinite(values).all():
            raise
        row, column = np.argwhere(~np.isfinite(values))[0]
        where = f"{source}, row {row + first}, column {column + first}"
        raise InputError(f"{where}: {values[row, column]} is not a finite number") from None
    return arms


def _names(sheet: Sheet, ignored: set[str]) -> tuple[list[str], list[str]]:
    columns = [column for column in sheet.name_columns() if column not in ignored]
    if len(columns) > 1:
        raise InputError(
            f"{sheet.source}: {columns[0]!r} and {columns[1]!r} could both name the arms. Leave "
            "one out with --ignore"
        )
    if not columns:
        return [str(number + 1) for number in range(len(sheet.rows))], columns
    places: dict[str, int] = {}
    for index, name in enumerate(sheet.filled(columns[0])):
        if places.setdefault(name, index) != index:
            problem = f"{name!r} already names the arm in row {sheet.rows[places[name]]}"
            if matches("reward", list(sheet.columns)):
                problem += ". If this file is the log, give the table of arms first"
            raise sheet.fault(index, columns[0], problem)
    return list(places), columns


def from_sheet(sheet: Sheet, model: Model, decimal: str | None, labels: Any = None) -> Arms:
    """`labels` name the arms when no column does."""
    if not sheet.rows:
        raise InputError(f"{sheet.source} has no arms: it needs a header, and a row for each arm")
    if model.formula and model.intercept is not None:
        raise InputError(
            "a formula has a constant unless it says '0 +', so takes no intercept option"
        )
    ignored, categories = (
        set(map(sheet.find, model.ignore)),
        set(map(sheet.find, model.categorical)),
    )
    means = [sheet.find(model.means)] if model.means else []
    names, named_by = _names(sheet, ignored)
    free = [column for column in sheet.columns if column not in {*ignored, *means, *named_by}]
    used = (
        formula_columns(model.formula, free)
        if model.formula
        else dict(zip(free, free, strict=True))
    )
    limits.at_most(sheet.source, len(used), limits.MOST_FEATURES, "features")
    if unnamed := [column for column in used.values() if column.startswith("unnamed ")]:
        raise InputError(
            f"{sheet.source}: a column has no header. Name it (arm, if it names the arms), or give "
            f"--ignore '{unnamed[0]}'"
        )
    numeric = [
        column for column in used.values() if column not in categories and is_numeric(sheet, column)
    ]
    typed: dict[str, Any] = read_numbers(sheet, numeric + means, decimal, means)
    warnings = []
    if names[-1].casefold() in ("total", "sum", "mean", "average"):
        warnings.append(
            f"The last row, {names[-1]!r}, is read as an arm. Delete it if it sums up the others."
        )
    for column in (column for column in used.values() if column not in typed):
        typed[column] = pd.Categorical(cells := sheet.filled(column), list(dict.fromkeys(cells)))
        if column not in categories:
            check_levels(sheet, column)
            if len(set(cells)) == len(cells) > 3:
                warnings.append(
                    f"Every arm has its own level of {column!r}, so none tells about another. If "
                    "it names the arms, call it arm. Or leave it out with --ignore."
                )
            elif all(map(_QUANTITY.fullmatch, cells)):
                warnings.append(
                    f"{column!r} is read as categories, since {cells[0]!r} is not a plain number."
                )
    frame = pd.DataFrame(
        {word: typed[column] for word, column in used.items()}, index=range(len(names))
    )
    if model.formula:
        columns, features = formula_features(sheet.source, frame, model.formula)
    else:
        columns, features = plain_features(sheet.source, frame, bool(model.intercept))
    if not np.isfinite(features).all():
        row, place = np.argwhere(~np.isfinite(features))[0]
        raise sheet.fault(row, columns[place], "the formula's value is not a finite number")
    terms = ["1"] * bool(model.intercept) + [c if c in numeric else f"C({c})" for c in used]
    return Arms(
        names if named_by or labels is None else labels, features, columns,
        typed[means[0]] if means else None, sheet.source,
        model.formula or " + ".join(terms[:12]) + " + ..." * (len(terms) > 12),
        bool(model.formula) or model.intercept is not None, tuple(warnings),
    )  # fmt: skip


def from_frame(frame: pd.DataFrame, model: Model) -> Arms:
    """A DataFrame passes the same checks as a file. Its index names the arms, if no column does."""
    limits.check_shape("arms", *frame.shape)
    if not frame.index.is_unique or not frame.columns.is_unique:
        raise InputError("arms: the DataFrame's index and columns must have no repeats")
    cells = {
        str(name): ["" if pd.isna(v) else str(v) for v in column.tolist()]
        for name, column in frame.items()
    }
    sheet = Sheet("arms", list(range(len(frame))), cells)
    model = model._replace(
        categorical=[*model.categorical, *map(str, frame.select_dtypes("category"))]
    )
    named = [column for column in frame if str(column) in sheet.name_columns()]
    arms = from_sheet(sheet, model, ".", frame.index.tolist())
    return (
        replace(arms, names=frame[named[0]].tolist())
        if len(named) == 1 and named[0] not in model.ignore
        else arms
    )


def load_arms(path: str | Path, model: Model, dialect: Dialect) -> Arms:
    if Path(path).suffix.lower() != ".npy":
        known = [model.means or "arm", *model.ignore, *model.categorical]
        return from_sheet(read_sheet(path, dialect, known), model, dialect.decimal)
    try:
        values = np.lib.format.open_memmap(path, mode="r")
    except (OSError, ValueError, EOFError) as error:
        raise InputError(f"{path} is not a .npy matrix of numbers: {error}") from None
    return from_matrix(values, model, str(path), first=1)
