"""The small-matrix primitives that a round is composed of. Results go to `out` arguments."""

import ctypes
import math
from typing import NamedTuple

import numpy as np

from linbandits.checks import Matrix, Vector
from linbandits.compiled.jit import inlined
from linbandits.compiled.lanes import (
    WIDTH,
    first_at_most,
    load,
    lowest,
    smaller,
    splat,
    store,
    total,
)

# Scores this close, relatively, are tied, so that rounding never picks between symmetric arms.
TIE = 1e-10


def zeros(*shape: int) -> Matrix:
    """Zeros whose last axis is padded to whole lanes, aligned to the processor's cache lines."""
    padded = (*shape[:-1], -(-shape[-1] // WIDTH) * WIDTH)
    size = math.prod(padded)
    memory = np.zeros(size + WIDTH)
    skip = -ctypes.addressof(ctypes.c_char.from_buffer(memory.data)) // 8 % WIDTH
    return memory[skip : skip + size].reshape(padded)


def padded(values: Matrix, fill: float = 0.0) -> Matrix:
    array = zeros(*values.shape)
    array[..., : values.shape[-1]] = values
    if fill:
        array[..., values.shape[-1] :] = fill
    return array


class Layout(NamedTuple):
    """K vectors of dimension d, laid out both ways."""

    rows: Matrix  # K by d
    columns: Matrix  # d by K
    padding: Vector  # 0 for a vector, infinite past the last: add it to a score to minimise


def layout(vectors: Matrix) -> Layout:
    return Layout(padded(vectors), padded(vectors.T), padded(np.zeros(len(vectors)), np.inf))


@inlined
def fill(out: Vector, value: float) -> None:
    for at in range(0, len(out), WIDTH):
        store(out, at, value)


@inlined
def dot(a: Vector, b: Vector) -> float:
    sums = splat(0.0)
    for at in range(0, len(a), WIDTH):
        sums += load(a, at) * load(b, at)
    return total(sums)


@inlined
def first_within(scores: Vector, least: float, tie: float) -> int:
    """The first index whose score is `least`, up to the relative `tie`."""
    bound = least + tie * abs(least) if abs(least) < np.inf else least
    for at in range(0, len(scores), WIDTH):
        lane = first_at_most(load(scores, at), bound)
        if lane < WIDTH:
            return at + lane
    return 0


@inlined
def first_lowest(scores: Vector, tie: float) -> int:
    least = splat(np.inf)
    for at in range(0, len(scores), WIDTH):
        least = smaller(load(scores, at), least)
    return first_within(scores, lowest(least), tie)


@inlined
def combine(rows: Matrix, coefficients: Vector, out: Vector) -> None:
    """out = sum of coefficients[i] * rows[i]."""
    at = 0
    while at + 3 * WIDTH <= len(out):  # Three independent sums keep the processor busy.
        a = b = c = splat(0.0)
        for i in range(len(rows)):
            row, coefficient = rows[i], coefficients[i]
            a += coefficient * load(row, at)
            b += coefficient * load(row, at + WIDTH)
            c += coefficient * load(row, at + 2 * WIDTH)
        store(out, at, a)
        store(out, at + WIDTH, b)
        store(out, at + 2 * WIDTH, c)
        at += 3 * WIDTH
    while at < len(out):
        a = splat(0.0)
        for i in range(len(rows)):
            a += coefficients[i] * load(rows[i], at)
        store(out, at, a)
        at += WIDTH


@inlined
def add_outer(matrix: Matrix, vector: Vector, scale: float) -> None:
    for i in range(len(matrix)):
        row, factor = matrix[i], scale * vector[i]
        for at in range(0, len(vector), WIDTH):
            store(row, at, load(row, at) + factor * load(vector, at))


@inlined
def gram(vectors: Layout, weights: Vector, out: Matrix) -> None:
    """The upper triangle of the sum of weights[k] * outer(vectors[k]). `out` is square."""
    for i in range(0, len(vectors.columns), 4):
        for at in range(i // WIDTH * WIDTH, out.shape[1], WIDTH):
            a = b = c = d = splat(0.0)
            for k in range(len(vectors.rows)):
                row = vectors.rows[k]
                weighted = weights[k] * load(row, at)
                a += row[i] * weighted
                b += row[i + 1] * weighted
                c += row[i + 2] * weighted
                d += row[i + 3] * weighted
            store(out[i], at, a)
            store(out[i + 1], at, b)
            store(out[i + 2], at, c)
            store(out[i + 3], at, d)


@inlined
def _eliminate(factor: Matrix, i: int, source: Vector, solved: Matrix, at: int, by: float) -> None:
    """solved[i] = by * (source - sum over j < i of factor[j, i] * solved[j]), from `at` on."""
    out = solved[i]
    while at + 3 * WIDTH <= len(out):
        a, b, c = load(source, at), load(source, at + WIDTH), load(source, at + 2 * WIDTH)
        for j in range(i):
            row, coefficient = solved[j], factor[j, i]
            a -= coefficient * load(row, at)
            b -= coefficient * load(row, at + WIDTH)
            c -= coefficient * load(row, at + 2 * WIDTH)
        store(out, at, by * a)
        store(out, at + WIDTH, by * b)
        store(out, at + 2 * WIDTH, by * c)
        at += 3 * WIDTH
    while at < len(out):
        a = load(source, at)
        for j in range(i):
            a -= factor[j, i] * load(solved[j], at)
        store(out, at, by * a)
        at += WIDTH


@inlined
def _factor_row(matrix: Matrix, i: int, jitter: float) -> float:
    pivot = matrix[i, i]
    for j in range(i):
        pivot -= matrix[j, i] * matrix[j, i]
    scale = 1 / math.sqrt(max(pivot, 0.0) + jitter)
    _eliminate(matrix, i, matrix[i], matrix, i // WIDTH * WIDTH, scale)
    matrix[i, i] = scale
    return scale


@inlined
def factorise(matrix: Matrix, size: int) -> None:
    """Cholesky in place: for matrix = LL', leave L' above the diagonal and 1/L[i, i] on it."""
    for i in range(size):
        _factor_row(matrix, i, 0.0)


@inlined
def whiten(matrix: Matrix, jitter: float, columns: Matrix, out: Matrix) -> None:
    """Factorise, and set out = L⁻¹ columns, so that x'matrix⁻¹y becomes a dot product.

    `jitter` is added to each pivot. Solving between the pivots hides their square roots' latency.
    """
    for i in range(len(columns)):
        _eliminate(matrix, i, columns[i], out, 0, _factor_row(matrix, i, jitter))


class Whitener(NamedTuple):
    """Room to whiten a layout's vectors under given weights."""

    factor: Matrix
    vectors: Matrix  # d by K


def whitener(vectors: Layout) -> Whitener:
    width = vectors.rows.shape[1]
    return Whitener(zeros(width, width), zeros(*vectors.columns.shape))


@inlined
def whiten_under(vectors: Layout, weights: Vector, mass: float, room: Whitener) -> None:
    """Set `room.vectors` to the vectors in coordinates where their weighted Gram matrix is I.

    `mass` is the weights' sum. A direction without weight comes out huge, not infinite.
    """
    gram(vectors, weights, room.factor)
    whiten(room.factor, 1e-14 * mass + 1e-100, vectors.columns, room.vectors)
