"""Saddle Frank-Wolfe (Degenne et al., 2020): a quick design for targets, with no certificate."""

import numpy as np

from linbandits.checks import Indices, Matrix, Vector
from linbandits.compiled.jit import kernel
from linbandits.compiled.lanes import WIDTH, load, store
from linbandits.compiled.matrices import (
    TIE,
    Layout,
    add_outer,
    combine,
    dot,
    first_lowest,
    layout,
    padded,
    zeros,
)


@kernel
def _iterate(
    arms: Layout, points: Layout, pairs: Indices, steps: int, state: tuple[Matrix, ...]
) -> None:
    """Minus |a|² in V⁻¹UV⁻¹, and minus |b|² in V⁻¹, are kept by rank-one updates."""
    counts, scores, variances, inverse, spread, vectors, along, reach = state
    solved, target, turned = vectors[0], vectors[1], vectors[2]
    for _ in range(steps):
        arm, worst = first_lowest(scores, TIE), first_lowest(variances, TIE)
        counts[arm] += 1
        combine(inverse, arms.rows[arm], solved)
        gain = 1 / (1 + dot(solved, arms.rows[arm]))
        combine(spread, solved, target)
        curvature = dot(solved, target)
        combine(inverse, target, turned)
        combine(arms.columns, solved, along[0])
        combine(arms.columns, turned, along[1])
        add_outer(inverse, solved, -gain)
        combine(points.columns, solved, reach)
        for b in range(len(pairs)):
            variances[b] += gain * (reach[pairs[b, 0]] - reach[pairs[b, 1]]) ** 2
        first, second = points.rows[pairs[worst, 0]], points.rows[pairs[worst, 1]]
        for at in range(0, len(target), WIDTH):
            store(target, at, load(first, at) - load(second, at))
        add_outer(spread, target, 1.0)
        combine(inverse, target, turned)
        combine(arms.columns, turned, along[2])
        for at in range(0, len(scores), WIDTH):
            step, new = gain * load(along[0], at), load(along[2], at)
            change = step * (2 * load(along[1], at) - curvature * step) - new * new
            store(scores, at, load(scores, at) + change)


def saddle_frank_wolfe(
    arms: Matrix, targets: Matrix, steps: int, pairs: Indices | None = None
) -> Vector:
    """From V = U = I, add to V the arm longest in V⁻¹UV⁻¹ and to U the target longest in V⁻¹.

    With `pairs` (n by 2), the targets are those differences of the rows of `targets`.
    """
    count, size = arms.shape
    if pairs is None:
        pairs = np.column_stack([np.arange(len(targets)), np.full(len(targets), len(targets))])
        targets = np.vstack([targets, np.zeros(size)])
    products = targets @ targets.T if len(pairs) > len(targets) else None
    if products is None:
        variances = ((targets[pairs[:, 0]] - targets[pairs[:, 1]]) ** 2).sum(axis=1)
    else:
        variances = products.diagonal()[pairs].sum(axis=1) - 2 * products[*pairs.T]
    state = (
        zeros(count), padded(-(arms**2).sum(axis=1), np.inf), padded(-variances, np.inf),
        padded(np.eye(size)), padded(np.eye(size)), zeros(3, size), zeros(3, count),
        zeros(len(targets)),
    )  # fmt: skip
    _iterate(layout(arms), layout(targets), np.ascontiguousarray(pairs), steps, state)
    return state[0][:count] / steps
