"""Small-matrix primitives. Each is defined in NumPy, below the loop that it is compiled as.

Results go to `out` arguments, and an `out` that is short takes the first entries.
"""

from typing import NamedTuple

import numpy as np

from linbandits.checks import Matrix, Vector
from linbandits.compiled.jit import compiled_as, inlined
from linbandits.compiled.lanes import WIDTH, load, load_until, splat, store_until
from linbandits.compiled.vectors import copy, entrywise

ORIGIN = -1  # stands for the zero vector, where a point's number is asked for


class Layout(NamedTuple):
    """K points of dimension d, laid out both ways."""

    rows: Matrix  # K by d
    columns: Matrix  # d by K


def layout(points: Matrix) -> Layout:
    return Layout(np.array(points, float, order="C"), np.array(points.T, float, order="C"))


def _combine(rows: Matrix, coefficients: Vector, out: Vector) -> None:
    at, size = 0, len(out)
    while at + 2 * WIDTH < size:  # Three independent sums keep the processor busy.
        a = b = c = splat(0.0)
        for i in range(len(coefficients)):
            row, coefficient = rows[i], coefficients[i]
            a += coefficient * load(row, at)
            b += coefficient * load(row, at + WIDTH)
            c += coefficient * load_until(row, at + 2 * WIDTH, size)
        store_until(out, at, size, a)
        store_until(out, at + WIDTH, size, b)
        store_until(out, at + 2 * WIDTH, size, c)
        at += 3 * WIDTH
    while at < size:
        a = splat(0.0)
        for i in range(len(coefficients)):
            a += coefficients[i] * load_until(rows[i], at, size)
        store_until(out, at, size, a)
        at += WIDTH


@compiled_as(_combine)
def combine(rows: Matrix, coefficients: Vector, out: Vector) -> None:
    out[:] = coefficients @ rows[: len(coefficients), : len(out)]


def _add_outer(matrix: Matrix, vector: Vector, scale: float) -> None:
    size = len(vector)
    for at in range(0, size, WIDTH):
        part = load_until(vector, at, size)
        for i in range(size):
            added = load_until(matrix[i], at, size) + scale * vector[i] * part
            store_until(matrix[i], at, size, added)


@compiled_as(_add_outer)
def add_outer(matrix: Matrix, vector: Vector, scale: float) -> None:
    matrix += scale * np.outer(vector, vector)


@entrywise
def _subtract(a: float, b: float) -> float:
    return a - b


@inlined
def difference(points: Layout, first: int, second: int, out: Vector) -> None:
    """The first point less the second. One of them may be the `ORIGIN`."""
    if second == ORIGIN:
        copy(out, points.rows[first])
    elif first == ORIGIN:
        _subtract(out, 0.0, points.rows[second])
    else:
        _subtract(out, points.rows[first], points.rows[second])


@inlined
def entry(values: Vector, point: int) -> float:
    """A point's value, which for the `ORIGIN` is 0."""
    return 0.0 if point == ORIGIN else values[point]
