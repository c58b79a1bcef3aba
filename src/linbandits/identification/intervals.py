"""What the safe bounds say before the stop: intervals for the means, and how far stopping is."""

import copy
import math

import numpy as np

from linbandits.arms import blocks, squared_norms
from linbandits.checks import Matrix
from linbandits.identification.learner import Learner
from linbandits.identification.stopping.safe import LADDER, measure_levels, worst_lead

_GROWTH, _FARTHEST = 1.5, 10_000


def mean_intervals(learner: Learner) -> Matrix:
    """Rows of estimates, lows and highs. All hold at once and at all times, with chance 1 - δ.

    Half of δ is the stopping rule's least-squares event. The other half bounds each arm's own
    average, which is what narrows an interval below ε.
    """
    problem, fit, rule = learner.problem, learner.fit, learner.stopping
    arms, counts, count = problem.arms, learner.counts, problem.count
    measure_levels(rule, fit)
    solved = arms @ fit.inverse[:, : problem.rank]
    spreads = fit.leverage[:count, None] + np.outer(squared_norms(solved), LADDER)
    widths, pulled = np.sqrt(2 * (rule.levels * spreads).min(axis=1)), np.flatnonzero(counts)
    if problem.epsilon:
        weighted = arms[pulled].T * counts[pulled]
        leaks = np.concatenate(
            [np.abs(solved[b] @ weighted).sum(axis=1) for b in blocks(count, len(pulled))]
        )
        own = counts * fit.leverage[:count]
        widths += problem.epsilon * (leaks - own + np.abs(1 - own))
    low, high = fit.means[:count] - widths, fit.means[:count] + widths
    n, odds = counts[pulled, None], rule.model_odds + math.log(count)
    reach = np.sqrt(((2 * odds + np.log1p(n / LADDER)) * (1 + LADDER / n) / n).min(axis=1))
    averages = fit.sums[pulled] / counts[pulled]
    # An arm's own average needs no model, so it prevails where the two disagree.
    agree = (averages - reach <= high[pulled]) & (low[pulled] <= averages + reach)
    low[pulled] = np.maximum(averages - reach, np.where(agree, low[pulled], -np.inf))
    high[pulled] = np.minimum(averages + reach, np.where(agree, high[pulled], np.inf))
    return np.array([fit.estimates[:count], low, high])


def shortfall(learner: Learner) -> float:
    """How much better than the leader another arm may be. Below the tolerance, the run stops."""
    measure_levels(learner.stopping, learner.fit)
    return max(-worst_lead(learner.stopping, learner.fit, learner.answer), 0.0)


def pulls_to_go(learner: Learner) -> int | None:
    """Roughly the pulls until the stop if each reward met its estimate. None if out of sight."""
    if not learner.setup.traits.memoryless:
        return None
    imagined = copy.deepcopy(
        learner, {id(x): x for x in (learner.setup, learner.problem, learner.fit.arms)}
    )
    estimates = learner.fit.estimates[: learner.problem.count]
    while imagined.pulls < _FARTHEST * learner.pulls:
        counts = imagined.ask_batch(math.ceil((_GROWTH - 1) * imagined.pulls), steps=200)
        imagined.absorb(counts * 1.0, counts * estimates)
        if imagined.stops():
            return round(float(f"{imagined.pulls - learner.pulls:.2g}"))
    return None
