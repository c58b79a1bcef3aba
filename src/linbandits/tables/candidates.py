"""A user's table of candidates, as named arms with features."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from linbandits import checks
from linbandits.checks import InputError, Matrix, Vector
from linbandits.span import Span, span_of
from linbandits.tables import doubts, limits
from linbandits.tables.cells import Dialect, read_sheet
from linbandits.tables.columns import check_levels, is_numeric, read_numbers
from linbandits.tables.features import plain_features
from linbandits.tables.formulas import formula_columns, formula_features, refuse_lost_terms
from linbandits.tables.labels import in_order
from linbandits.tables.sheet import Sheet, matches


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
    linear_warnings: tuple[str, ...] = ()  # that matter to a linear model alone
    factors: pd.DataFrame | None = None  # the columns in use, as numbers and categories
    sheet: Sheet | None = None  # the cells as they were written
    named_by: str | None = None  # None: the arms are numbered
    reading: str = ""  # how many rows were read, and what each column was taken for
    model: Model = field(default_factory=Model)
    dialect: Dialect = field(default_factory=Dialect)

    @cached_property
    def span(self) -> Span:
        return span_of(self.features)

    @cached_property
    def has_constant(self) -> bool:
        return self.span.contains(np.ones(len(self.names)))

    @cached_property
    def numbered(self) -> bool:
        """Whether the arms have only their rows' numbers for names."""
        counted = isinstance(self.names[0], int) or self.source != "arms"
        return not self.named_by and counted

    @property
    def described(self) -> str:
        """The model as the learned preset has it."""
        factors = list(self.columns if self.factors is None else self.factors)
        listed = ", ".join(factors[:12]) + ", ..." * (len(factors) > 12)
        return f"learned, from {listed or 'no factors'} ({len(self.names):,} arms)"

    def spelled(self, name: Hashable) -> str:
        """A row's number says little, so its factors follow it."""
        if not self.numbered or self.sheet is None or self.factors is None:
            return str(name)
        row, cells = self.names.index(name), self.sheet.columns
        return f"{name} ({', '.join(f'{c} = {cells[c][row]}' for c in self.factors.columns[:12])})"

    @property
    def model_warnings(self) -> tuple[str, ...]:
        return self.warnings + self.linear_warnings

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
            raise InputError(
                "the true means are needed: give either theta or means"
                + ", and not both" * (theta is not None)
            )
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
        names,
        features,
        columns,
        source=source,
        constant_chosen=model.intercept is not None,
        reading=f"{source}: {len(values):,} rows of {values.shape[1]:,} numbers.",
        model=model,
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


def reading_of(sheet: Sheet, roles: dict[str, str]) -> str:
    columns = [f"{column} ({roles.get(column, 'not used')})" for column in sheet.columns]
    more = f", and {len(columns) - 20:,} more" * (len(columns) > 20)
    return f"{sheet.source}: {len(sheet.rows):,} rows, with {', '.join(columns[:20])}{more}."


def _typed(
    sheet: Sheet, used: list[str], categories: set[str], means: list[str], decimal: str | None
) -> pd.DataFrame:
    numeric = [column for column in used if column not in categories and is_numeric(sheet, column)]
    typed: dict[str, Any] = read_numbers(sheet, numeric + means, decimal, means)
    for column in (column for column in used if column not in typed):
        typed[column] = pd.Categorical(cells := sheet.filled(column), list(dict.fromkeys(cells)))
        if column not in categories:
            check_levels(sheet, column)
    return pd.DataFrame(typed, index=range(len(sheet.rows)))


def _features(
    sheet: Sheet, frame: pd.DataFrame, names: list[str], model: Model
) -> tuple[list[str], Matrix, str]:
    """The features' names, the features, and the model in words."""
    if model.formula:
        columns, features = formula_features(sheet.source, frame, model.formula)
        if not np.isfinite(features).all():
            row, place = np.argwhere(~np.isfinite(features))[0]
            raise sheet.fault(row, columns[place], "the formula's value is not a finite number")
        refuse_lost_terms(sheet.source, frame, model.formula, features)
        return columns, features, model.formula
    if frame.columns.empty and not model.intercept:
        limits.check_shape(sheet.source, len(names), len(names))
        return names, np.eye(len(names)), "no features, so each arm stands alone"
    terms = ["1"] * bool(model.intercept)
    terms += [f"C({name})" if frame[name].dtype == "category" else name for name in frame]
    words = " + ".join(terms[:12]) + " + ..." * (len(terms) > 12)
    return *plain_features(sheet.source, frame, bool(model.intercept)), words


