"""The estimator: counts and reward sums for each arm, and least squares on them.

Rewards are in units of σ. V is the ridge, if any, plus the sum of aa' over all pulls.
"""

from typing import NamedTuple

import numpy as np

from linbandits.checks import Matrix, Vector
from linbandits.compiled.jit import inlined, kernel
from linbandits.compiled.lanes import WIDTH, larger, load, splat, store
from linbandits.compiled.matrices import Layout, add_outer, combine, dot, gram, whiten, zeros
from linbandits.identification.problem import Problem

# Rank-one updates drift in proportion to the growth of V, so start afresh after this much growth.
_REFIT_GROWTH = 16


class Fit(NamedTuple):
    arms: Layout
    prior: Matrix
    stiffness: float  # 1/ε²: the pulls after which an arm's own average outweighs the model
    clock: Vector  # the number of pulls, and the number at which the next refit is due
    counts: Vector
    sums: Vector
    inverse: Matrix  # V⁻¹
    leverage: Vector  # |a|² in V⁻¹, for each arm
    means: Vector  # a·θ̂
    estimates: Vector  # the means, drawn towards each arm's own average as far as ε allows
    solved: Vector  # scratch: V⁻¹x
    along: Vector  # scratch: a·V⁻¹x, for each arm
    room: Matrix  # scratch: two square matrices


def start(problem: Problem) -> Fit:
    count, rank = problem.count, problem.rank
    stiffness = 1 / min(max(problem.epsilon, 1e-150), 1e150) ** 2
    counts, sums, leverage, means, estimates, along = zeros(6, count)
    solved = zeros(rank)
    return Fit(
        problem.layout, problem.prior, stiffness, np.zeros(2), counts, sums, zeros(rank, rank),
        leverage, means, estimates, solved, along, zeros(2, len(solved), rank),
    )  # fmt: skip


@inlined
def pulls(fit: Fit) -> float:
    return fit.clock[0]


@inlined
def solve(fit: Fit, vector: Vector) -> None:
    """Put V⁻¹ vector in `fit.solved`, and its product with each arm in `fit.along`."""
    combine(fit.inverse, vector, fit.solved)
    combine(fit.arms.columns, fit.solved, fit.along)


@inlined
def solve_difference(fit: Fit, first: int, second: int) -> float:
    """`solve` for the difference y of two arms. Returns |y|² in V⁻¹."""
    difference, rows = fit.room[0, 0], fit.arms.rows
    for at in range(0, len(difference), WIDTH):
        store(difference, at, load(rows[first], at) - load(rows[second], at))
    solve(fit, difference)
    return dot(difference, fit.solved)


@inlined
def variances_against(fit: Fit, arm: int, out: Vector) -> None:
    """|a - arm|² in V⁻¹ for each arm a, precise enough to rank them."""
    solve(fit, fit.arms.rows[arm])
    for at in range(0, len(out), WIDTH):
        variance = fit.leverage[arm] + load(fit.leverage, at) - 2 * load(fit.along, at)
        store(out, at, larger(variance, 1e-300))


@inlined
def _store_means(fit: Fit, at: int, means: Vector) -> None:
    store(fit.means, at, means)
    if fit.stiffness < 1e299:
        counts = load(fit.counts, at)
        means += (load(fit.sums, at) - counts * means) / (fit.stiffness + counts)
    store(fit.estimates, at, means)


@kernel
def refit(fit: Fit) -> None:
    """Compute everything afresh from the counts and sums."""
    rank = len(fit.inverse)
    information, root = fit.room[0], fit.room[1][:rank]
    gram(fit.arms, fit.counts, information)
    for i in range(rank):
        for j in range(rank):
            information[i, j] += fit.prior[i, j]
            fit.inverse[i, j] = i == j
    whiten(information, 1e-300, fit.inverse, root)
    for at in range(0, len(fit.leverage), WIDTH):
        store(fit.leverage, at, splat(0.0))
    for i in range(rank):
        for j in range(rank):
            fit.solved[j] = root[j, i]
        combine(root, fit.solved, fit.inverse[i])
        combine(fit.arms.columns[: i + 1], root[i], fit.along)
        for at in range(0, len(fit.leverage), WIDTH):
            along = load(fit.along, at)
            store(fit.leverage, at, load(fit.leverage, at) + along * along)
    combine(fit.arms.rows, fit.sums, information[0])
    solve(fit, information[0])
    for at in range(0, len(fit.means), WIDTH):
        _store_means(fit, at, load(fit.along, at))
    fit.clock[1] = _REFIT_GROWTH * (pulls(fit) + 1)


@inlined
def observe(fit: Fit, arm: int, reward: float, times: float) -> None:
    """Take in `times` pulls of an arm whose rewards average `reward` (Sherman-Morrison)."""
    fit.counts[arm] += times
    fit.sums[arm] += times * reward
    fit.clock[0] += times
    if pulls(fit) >= fit.clock[1]:
        refit(fit)
        return
    solve(fit, fit.arms.rows[arm])
    gain = times / (1 + times * fit.leverage[arm])
    correction = gain * (reward - fit.means[arm])
    add_outer(fit.inverse, fit.solved, -gain)
    for at in range(0, len(fit.means), WIDTH):
        along = load(fit.along, at)
        store(fit.leverage, at, load(fit.leverage, at) - gain * along * along)
        _store_means(fit, at, load(fit.means, at) + correction * along)
