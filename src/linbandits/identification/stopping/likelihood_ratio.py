"""The generalised likelihood ratio test: equation (3) of Degenne et al. (2020)."""

from typing import Any, NamedTuple

import numpy as np

from linbandits.checks import Indices, Vector
from linbandits.compiled.jit import inlined, kernel, method
from linbandits.compiled.lanes import WIDTH, load, splat, store, total
from linbandits.compiled.matrices import zeros
from linbandits.identification.fit import Fit, pulls
from linbandits.identification.problem import Problem
from linbandits.identification.thresholds import Threshold, level, threshold_of


class LikelihoodRatio(NamedTuple):
    """Stop when every alternative λ has half |θ̂ - λ|², weighted by the counts, above β.

    Most rounds skip the search. The alternative found last time is still one while the answer
    stands, and β has not fallen, so there is no stop while it is within the β of that time.
    """

    threshold: Threshold
    witness: Vector  # each arm's mean under that alternative
    witness_answer: Indices
    witness_level: Vector

    @method
    def test(self, question: Any, answer: int, fit: Fit) -> bool:
        if answer == self.witness_answer[0] and _distance(self, fit) <= self.witness_level[0]:
            return False
        return _search(self, question, answer, fit)


@inlined
def _distance(rule: LikelihoodRatio, fit: Fit) -> float:
    squares = splat(0.0)
    for at in range(0, len(fit.means), WIDTH):
        shift = load(fit.means, at) - load(rule.witness, at)
        squares += load(fit.counts, at) * shift * shift
    return total(squares) / 2


@kernel
def _search(rule: LikelihoodRatio, question: Any, answer: int, fit: Fit) -> bool:
    distance = question.closest(answer, fit, fit.counts, pulls(fit), rule.witness)
    for at in range(0, len(fit.means), WIDTH):
        store(rule.witness, at, load(fit.means, at) - load(rule.witness, at))
    rule.witness_level[0] = level(rule.threshold, pulls(fit), rule.threshold.log_odds)
    stops = distance > rule.witness_level[0]
    rule.witness_answer[0] = -1 if stops else answer
    return stops


def start(problem: Problem) -> LikelihoodRatio:
    return LikelihoodRatio(threshold_of(problem), zeros(problem.count), np.full(1, -1), np.zeros(1))
