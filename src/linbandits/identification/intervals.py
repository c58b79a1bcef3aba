"""What the safe bounds say before the stop: intervals for the means, and how far stopping is."""

import copy
import math
from typing import NamedTuple

import numpy as np

from linbandits.checks import Vector
from linbandits.compiled.jit import kernel
from linbandits.identification.bounds import (
    LADDER,
    Bounds,
    bounds_for,
    contrast_of,
    direct_bound,
    measure_levels,
    model_bound,
)
from linbandits.identification.learner import Learner
from linbandits.identification.protocols import Estimator
from linbandits.span import blocks, squared_norms

_GROWTH, _FARTHEST = 1.5, 10_000


class Intervals(NamedTuple):
    estimates: Vector
    low: Vector
    high: Vector
    clash: bool  # Some arm's own average rules out all that the model allows it.


def mean_intervals(learner: Learner) -> Intervals:
    """An interval for each point. All hold at once and at all times, with chance 1 - δ.

    Half of δ is the stopping rule's least-squares event. The other half bounds each arm's own
    average, which is what narrows an interval below ε.
    """
    problem, fit, rule = learner.problem, learner.fit, bounds_for(learner.problem)
    arms, counts, count = problem.points, fit.precision, len(problem.points)
    measure_levels(rule, fit)
    solved = arms @ fit.inverse
    spreads = fit.leverage[:, None] + np.outer(squared_norms(solved), LADDER)
    widths, pulled = np.sqrt(2 * (rule.levels * spreads).min(axis=1)), np.flatnonzero(counts)
    if problem.epsilon:
        weighted = arms[pulled].T * counts[pulled]
        leaks = np.concatenate(
            [np.abs(solved[b] @ weighted).sum(axis=1) for b in blocks(count, len(pulled))]
        )
        own = counts * fit.leverage
        widths += problem.epsilon * (leaks - own + np.abs(1 - own))
    low, high = fit.means - widths, fit.means + widths
    n, odds = counts[pulled, None], rule.model_odds + math.log(count)
    reach = np.sqrt(((2 * odds + np.log1p(n / LADDER)) * (1 + LADDER / n) / n).min(axis=1))
    averages = fit.sums[pulled] / counts[pulled]
    # An arm's own average needs no model, so it prevails where the two disagree.
    agree = (averages - reach <= high[pulled]) & (low[pulled] <= averages + reach)
    low[pulled] = np.maximum(averages - reach, np.where(agree, low[pulled], -np.inf))
    high[pulled] = np.minimum(averages + reach, np.where(agree, high[pulled], np.inf))
    estimates = fit.estimates.copy()
    estimates[pulled[~agree]] = averages[~agree]
    return Intervals(np.clip(estimates, low, high), low, high, not agree.all())


@kernel
def _least_bound(
    bounds: Bounds, fit: Estimator, anchor: int, sign: float, slacks: Vector, least: float
) -> float:
    for point in range(len(slacks)):
        if slacks[point] < np.inf:
            contrast = contrast_of(anchor, sign, point, slacks[point])
            model = model_bound(bounds, fit, contrast, least)
            least = min(least, max(model, direct_bound(bounds, fit, contrast)))
    return least


def shortfall(learner: Learner) -> float:
    """The least tolerance at which the answer is certain.

    For the best arm, that is how much better than the leader another may be.
    """
    fit, question, answer = learner.fit, learner.question, learner.answer
    measure_levels(bounds := bounds_for(learner.problem), fit)
    least, slacks = np.inf, np.zeros(len(fit.means))
    for group in range(question.groups(answer)):
        anchor, sign = question.contrasts(answer, group, slacks)
        least = _least_bound(bounds, fit, anchor, sign, slacks, least)
    return max(learner.problem.tolerance - least, 0.0)


def pulls_to_go(learner: Learner) -> int | None:
    """Roughly the pulls until the stop if each reward met its estimate. None if out of sight."""
    if not learner.setup.traits.memoryless:
        return None
    imagined = copy.deepcopy(learner, learner.shared)
    estimates = learner.fit.estimates[: learner.problem.count]
    while imagined.pulls < _FARTHEST * learner.pulls:
        counts = imagined.ask_batch(math.ceil((_GROWTH - 1) * imagined.pulls), steps=200)
        imagined.absorb(counts * 1.0, counts * estimates)
        if imagined.stops():
            return round(float(f"{imagined.pulls - learner.pulls:.2g}"))
    return None
