"""The safe preset's lower bounds on a contrast. docs/guarantees.md proves them.

One is least squares less its worst bias, and one compares the two points' own averages. They hold
at all times, whoever chose the arms, for any means within ε of the span.
"""

import math
from typing import NamedTuple

import numpy as np

from linbandits.checks import Vector
from linbandits.compiled.jit import inlined, kernel
from linbandits.compiled.matrices import ORIGIN, combine, difference, entry
from linbandits.compiled.vectors import dot, least, magnitude, summed
from linbandits.compiled.whitening import Whitened, log_dets, room_for
from linbandits.identification.estimator import Direction, direction_for
from linbandits.identification.problem import Problem
from linbandits.identification.protocols import Estimator
from linbandits.identification.thresholds import RUNGS, safe_odds

# The scales c of the bound's prior. Each is valid at all times, and tight when t is about 10c.
LADDER = 4.0 ** np.arange(-2, RUNGS - 2)


class Contrast(NamedTuple):
    """The claim that the high point's mean - the low point's + slack > 0."""

    high: int
    low: int
    slack: float


@inlined
def contrast_of(anchor: int, sign: float, point: int, slack: float) -> Contrast:
    return Contrast(anchor, point, slack) if sign > 0 else Contrast(point, anchor, slack)


class Bounds(NamedTuple):
    epsilon: float
    model_odds: float
    direct_odds: float
    ladder: Vector
    levels: Vector  # b for each rung when last measured, which is at most today's
    direction: Direction
    room: Whitened


def bounds_for(problem: Problem) -> Bounds:
    model_odds, direct_odds = safe_odds(problem)
    levels, room = np.full(RUNGS, model_odds), room_for(problem.rank, problem.rank)
    return Bounds(
        problem.epsilon, model_odds, direct_odds, LADDER, levels, direction_for(problem), room
    )


@kernel
def measure_levels(bounds: Bounds, fit: Estimator) -> None:
    """Refit, and set b = log det(I + V/c)/2 + log(1/share of δ) for each rung."""
    fit.refit()
    log_dets(fit.points, fit.precision, bounds.ladder, bounds.room, bounds.levels)
    for rung in range(RUNGS):
        bounds.levels[rung] = bounds.levels[rung] / 2 + bounds.model_odds


@summed
def _total_weight(precision: float, along: float) -> float:
    return magnitude(precision * along)


@inlined
def bias_factor(precision: Vector, along: Vector, high: int, low: int) -> float:
    """|c - e_high + e_low|₁ for the estimator c = precision * along: its worst bias over ε."""
    others, own = _total_weight(precision, along), 0.0
    for point, wanted in ((high, 1.0), (low, -1.0)):
        if point != ORIGIN:
            weight = precision[point] * along[point]
            others, own = others - abs(weight), own + abs(weight - wanted)
    return max(others, 0.0) + own


@least
def _squared_width(level: float, scale: float, variance: float, prior_cost: float) -> float:
    return 2 * level * (variance + scale * prior_cost)


@inlined
def model_bound(bounds: Bounds, fit: Estimator, contrast: Contrast, enough: float) -> float:
    """The least-squares bound.

    The exact bias costs a pass over the arms, so a looser bound is returned if it is `enough`.
    """
    if bounds.epsilon == np.inf:
        return -np.inf
    (high, low, slack), (vector, solved, along) = contrast, bounds.direction
    difference(fit.points, high, low, vector)
    combine(fit.inverse, vector, solved)
    variance, prior_cost = max(dot(vector, solved), 0.0), dot(solved, solved)
    width = math.sqrt(_squared_width(bounds.levels, bounds.ladder, variance, prior_cost))
    bound = entry(fit.means, high) - entry(fit.means, low) + slack - width
    if not bounds.epsilon:
        return bound
    loose = bound - bounds.epsilon * (2 + math.sqrt(fit.information() * variance))
    if loose > enough:  # That bias is Cauchy and Schwarz's.
        return loose
    combine(fit.points.columns, solved, along)
    return bound - bounds.epsilon * bias_factor(fit.precision, along, high, low)


@inlined
def _own_average(fit: Estimator, point: int) -> tuple[float, float]:
    """A point's average, and its variance."""
    if point == ORIGIN:
        return 0.0, 0.0
    if fit.precision[point] == 0:
        return 0.0, np.inf
    return fit.sums[point] / fit.precision[point], 1 / fit.precision[point]


@kernel
def direct_bound(bounds: Bounds, fit: Estimator, contrast: Contrast) -> float:
    """The bound from the points' own averages, at the rung that suits their precision."""
    (high, u), (low, v) = _own_average(fit, contrast.high), _own_average(fit, contrast.low)
    if u + v == np.inf:
        return -np.inf
    rung = 0
    while rung < RUNGS - 1 and 8 * bounds.ladder[rung + 1] * max(u, v) <= 1:
        rung += 1
    c, level = bounds.ladder[rung], bounds.direct_odds
    for variance in (u, v):
        level += math.log1p(1 / (c * variance)) / 2 if variance else 0.0
    return high - low + contrast.slack - math.sqrt(2 * level * (u + v + c * (u * u + v * v)))


@inlined
def is_certain(bounds: Bounds, fit: Estimator, contrast: Contrast) -> bool:
    if model_bound(bounds, fit, contrast, 0.0) > 0:
        return True
    # The direct bound's level is at least its odds, which settles most cases without a logarithm.
    (high, u), (low, v) = _own_average(fit, contrast.high), _own_average(fit, contrast.low)
    margin = high - low + contrast.slack
    if margin * abs(margin) <= 2 * bounds.direct_odds * (u + v):
        return False
    return direct_bound(bounds, fit, contrast) > 0
