"""Every way to give arms."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from linbandits import checks
from linbandits.checks import InputError
from linbandits.identification.options import Items
from linbandits.instances.named import named
from linbandits.tables.candidates import (
    Arms,
    Model,
    column_names,
    from_frame,
    from_matrix,
    load_arms,
)
from linbandits.tables.cells import Dialect
from linbandits.tables.items import arms_among, featured, model_for_items
from linbandits.tables.labels import in_order

ArmsLike: TypeAlias = Arms | pd.DataFrame | ArrayLike | str | Path


def read_arms(
    source: pd.DataFrame | ArrayLike | str | Path,
    *,
    means: str | None = None,
    ignore: Sequence[str] = (),
    categorical: Sequence[str] = (),
    intercept: bool | None = None,
    formula: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    skip_rows: int | None = None,
    encoding: str = "utf-8-sig",
) -> Arms:
    """Read a table of candidates, and say how its columns become features.

    Args:
        source: A CSV, .xlsx, Parquet or .npy file, a DataFrame, a matrix, or a list of names.
        means: The column of true means. It is never a feature.
        ignore: Columns to leave out.
        categorical: Columns to read as categories, though they hold numbers.
        intercept: True adds a constant, and False confirms that there is none.
        formula: An R-style model, such as `C(dose) + time + I(time**2)`.
        separator: A CSV's separator, if it is not found: one character, or `tab`.
        decimal: The decimal mark, `.` or `,`, for numbers such as 1,250.
        skip_rows: The rows above the header, if it is not found.
        encoding: A CSV's text encoding.
    """
    ignore, categorical = ([c] if isinstance(c, str) else c for c in (ignore, categorical))
    model = Model(means, ignore, categorical, intercept, formula)
    return _read(source, model, Dialect(separator, decimal, skip_rows, encoding))


def _read(source: pd.DataFrame | ArrayLike | str | Path, model: Model, dialect: Dialect) -> Arms:
    if isinstance(source, str | Path):
        return load_arms(source, model, dialect)
    if isinstance(source, list | tuple) and source and all(isinstance(n, str) for n in source):
        source = pd.DataFrame({"arm": source})
    return (
        from_frame(source, model)
        if isinstance(source, pd.DataFrame)
        else from_matrix(source, model)
    )


def as_arms(arms: ArmsLike, means: ArrayLike | str | None = None) -> Arms:
    """`means` is a column's name, or a number for each arm."""
    if isinstance(means, str):
        if isinstance(arms, Arms):
            raise InputError("name the column of means in read_arms, so that it is not a feature")
        return read_arms(arms, means=means)
    table = arms if isinstance(arms, Arms) else read_arms(arms)
    if means is None:
        return table
    ordered = in_order("means", means, table.names)
    return replace(table, means=checks.vector("means", ordered, len(table.names), "arm"))


def by_name(arms: Arms, values: Any, label: str) -> pd.Series:
    index = pd.Index(arms.names, name="arm", tupleize_cols=False)
    return pd.Series(np.asarray(values), index, name=label)


def distance_from_span(arms: Arms, means: checks.Vector, epsilon: float) -> float:
    """How far the means are from the span, if that is more than ε, and otherwise 0."""
    from linbandits.design.least_squares import uniform_fit

    if arms.span.contains(means) or np.abs(means - arms.span.project(means)).max() <= epsilon:
        return 0.0
    distance = uniform_fit(arms.span, means)[0]
    return distance if distance > epsilon * (1 + 1e-9) else 0.0


class Choices(NamedTuple):
    """What may be chosen: by default the arms."""

    table: Arms
    items: Items | None = None


def _columns_of(source: ArmsLike, dialect: Dialect) -> list[str]:
    if isinstance(source, pd.DataFrame):
        return list(map(str, source))
    return column_names(source, dialect) if isinstance(source, str | Path) else []


def choices_of(arms: Arms, source: ArmsLike | None) -> Choices:
    if source is None:
        return Choices(arms)
    if not isinstance(source, Arms):
        dialect = arms.dialect._replace(skip_rows=None)
        columns = _columns_of(source, dialect)
        model = model_for_items(arms, columns) if columns else Model(intercept=arms.model.intercept)
        source = _read(source, model, dialect)
    table = featured(arms, source)
    return Choices(table, Items(table.features, arms_among(arms, table)))


def true_means(arms: Arms, choices: Choices, theta: ArrayLike | None) -> checks.Vector:
    """The arms' true means, and then any separate items'."""
    means, (table, items) = arms.true_means(theta), choices
    if items is None:
        return means
    if theta is not None or table.means is not None:
        return np.append(means, table.true_means(theta))
    if (items.arms < 0).any() and not arms.span.contains(means):
        raise InputError("the means are not linear, so the items need a column of true means too")
    fitted = items.features @ arms.span.transform @ (arms.span.whitened.T @ means) / len(means)
    return np.append(means, np.where(items.arms < 0, fitted, means[items.arms]))


def with_items(arms: Arms, choices: Choices) -> Arms:
    """The arms, and then any separate items, in the order of `true_means`."""
    if choices.items is None:
        return arms
    features = np.vstack([arms.features, choices.items.features])
    return Arms(range(len(features)), features, arms.columns)


def instance(name: str, *, seed: int = 0, **parameters: float) -> Arms:
    """One of the literature's instances, with its true means.

    Args:
        name: `soare`, `sphere`, `fan`, `equal-gaps`, `ladder` or `needle`.
        seed: For the families that are drawn at random.
        parameters: The family's own, such as `dimension=5`.
    """
    arms, means = named(name, parameters, np.random.default_rng(checks.whole("seed", seed, 0)))
    return replace(from_matrix(arms, Model(intercept=False), name), means=means)
