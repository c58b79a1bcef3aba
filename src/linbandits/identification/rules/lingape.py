"""LinGapE, greedy version (Xu, Honda and Sugiyama, 2018)."""

from typing import Any, NamedTuple

import numpy as np

from linbandits.checks import Vector
from linbandits.compiled.jit import inlined, method
from linbandits.compiled.lanes import WIDTH, load, lowest, root, smaller, splat, store
from linbandits.compiled.matrices import TIE, first_lowest, first_within, zeros
from linbandits.identification.fit import Fit, pulls, solve_difference, variances_against
from linbandits.identification.problem import Problem
from linbandits.identification.signals import STOPPED
from linbandits.identification.thresholds import Threshold, level, threshold_of

# When its own bounds are all met and the stopping rule is not, a gap-based rule raises its β by
# this factor. Otherwise it would pull for ever on the closest pair, whichever pair is holding out.
STRICTER = 1.3


@inlined
def most_informative(fit: Fit, scores: Vector) -> int:
    """The arm whose pull most lowers the variance of the direction that was last solved for."""
    least = splat(np.inf)
    for at in range(0, len(scores), WIDTH):
        along = load(fit.along, at)
        score = load(fit.arms.padding, at) - along * along / (1 + load(fit.leverage, at))
        store(scores, at, score)
        least = smaller(score, least)
    return first_within(scores, lowest(least), TIE)


class LinGapE(NamedTuple):
    threshold: Threshold
    tolerance: float
    stops: bool
    variances: Vector
    scores: Vector

    @method
    def choose(self, question: Any, answer: int, fit: Fit) -> int:
        beta = level(self.threshold, pulls(fit), self.threshold.log_odds)
        variances_against(fit, answer, self.variances)
        while True:
            for at in range(0, len(self.scores), WIDTH):
                gap = fit.means[answer] - load(fit.means, at) + load(fit.arms.padding, at)
                store(self.scores, at, gap - root(2 * beta * load(self.variances, at)))
            self.scores[answer] = np.inf
            rival = first_lowest(self.scores, TIE)
            if self.scores[rival] < -self.tolerance or beta > 1e30:
                break
            if self.stops:
                return STOPPED
            beta *= STRICTER
        solve_difference(fit, answer, rival)
        return most_informative(fit, self.scores)


def start(problem: Problem, question: Any, rng: np.random.Generator) -> LinGapE:
    stops = problem.options.stopping == "own"
    return LinGapE(threshold_of(problem), problem.tolerance, stops, *zeros(2, problem.count))
