"""LinGame-C (Algorithm 2 of Degenne et al., 2020): one learner over pairs (answer, arm)."""

from typing import Any, NamedTuple

import numpy as np

from linbandits.checks import Declined, Vector
from linbandits.compiled.jit import method
from linbandits.compiled.lanes import WIDTH, load, splat, store, total
from linbandits.compiled.matrices import fill, zeros
from linbandits.identification import adahedge
from linbandits.identification.adahedge import AdaHedge, feed, play
from linbandits.identification.fit import Fit, pulls
from linbandits.identification.game import Optimism, optimism_of, optimistic_gains, track
from linbandits.identification.problem import Problem

MOST_PAIRS = 1_000_000


class LinGameC(NamedTuple):
    """Vectors over pairs hold one run of arms for each answer."""

    learner: AdaHedge
    optimism: Optimism
    counts: Vector
    targets: Vector
    weights: Vector
    gains: Vector
    shift: Vector

    @method
    def choose(self, question: Any, answer: int, fit: Fit) -> int:
        size = len(self.shift)
        mass = play(self.learner, 0, self.weights)
        # θ̂ is itself an alternative to every answer but its own, so those share one set of gains.
        fill(self.shift, 0.0)
        optimistic_gains(self.optimism, pulls(fit), self.shift, fit.leverage, self.shift)
        for first in range(0, len(self.gains), size):
            for at in range(0, size, WIDTH):
                store(self.gains, first + at, load(self.shift, at))
        weights = self.weights[answer * size : (answer + 1) * size]
        gains = self.gains[answer * size : (answer + 1) * size]
        share = splat(0.0)
        for at in range(0, size, WIDTH):
            share += load(weights, at)
        question.closest(answer, fit, weights, total(share), self.shift)
        optimistic_gains(self.optimism, pulls(fit), self.shift, fit.leverage, gains)
        feed(self.learner, 0, self.weights, self.gains)
        pair = track(self.targets, self.weights, mass, self.counts, self.gains)
        self.counts[pair] += 1
        return pair % size


def start(problem: Problem, question: Any, rng: np.random.Generator) -> LinGameC:
    if question.answers * problem.count > MOST_PAIRS:
        raise Declined(
            f"each round visits every answer and arm, and {question.answers:,} answers "
            f"times {problem.count:,} arms is past its limit of {MOST_PAIRS:,}"
        )
    padding = np.tile(problem.layout.padding, question.answers)
    counts, targets, weights, gains = zeros(4, len(padding))
    targets -= padding
    learner = adahedge.start(1, padding)
    shift = zeros(problem.count)
    return LinGameC(learner, optimism_of(problem), counts, targets, weights, gains, shift)
