"""Columns that were read as they stand, but that a user may have meant otherwise."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from linbandits.checks import InputError

_QUANTITY = re.compile(r"\W{0,2}\d[\d.,' ]*\D{0,6}")  # such as $5, 12% or 20 mg
_SAVED_INDEX = re.compile(r"unnamed:? ?\d+|level_0", re.IGNORECASE)
_COUNTER = re.compile(r"(.*[ _.])?(id|index|no\.?|nr\.?|number|row|run|entry)|#", re.IGNORECASE)
_NEARLY = 0.02  # of the largest singular value: what rounding to two decimals leaves


def refuse_unnamed(source: str, columns: list[str]) -> None:
    for column in filter(_SAVED_INDEX.fullmatch, columns):
        raise InputError(
            f"{source}: a column has no header, as when a row index is saved. Name it (arm, if it "
            f"names the arms), or give --ignore '{column}'"
        )


def column_warnings(factors: pd.DataFrame, categorical: set[str]) -> Iterator[str]:
    words = factors.select_dtypes("category")
    lone = (words == words.head(1).to_numpy()).sum() == 1
    if (
        words.shape[1] == factors.shape[1] > 0
        and (lone & (2 * words.nunique() <= len(words))).all()
    ):
        yield (
            "Every level of the first row stands nowhere else. If that row is the header, below a "
            "title, give --skip-rows."
        )
    for name, column in factors.items():
        distinct = column.nunique() == len(column) > 2
        if column.dtype != "category":
            if distinct and _COUNTER.fullmatch(name) and not (column % 1).any():
                yield (
                    f"{name!r} is read as a feature. If it only counts the rows, leave it out with "
                    "--ignore, or call it arm."
                )
        elif name in categorical:
            continue
        elif all(map(_QUANTITY.fullmatch, column.cat.categories)):
            yield (
                f"{name!r} is read as categories, since {column.iloc[0]!r} has a unit or a sign. "
                "To have it read as numbers, move the unit to the header."
            )
        elif distinct and len(column) > 3:
            yield (
                f"Every arm has its own level of {name!r}, so none tells about another. If it "
                "names the arms, call it arm. Or leave it out with --ignore."
            )


def near_dependence(factors: pd.DataFrame, constant: bool) -> Iterator[str]:
    """Shares that were rounded add up to nearly 1, which a linear model takes for a direction."""
    numbers = factors.select_dtypes("number").iloc[:: 1 + len(factors) // 5000]
    numbers = numbers.loc[:, numbers.nunique() > 1]
    if not 1 < numbers.shape[1] < min(len(numbers) - 1, 200):
        return
    values = (numbers - constant * numbers.mean()).to_numpy()
    _, sizes, axes = np.linalg.svd(values / np.abs(values).max(axis=0), full_matrices=False)
    for axis in axes[(sizes > 1e-11 * sizes[0]) & (sizes < _NEARLY * sizes[0])][-1:]:
        names = ", ".join(map(repr, numbers.columns[np.abs(axis) > 0.2 * np.abs(axis).max()]))
        yield (
            f"The columns {names} are nearly dependent. If only rounding parts them, as in a "
            "mixture, the rank is one too high: leave one out with --ignore."
        )
