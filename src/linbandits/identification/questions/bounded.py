"""The best arm when alternatives are cut to |λ| ≤ M, as the text of Degenne et al. (2020) asks.

The bound enters through a multiplier γ, as d extra arms that read λ's coordinates, have weight γ
and have mean 0. For each γ the projection has a closed form, and |λ| falls as γ rises.
"""

import math
from typing import NamedTuple

import numpy as np

from linbandits.checks import Vector
from linbandits.compiled.jit import kernel, method
from linbandits.compiled.matrices import Layout, combine, layout
from linbandits.compiled.vectors import dot
from linbandits.compiled.whitening import Whitened, room_for, whiten
from linbandits.design.result import Design
from linbandits.identification.options import Said
from linbandits.identification.problem import Problem
from linbandits.identification.protocols import Answer, Estimator, Question

_SEARCH_STEPS = 60


class Bounded(NamedTuple):
    answers: int
    unbounded: Question
    bound: float
    extended: Layout
    room: Whitened
    weights: Vector
    pull: Vector  # each arm's weight times its estimated mean
    values: Vector  # λ at each extended arm
    parameter: Vector

    @method
    def answer(self, fit: Estimator) -> Answer:
        return self.unbounded.answer(fit)

    @method
    def groups(self, answer: Answer) -> int:
        return self.unbounded.groups(answer)

    @method
    def contrasts(self, answer: Answer, group: int, slacks: Vector) -> tuple[int, float]:
        return self.unbounded.contrasts(answer, group, slacks)

    @method
    def closest(
        self, answer: Answer, fit: Estimator, weights: Vector, mass: float, shift: Vector
    ) -> float:
        return _closest(self, answer.leader, fit, weights, mass, shift)

    def say(self, answer: Answer, problem: Problem) -> Said:
        return self.unbounded.say(answer, problem)

    def is_right(self, answer: Answer, means: Vector) -> bool:
        return self.unbounded.is_right(answer, means)

    def complexity(self, problem: Problem, means: Vector, accuracy: float) -> Design:
        return self.unbounded.complexity(problem, means, accuracy)


@kernel
def _excess(question: Bounded, leader: int, rival: int, multiplier: float) -> float:
    """M/|λ| - 1 for the alternative at this multiplier: rising, and nearly linear, in it."""
    count, size = question.answers, len(question.extended.rows)
    for extra in range(count, size):
        question.weights[extra] = multiplier
    whiten(question.extended, question.weights, 0.0, question.room)
    arms = question.room.columns
    margin = variance = 0.0
    for i in range(len(arms)):
        question.parameter[i] = dot(question.pull, arms[i])
        margin += question.parameter[i] * (arms[i, leader] - arms[i, rival])
        variance += (arms[i, leader] - arms[i, rival]) ** 2
    for i in range(len(arms)):
        question.parameter[i] -= max(margin, 0.0) / variance * (arms[i, leader] - arms[i, rival])
    combine(arms, question.parameter, question.values)
    length = 1e-300
    for extra in range(count, size):
        length += question.values[extra] ** 2
    return question.bound / math.sqrt(length) - 1


@kernel
def _closest(
    question: Bounded, leader: int, fit: Estimator, weights: Vector, mass: float, shift: Vector
) -> float:
    count, least = question.answers, np.inf
    for k in range(count):
        question.weights[k], question.pull[k] = weights[k], weights[k] * fit.means[k]
    for rival in range(count):
        if rival == leader:
            continue
        low, high = 1e-12 * mass + 1e-100, 1e-6 * mass + 1e-99
        before = _excess(question, leader, rival, low)
        for _ in range(_SEARCH_STEPS if before < 0 else 0):  # Secant steps, if the bound binds.
            after = _excess(question, leader, rival, high)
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


def bounded(best_arm: Question, problem: Problem) -> Question:
    extended = layout(np.vstack([problem.arms, problem.coordinates]))
    weights, pull, values = np.zeros((3, len(extended.rows)))
    return Bounded(
        problem.count, best_arm, problem.norm_bound, extended, room_for(*extended.rows.shape),
        weights, pull, values, np.zeros(problem.rank),
    )  # fmt: skip
