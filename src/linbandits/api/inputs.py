"""Every way to give arms."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from linbandits import checks
from linbandits.checks import InputError
from linbandits.tables.candidates import Arms, Model, from_frame, from_matrix, load_arms
from linbandits.tables.cells import Dialect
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
    """Arms from a CSV, a .npy file, a DataFrame or a matrix, with the command line's options."""
    ignore, categorical = ([c] if isinstance(c, str) else c for c in (ignore, categorical))
    model = Model(means, ignore, categorical, intercept, formula)
    if isinstance(source, str | Path):
        return load_arms(source, model, Dialect(separator, decimal, skip_rows, encoding))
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
