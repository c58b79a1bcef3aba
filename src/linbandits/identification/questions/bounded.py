"""The best arm when alternatives are cut to |λ| ≤ M, as the text of Degenne et al. (2020) asks.

The bound enters through a multiplier γ, as d extra arms that read λ's coordinates, have weight γ
and have mean 0. For each γ the projection has a closed form, and |λ| falls as γ rises.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from linbandits.checks import Declined, Vector
from linbandits.compiled.jit import kernel, method
from linbandits.compiled.matrices import (
    Layout,
    Whitener,
    combine,
    dot,
    layout,
    whiten_under,
    whitener,
    zeros,
)
from linbandits.identification.fit import Fit
from linbandits.identification.problem import Problem
from linbandits.identification.questions.best_arm import BestArm

_SEARCH_STEPS = 60


class BoundedBestArm(NamedTuple):
    answers: int
    unbounded: BestArm
    bound: float
    extended: Layout
    room: Whitener
    weights: Vector
    pull: Vector  # each arm's weight times its estimated mean
    values: Vector  # λ at each extended arm
    parameter: Vector

    @method
    def answer(self, fit: Fit) -> int:
        return self.unbounded.answer(fit)

    @method
    def closest(self, answer: int, fit: Fit, weights: Vector, mass: float, shift: Vector) -> float:
        return _closest(self, answer, fit, weights, mass, shift)

    def say(self, answer: int, problem: Problem) -> int:
        return self.unbounded.say(answer, problem)

    def is_right(self, answer: int, means: Vector) -> bool:
        return self.unbounded.is_right(answer, means)

    def complexity(self, problem: Problem, means: Vector, accuracy: float) -> Any:
        return self.unbounded.complexity(problem, means, accuracy)


@kernel
def _excess(question: BoundedBestArm, answer: int, rival: int, multiplier: float) -> float:
    """M/|λ| - 1 for the alternative at this multiplier: rising, and nearly linear, in it."""
    count, size = question.answers, len(question.extended.rows)
    for extra in range(count, size):
        question.weights[extra] = multiplier
    whiten_under(question.extended, question.weights, 0.0, question.room)
    arms = question.room.vectors
    margin = variance = 0.0
    for i in range(len(arms)):
        question.parameter[i] = dot(arms[i], question.pull)
        margin += question.parameter[i] * (arms[i, answer] - arms[i, rival])
        variance += (arms[i, answer] - arms[i, rival]) ** 2
    for i in range(len(arms)):
        question.parameter[i] -= max(margin, 0.0) / variance * (arms[i, answer] - arms[i, rival])
    combine(arms, question.parameter, question.values)
    length = 1e-300
    for extra in range(count, size):
        length += question.values[extra] ** 2
    return question.bound / math.sqrt(length) - 1


@kernel
def _closest(
    question: BoundedBestArm, answer: int, fit: Fit, weights: Vector, mass: float, shift: Vector
) -> float:
    count, least = question.answers, np.inf
    for k in range(count):
        question.weights[k], question.pull[k] = weights[k], weights[k] * fit.means[k]
    for rival in range(count):
        if rival == answer:
            continue
        low, high = 1e-12 * mass + 1e-100, 1e-6 * mass + 1e-99
        before = _excess(question, answer, rival, low)
        for _ in range(_SEARCH_STEPS if before < 0 else 0):  # Secant steps, if the bound binds.
            after = _excess(question, answer, rival, high)
            if abs(after) < 1e-10 or (after - before) * (high - low) <= 0:
                break
            step = after * (high - low) / (after - before)
            low, high, before = high, max(high - step, high / 10), after
        distance = 0.0
        for k in range(count):
            distance += weights[k] * (fit.means[k] - question.values[k]) ** 2 / 2
        if distance < least:
            least = distance
            for k in range(count):
                shift[k] = fit.means[k] - question.values[k]
    return least


def bound(question: BestArm, problem: Problem) -> BoundedBestArm:
    if problem.tolerance:
        raise Declined("the stated preset takes no tolerance")
    extended = layout(np.vstack([problem.arms, problem.coordinates]))
    weights, pull, values = zeros(3, len(extended.rows))
    return BoundedBestArm(
        problem.count, question, problem.norm_bound, extended, whitener(extended), weights, pull,
        values, zeros(problem.rank),
    )  # fmt: skip
