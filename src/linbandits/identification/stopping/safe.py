"""The safe stopping rule: right with probability 1 - δ for any means within ε of the span.

Every contrast of the answer must be certain by one of the `bounds`. With ε infinite only the direct
bound is used, and has all of δ: that is the featureless rule.
"""

from typing import NamedTuple

import numpy as np

from linbandits.checks import Declined, Indices, Vector
from linbandits.compiled.jit import kernel, method
from linbandits.identification.bounds import (
    Bounds,
    Contrast,
    bounds_for,
    contrast_of,
    is_certain,
    measure_levels,
)
from linbandits.identification.problem import Problem
from linbandits.identification.protocols import Answer, Estimator, Question, StoppingRule

_NUMBER, _LEADER, _GROUP, _POINT, _HIGH, _LOW = range(6)


class Safe(NamedTuple):
    """Most rounds try only the *witness*, the contrast that was last found open."""

    bounds: Bounds
    slacks: Vector  # of the witness's group
    witness: Indices

    @method
    def test(self, question: Question, answer: Answer, fit: Estimator) -> bool:
        witness = self.witness
        if answer.number == witness[_NUMBER] and answer.leader == witness[_LEADER]:
            # Old levels make the bounds narrower, so a contrast that is open under them is open.
            contrast = Contrast(witness[_HIGH], witness[_LOW], self.slacks[witness[_POINT]])
            if not is_certain(self.bounds, fit, contrast):
                return False
        return _all_certain(self, question, answer, fit)


@kernel
def _all_certain(rule: Safe, question: Question, answer: Answer, fit: Estimator) -> bool:
    witness, groups, size = rule.witness, question.groups(answer), len(rule.slacks)
    witness[_NUMBER] = -1
    for afresh in (False, True):
        if afresh:
            measure_levels(rule.bounds, fit)
        for turn in range(groups):
            group = (witness[_GROUP] + turn) % groups
            anchor, sign = question.contrasts(answer, group, rule.slacks)
            for step in range(size):
                point = (witness[_POINT] + step) % size
                contrast = contrast_of(anchor, sign, point, rule.slacks[point])
                if contrast.slack < np.inf and not is_certain(rule.bounds, fit, contrast):
                    witness[_NUMBER], witness[_LEADER] = answer.number, answer.leader
                    witness[_GROUP], witness[_POINT] = group, point
                    witness[_HIGH], witness[_LOW] = contrast.high, contrast.low
                    return False
    return True


def start(problem: Problem) -> StoppingRule:
    if problem.options.question != "best-arm":
        raise Declined("the safe preset answers only best-arm; use the paper preset")
    if problem.ridge:
        raise Declined("the safe stopping rule needs the safe preset's plain least squares")
    witness = np.array([-1, 0, 0, 0, 0, 0], dtype=np.int64)
    return Safe(bounds_for(problem), np.zeros(len(problem.points)), witness)
