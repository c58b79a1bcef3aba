"""LinGame (Algorithm 1 of Degenne et al., 2020), and DKM, its forerunner without features."""

from typing import Any, NamedTuple

import numpy as np

from linbandits.checks import Declined, Vector
from linbandits.compiled.jit import method
from linbandits.compiled.lanes import WIDTH, larger, load, store
from linbandits.compiled.matrices import zeros
from linbandits.identification import adahedge
from linbandits.identification.adahedge import AdaHedge, feed, play
from linbandits.identification.fit import Fit, pulls
from linbandits.identification.game import Optimism, optimism_of, optimistic_gains, track
from linbandits.identification.problem import Problem

MOST_PAIRS = 25_000_000


class LinGame(NamedTuple):
    learners: AdaHedge  # one for each answer
    optimism: Optimism
    count_bonus: bool  # DKM's 1/N in place of the leverage
    targets: Vector
    weights: Vector
    shift: Vector
    gains: Vector

    @method
    def choose(self, question: Any, answer: int, fit: Fit) -> int:
        mass = play(self.learners, answer, self.weights)
        question.closest(answer, fit, self.weights, mass, self.shift)
        variances = fit.leverage
        if self.count_bonus:
            variances = self.gains
            for at in range(0, len(variances), WIDTH):
                store(variances, at, 1 / larger(load(fit.counts, at), 1e-9))
        optimistic_gains(self.optimism, pulls(fit), self.shift, variances, self.gains)
        feed(self.learners, answer, self.weights, self.gains)
        return track(self.targets, self.weights, mass, fit.counts, self.shift)


def start(problem: Problem, question: Any, rng: np.random.Generator, dkm: bool = False) -> LinGame:
    if question.answers * problem.count > MOST_PAIRS:
        raise Declined(
            f"it keeps a number for each answer and arm, and {question.answers:,} answers "
            f"times {problem.count:,} arms is past its limit of {MOST_PAIRS:,}"
        )
    targets, weights, shift, gains = zeros(4, problem.count)
    targets -= problem.layout.padding
    targets[problem.opening] = 1
    learners = adahedge.start(question.answers, problem.layout.padding)
    return LinGame(learners, optimism_of(problem), dkm, targets, weights, shift, gains)


def start_dkm(problem: Problem, question: Any, rng: np.random.Generator) -> LinGame:
    """The algorithm of Degenne, Koolen and Ménard (2019), as the paper's comparison runs it."""
    return start(problem, question, rng, dkm=True)
