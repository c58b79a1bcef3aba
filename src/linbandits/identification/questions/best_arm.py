"""Which arm has the highest mean, up to a tolerance?"""

from typing import Any, NamedTuple

import numpy as np

from linbandits.checks import Vector
from linbandits.compiled.jit import inlined, method
from linbandits.compiled.lanes import WIDTH, larger, load, lowest, smaller, splat, store, where_less
from linbandits.compiled.matrices import (
    Whitener,
    combine,
    first_within,
    whiten_under,
    whitener,
    zeros,
)
from linbandits.identification.fit import Fit
from linbandits.identification.problem import Problem


@inlined
def leader(fit: Fit, scores: Vector) -> int:
    """The first arm with the highest estimate."""
    least = splat(np.inf)
    for at in range(0, len(scores), WIDTH):
        score = load(fit.arms.padding, at) - load(fit.estimates, at)
        store(scores, at, score)
        least = smaller(score, least)
    return first_within(scores, lowest(least), 1e-13)


class BestArm(NamedTuple):
    answers: int
    tolerance: float
    room: Whitener
    scores: Vector
    variances: Vector
    direction: Vector

    @method
    def answer(self, fit: Fit) -> int:
        return leader(fit, self.scores)

    @method
    def closest(self, answer: int, fit: Fit, weights: Vector, mass: float, shift: Vector) -> float:
        """Project θ̂ onto the nearest half-space in which a rival wins."""
        whiten_under(fit.arms, weights, mass, self.room)
        arms = self.room.vectors
        lead, least = fit.means[answer] + self.tolerance, splat(np.inf)
        for at in range(0, len(shift), WIDTH):
            variance = splat(0.0)
            for i in range(len(arms)):
                difference = arms[i, answer] - load(arms[i], at)
                variance += difference * difference
            margin = larger(lead - load(fit.means, at), 0.0)
            score = where_less(0.0, variance, margin * margin / variance, np.inf)
            score += load(fit.arms.padding, at)
            store(self.variances, at, variance)
            store(self.scores, at, score)
            least = smaller(score, least)
        rival = first_within(self.scores, lowest(least), 1e-12)
        step = max(lead - fit.means[rival], 0.0) / max(self.variances[rival], 1e-300)
        for i in range(len(arms)):
            self.direction[i] = step * (arms[i, answer] - arms[i, rival])
        combine(arms, self.direction, shift)
        return self.scores[rival] / 2

    def say(self, answer: int, problem: Problem) -> int:
        return int(problem.originals[answer])

    def is_right(self, answer: int, means: Vector) -> bool:
        return bool(means[answer] >= means.max() - self.tolerance - 1e-12 * np.abs(means).max())

    def complexity(self, problem: Problem, means: Vector, accuracy: float) -> Any:
        from linbandits.design.oracle import best_arm_design

        return best_arm_design(problem.arms, means, problem.epsilon, self.tolerance, accuracy)


def start(problem: Problem) -> Any:
    scores, variances = zeros(2, problem.count)
    room, direction = whitener(problem.layout), zeros(problem.rank)
    question = BestArm(problem.count, problem.tolerance, room, scores, variances, direction)
    if problem.options.preset == "stated":
        from linbandits.identification.questions.bounded import bound

        return bound(question, problem)
    return question