def from_sheet(sheet: Sheet, model: Model, decimal: str | None, labels: Any = None) -> Arms:
    """`labels` name the arms when no column does."""
    if not sheet.rows:
        raise InputError(f"{sheet.source} has no arms: it needs a header, and a row for each arm")
    if model.formula and model.intercept is not None:
        raise InputError(
            "a formula has a constant unless it says '0 +', so takes no intercept option"
        )
    ignored, categories = (set(map(sheet.find, c)) for c in (model.ignore, model.categorical))
    means = [sheet.find(model.means)] if model.means else []
    in_formula = formula_columns(model.formula or "", list(sheet.columns)).values()
    features_called_id = matches("id", [*categories, *in_formula, *means])
    names, named_by = _names(sheet, {*ignored, *features_called_id})
    free = [column for column in sheet.columns if column not in {*ignored, *means, *named_by}]
    words = formula_columns(model.formula, free) if model.formula else {c: c for c in free}
    used = [column for column in free if column in set(words.values())]
    limits.at_most(sheet.source, len(used), limits.MOST_FEATURES, "features")
    doubts.refuse_unnamed(sheet.source, used)
    typed = _typed(sheet, used, categories, means, decimal)
    factors = typed[used]
    frame = pd.DataFrame({word: typed[column] for word, column in words.items()}, typed.index)
    columns, features, terms = _features(sheet, frame, names, model)
    warnings = [*sheet.warnings, *doubts.column_warnings(factors, categories)]
    if names[-1].casefold() in ("total", "sum", "mean", "average"):
        warnings.append(
            f"The last row, {names[-1]!r}, is read as an arm. Delete it if it sums up the others."
        )
    levels = {c: f"{factors[c].nunique():,} categories" for c in factors.select_dtypes("category")}
    roles = dict.fromkeys(used, "numbers") | levels
    roles |= dict.fromkeys(named_by, "names") | dict.fromkeys(means, "true means")
    constant = bool(model.formula or model.intercept or levels)
    return Arms(
        names if named_by or labels is None else labels, features, columns,
        typed[means[0]].to_numpy() if means else None, sheet.source, terms,
        bool(model.formula) or model.intercept is not None, tuple(warnings),
        tuple(doubts.near_dependence(factors, constant)), factors, sheet,
        named_by[0] if named_by else None, reading_of(sheet, roles), model,
    )  # fmt: skip


def _sheet_of(frame: pd.DataFrame, source: str, first: int) -> Sheet:
    limits.check_shape(source, *frame.shape)
    if not frame.index.is_unique or not frame.columns.is_unique:
        raise InputError(f"{source}: the DataFrame's index and columns must have no repeats")
    cells = {
        str(name): list(map(str, column.astype(object).where(column.notna(), "").tolist()))
        for name, column in frame.items()
    }
    return Sheet(source, list(range(first, first + len(frame))), cells)


def _with_categories(model: Model, frame: pd.DataFrame) -> Model:
    return model._replace(
        categorical=[*model.categorical, *map(str, frame.select_dtypes("category"))]
    )


def from_frame(frame: pd.DataFrame, model: Model) -> Arms:
    """A DataFrame passes the same checks as a file. Its index names the arms, if no column does."""
    sheet, model = _sheet_of(frame, "arms", 0), _with_categories(model, frame)
    arms = from_sheet(sheet, model, ".", frame.index.tolist())
    named = [column for column in frame if str(column) == arms.named_by]
    return replace(arms, names=frame[named[0]].tolist()) if named else arms


def _from_parquet(path: str | Path, model: Model) -> Arms:
    import pyarrow.parquet

    try:
        shape = (file := pyarrow.parquet.ParquetFile(path)).metadata
        limits.check_shape(str(path), shape.num_rows, shape.num_columns)
        frame = file.read().to_pandas()
    except (OSError, pyarrow.ArrowException) as error:
        raise InputError(f"{path} is not a Parquet table: {error}") from None
    if not any(frame.index.names) and not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.rename_axis("arm")
    frame = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
    return from_sheet(_sheet_of(frame, str(path), 1), _with_categories(model, frame), ".")


def load_arms(path: str | Path, model: Model, dialect: Dialect) -> Arms:
    if Path(path).suffix.lower() in (".parquet", ".pq"):
        return _from_parquet(path, model)
    if Path(path).suffix.lower() != ".npy":
        known = [model.means or "arm", *model.ignore, *model.categorical]
        return replace(
            from_sheet(read_sheet(path, dialect, known), model, dialect.decimal), dialect=dialect
        )
    try:
        values = np.lib.format.open_memmap(path, mode="r")
    except (OSError, ValueError, EOFError) as error:
        raise InputError(f"{path} is not a .npy matrix of numbers: {error}") from None
    return from_matrix(values, model, str(path), first=1)


def column_names(path: str | Path, dialect: Dialect) -> list[str]:
    if Path(path).suffix.lower() in (".parquet", ".pq", ".npy"):
        sheet = load_arms(path, Model(), dialect).sheet
        return list(sheet.columns) if sheet else []
    return list(read_sheet(path, dialect).columns)
