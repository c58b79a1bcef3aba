"""A top-two rule: EB-TCI (Jourdan et al., 2022), carried over to linear bandits."""

import math
from typing import Any, NamedTuple

import numpy as np

from linbandits.checks import Vector
from linbandits.compiled.jit import method
from linbandits.compiled.matrices import TIE, first_lowest, zeros
from linbandits.identification.fit import Fit, solve_difference, variances_against
from linbandits.identification.problem import Problem
from linbandits.identification.rules.lingape import most_informative


class TopTwo(NamedTuple):
    """The challenger is the rival with the least transport cost plus log of its pulls.

    An arm's pulls count as 1/leverage, and the pull that best separates the pair replaces the
    coin flip between them. Both reduce to the original on orthogonal arms, but for the coin.
    """

    tolerance: float
    costs: Vector

    @method
    def choose(self, question: Any, answer: int, fit: Fit) -> int:
        variances_against(fit, answer, self.costs)
        for k in range(len(self.costs)):
            gap = max(fit.means[answer] - fit.means[k] + self.tolerance, 0.0)
            penalty = -math.log(max(fit.leverage[k], 1e-6 * fit.leverage[answer], 1e-300))
            self.costs[k] = gap * gap / (2 * self.costs[k]) + penalty + fit.arms.padding[k]
        self.costs[answer] = np.inf
        solve_difference(fit, answer, first_lowest(self.costs, TIE))
        return most_informative(fit, self.costs)


def start(problem: Problem, question: Any, rng: np.random.Generator) -> TopTwo:
    return TopTwo(problem.tolerance, zeros(problem.count))
