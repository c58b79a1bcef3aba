"""A table's factors, as coordinates in which similar candidates are close."""

from collections.abc import Sequence

import numpy as np

from linbandits.checks import Indices, Matrix, Vector

# A number with few levels is also a category: a block size of 32 need not lie between 16 and 48.
_FEW_LEVELS = 20
_KNOTS = 9
_STEP_SHARE = 0.2


def _places(levels: Vector) -> Vector:
    """From 0 to 1, halfway between a number's own scale and its rank: 1, 10, 100 are well apart."""
    return ((levels - levels[0]) / np.ptp(levels) + np.linspace(0, 1, len(levels))) / 2


def _curves(places: Vector) -> Matrix:
    """A basis whose random sums are smooth curves (Matérn 3/2), with steps if levels are few."""
    few = len(places) <= _FEW_LEVELS
    knots = places if few else np.linspace(0, 1, _KNOTS)
    distances = 2 * np.abs(knots[:, None] - knots)
    step = _STEP_SHARE if few else 1e-6
    similar = (1 - step) * (1 + distances) * np.exp(-distances) + step * np.eye(len(knots))
    return np.column_stack([np.interp(places, knots, c) for c in np.linalg.cholesky(similar).T])


class Factors:
    """Columns of floats are numbers, and columns of integers are the codes of categories.

    Each factor gives one or two *terms*, whose squared distance between candidates is about 1
    when they differ.
    """

    def __init__(self, columns: Sequence[Vector], count: int) -> None:
        self.count = count
        self._terms: list[tuple[Indices, Matrix]] = []
        self._mains: list[tuple[Indices, Matrix]] = []
        steps = []
        for column in columns:
            levels, codes = np.unique(column, return_inverse=True)
            numeric = column.dtype.kind == "f" and len(levels) > 2
            if len(levels) < 2 or (not numeric and len(levels) == count > 2):
                continue  # It tells no candidate about another.
            if numeric:
                self._terms.append((codes, np.sqrt(2) * _places(levels)[:, None]))
                steps.append(False)
            if not numeric or len(levels) <= _FEW_LEVELS:
                self._terms.append((codes, np.eye(len(levels)) / np.sqrt(2)))
                steps.append(numeric)
            self._mains.append(
                (codes, _curves(_places(levels)) if numeric else np.eye(len(levels)))
            )
        self.size = len(self._mains)
        self.steps = np.array(steps, dtype=bool)  # which terms read a number as a category
        self.term_of = np.repeat(np.arange(len(steps)), [t.shape[1] for _, t in self._terms])

    def coordinates(self, rows: Indices) -> Matrix:
        """Column j belongs to the term `term_of[j]`."""
        return _looked_up(self._terms, rows)

    def main_effects(self, rows: Indices) -> Matrix:
        """A basis of sums of one effect for each factor, with rows of about unit length."""
        return _looked_up(self._mains, rows) / np.sqrt(max(self.size, 1))


def _looked_up(tables: list[tuple[Indices, Matrix]], rows: Indices) -> Matrix:
    return np.hstack([np.zeros((len(rows), 0)), *(table[codes[rows]] for codes, table in tables)])
