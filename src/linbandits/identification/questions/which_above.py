"""Which arms have a mean above a level? The answer's bit k says whether arm k does."""

from typing import Any, NamedTuple

import numpy as np

from linbandits.checks import Declined, Matrix, Vector
from linbandits.compiled.jit import inlined, method
from linbandits.compiled.matrices import Whitener, combine, whiten_under, whitener, zeros
from linbandits.identification.fit import Fit
from linbandits.identification.problem import Problem

MOST_ARMS = 62


@inlined
def nearest_crossing(
    arms: Matrix, fit: Fit, level: float, direction: Vector, shift: Vector
) -> float:
    """The closest parameter at which some arm's mean is the level, given whitened arms."""
    least, nearest, step = np.inf, 0, 0.0
    for k in range(len(fit.arms.rows)):
        variance = 1e-300
        for i in range(len(arms)):
            variance += arms[i, k] ** 2
        margin = fit.means[k] - level
        # A zero arm's mean is known, so it crosses nothing.
        if variance > 1e-200 and margin**2 / variance < least:
            least, nearest, step = margin**2 / variance, k, margin / variance
    for i in range(len(arms)):
        direction[i] = step * arms[i, nearest]
    combine(arms, direction, shift)
    return least / 2


class WhichAbove(NamedTuple):
    answers: int
    level: float
    room: Whitener
    direction: Vector

    @method
    def answer(self, fit: Fit) -> int:
        bits = 0
        for k in range(len(fit.arms.rows)):
            if fit.means[k] > self.level:
                bits += 1 << k
        return bits

    @method
    def closest(self, answer: int, fit: Fit, weights: Vector, mass: float, shift: Vector) -> float:
        whiten_under(fit.arms, weights, mass, self.room)
        arms = self.room.vectors
        return nearest_crossing(arms, fit, self.level, self.direction, shift)

    def say(self, answer: int, problem: Problem) -> tuple[int, ...]:
        return tuple(arm for arm, k in enumerate(problem.merged.tolist()) if answer >> k & 1)

    def is_right(self, answer: int, means: Vector) -> bool:
        return answer == sum(1 << int(k) for k in np.flatnonzero(means > self.level))

    def complexity(self, problem: Problem, means: Vector, accuracy: float) -> Any:
        from linbandits.design.oracle import margins_design

        return margins_design(problem.arms, problem.arms, np.abs(means - self.level), accuracy)


def start(problem: Problem) -> WhichAbove:
    if problem.tolerance:
        raise Declined("which-above takes no tolerance")
    if problem.count > MOST_ARMS:
        raise Declined(f"which-above takes at most {MOST_ARMS} arms, not {problem.count}")
    return WhichAbove(
        2**problem.count, problem.level, whitener(problem.layout), zeros(problem.rank)
    )
