"""Weighted least squares, kept up to date by rank-one steps, and solving with its V."""

from typing import NamedTuple

import numpy as np

from linbandits.checks import Matrix, Vector
from linbandits.compiled.jit import accessor, inlined, kernel, method
from linbandits.compiled.matrices import ORIGIN, Layout, add_outer, combine, difference, entry
from linbandits.compiled.vectors import copy, dot, entrywise, larger, square, total, vectors
from linbandits.compiled.whitening import Whitened, invert, room_for
from linbandits.identification.problem import Problem
from linbandits.identification.protocols import Estimator

# Rank-one updates drift in proportion to the growth of V, so start afresh after this much growth.
_REFIT_GROWTH = 16
_PULLS, _INFORMATION, _NEXT_REFIT = range(3)


class Direction(NamedTuple):
    """Room to solve for a vector y. Whoever solves owns one."""

    vector: Vector
    solved: Vector  # V⁻¹y
    along: Vector  # a·V⁻¹y, for each point


def direction_for(problem: Problem) -> Direction:
    return Direction(*vectors(2, problem.rank), *vectors(1, len(problem.points)))


@inlined
def solve(fit: Estimator, vector: Vector, out: Direction) -> None:
    combine(fit.inverse, vector, out.solved)
    combine(fit.points.columns, out.solved, out.along)


@inlined
def solve_difference(fit: Estimator, first: int, second: int, out: Direction) -> float:
    """`solve` for the difference y of two points. Returns |y|² in V⁻¹."""
    difference(fit.points, first, second, out.vector)
    solve(fit, out.vector, out)
    return dot(out.vector, out.solved)


@entrywise
def _variance(own: float, leverage: float, covariance: float) -> float:
    return larger(own + leverage - 2 * covariance, 1e-300)


@inlined
def variances_against(fit: Estimator, point: int, room: Direction, out: Vector) -> None:
    """|a - point|² in V⁻¹ for each point a, precise enough to rank them."""
    if point == ORIGIN:
        copy(room.along, 0.0)
    else:
        solve(fit, fit.points.rows[point], room)
    _variance(out, entry(fit.leverage, point), fit.leverage, room.along)


@entrywise
def _less_square(value: float, gain: float, along: float) -> float:
    return value - gain * square(along)


@entrywise
def _moved(value: float, step: float, along: float) -> float:
    return value + step * along


@entrywise
def _drawn(mean: float, total: float, precision: float, stiffness: float) -> float:
    return mean + (total - precision * mean) / (stiffness + precision)


class LeastSquares(NamedTuple):
    """An `Estimator`, which describes the public fields."""

    points: Layout
    counts: Vector
    precision: Vector
    sums: Vector
    inverse: Matrix
    leverage: Vector
    means: Vector
    estimates: Vector
    prior: Matrix
    stiffness: float  # 1/ε²: the precision at which an arm's own average outweighs the model
    totals: Vector
    direction: Direction
    room: Whitened

    @accessor
    def pulls(self) -> float:
        return self.totals[_PULLS]

    @accessor
    def information(self) -> float:
        return self.totals[_INFORMATION]

    @method
    def observe(self, arm: int, average: float, pulls: float, precision: float) -> None:
        """Sherman and Morrison's update."""
        self.counts[arm] += pulls
        self.precision[arm] += precision
        self.sums[arm] += precision * average
        self.totals[_PULLS] += pulls
        self.totals[_INFORMATION] += precision
        if self.totals[_INFORMATION] >= self.totals[_NEXT_REFIT]:
            _refit(self)
            return
        solve(self, self.points.rows[arm], self.direction)
        gain, along = precision / (1 + precision * self.leverage[arm]), self.direction.along
        add_outer(self.inverse, self.direction.solved, -gain)
        _less_square(self.leverage, self.leverage, gain, along)
        _moved(self.means, self.means, gain * (average - self.means[arm]), along)
        _draw(self)

    @method
    def refit(self) -> None:
        _refit(self)

    def add(self, counts: Vector, precision: Vector, sums: Vector) -> None:
        """Take in pulls of many arms. Only the tallies are right until the next `refit`."""
        for tally, more in ((self.counts, counts), (self.precision, precision), (self.sums, sums)):
            tally[: len(more)] += more
        self.totals[:_NEXT_REFIT] += counts.sum(), precision.sum()


@inlined
def _draw(fit: LeastSquares) -> None:
    if fit.stiffness < np.inf:
        _drawn(fit.estimates, fit.means, fit.sums, fit.precision, fit.stiffness)


@kernel
def _refit(fit: LeastSquares) -> None:
    direction = fit.direction
    invert(fit.points, fit.precision, fit.prior, fit.room, fit.inverse, fit.leverage, fit.means)
    combine(fit.points.rows, fit.sums, direction.vector)
    solve(fit, direction.vector, direction)
    copy(fit.means, direction.along)
    _draw(fit)
    fit.totals[_NEXT_REFIT] = _REFIT_GROWTH * (total(fit.precision) + 1)


def start(problem: Problem) -> LeastSquares:
    size, rank = problem.points.shape
    counts, precision, sums, leverage, means, drawn = vectors(6, size)
    stiffness = 1 / min(problem.epsilon, 1e150) ** 2 if problem.epsilon > 1e-150 else np.inf
    estimates = drawn if stiffness < np.inf else means
    return LeastSquares(
        problem.layout, counts, precision, sums, np.zeros((rank, rank)), leverage, means, estimates,
        problem.prior, stiffness, np.zeros(3), direction_for(problem), room_for(rank, rank),
    )  # fmt: skip
