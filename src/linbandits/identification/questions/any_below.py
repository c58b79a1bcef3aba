"""Is any arm's mean below a level? The answer is 1 for yes and 0 for no."""

from typing import Any, NamedTuple

import numpy as np

from linbandits.checks import Declined, Matrix, Vector
from linbandits.compiled.jit import kernel, method
from linbandits.compiled.matrices import Whitener, combine, fill, whiten_under, whitener, zeros
from linbandits.identification.fit import Fit
from linbandits.identification.problem import Problem
from linbandits.identification.questions.which_above import nearest_crossing

_SWEEPS = 5000


@kernel
def _lift_all(
    arms: Matrix, fit: Fit, level: float, multipliers: Vector, direction: Vector, shift: Vector
) -> float:
    """The closest parameter with no mean below the level, by Hildreth's dual coordinate ascent.

    The distance returned is the dual value, which is never too large, even at the cap.
    """
    fill(multipliers, 0.0)
    fill(direction, 0.0)
    value = 0.0
    for _ in range(_SWEEPS):
        before = value
        for k in range(len(fit.arms.rows)):
            shortfall, variance = level - fit.means[k], 1e-100
            for i in range(len(arms)):
                shortfall += direction[i] * arms[i, k]
                variance += arms[i, k] ** 2
            step = max(shortfall / variance, -multipliers[k])
            multipliers[k] += step
            value += step * (shortfall - step * variance / 2)
            for i in range(len(arms)):
                direction[i] -= step * arms[i, k]
        if value - before <= 1e-14 * value:
            break
    combine(arms, direction, shift)
    return value


class AnyBelow(NamedTuple):
    answers: int
    level: float
    room: Whitener
    multipliers: Vector
    direction: Vector

    @method
    def answer(self, fit: Fit) -> int:
        for k in range(len(fit.arms.rows)):
            if fit.means[k] < self.level:
                return 1
        return 0

    @method
    def closest(self, answer: int, fit: Fit, weights: Vector, mass: float, shift: Vector) -> float:
        whiten_under(fit.arms, weights, mass, self.room)
        arms = self.room.vectors
        if answer:
            return _lift_all(arms, fit, self.level, self.multipliers, self.direction, shift)
        return nearest_crossing(arms, fit, self.level, self.direction, shift)

    def say(self, answer: int, problem: Problem) -> bool:
        return bool(answer)

    def is_right(self, answer: int, means: Vector) -> bool:
        return bool(answer) == bool(np.any(means < self.level))

    def complexity(self, problem: Problem, means: Vector, accuracy: float) -> Any:
        from linbandits.design.oracle import any_shortfall_design, margins_design

        if np.any(means < self.level):
            return any_shortfall_design(problem.arms, self.level - means)
        return margins_design(problem.arms, problem.arms, means - self.level, accuracy)


def start(problem: Problem) -> AnyBelow:
    if problem.tolerance:
        raise Declined("any-below takes no tolerance")
    room = whitener(problem.layout)
    return AnyBelow(2, problem.level, room, zeros(problem.count), zeros(problem.rank))
