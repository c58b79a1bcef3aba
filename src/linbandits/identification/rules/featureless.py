"""A rule that ignores the features: compare the leader with its most threatening rival."""

from typing import Any, NamedTuple

import numpy as np

from linbandits.checks import Vector
from linbandits.compiled.jit import inlined, method
from linbandits.compiled.lanes import WIDTH, larger, load, root, splat, store, total, where_less
from linbandits.compiled.matrices import TIE, first_lowest, zeros
from linbandits.identification.fit import Fit
from linbandits.identification.problem import Problem
from linbandits.identification.rules.lingape import STRICTER
from linbandits.identification.thresholds import direct_level


@inlined
def direct_margins(fit: Fit, leader: int, beta: float, out: Vector) -> None:
    """Roughly the direct lower bound on the leader's lead over each arm."""
    pulled = max(fit.counts[leader], 1e-100)
    for at in range(0, len(out), WIDTH):
        share = 1 / larger(load(fit.counts, at), 1e-100)
        gap = fit.sums[leader] / pulled - load(fit.sums, at) * share
        store(out, at, gap - root(2 * beta * (1 / pulled + share)) + load(fit.arms.padding, at))
    out[leader] = np.inf


@inlined
def leader_or_rival(fit: Fit, leader: int, rival: int, margins: Vector, tolerance: float) -> int:
    """Keep the leader's count at the root of its open rivals' squares, as optimal weights do."""
    squares = splat(0.0)
    for at in range(0, len(margins), WIDTH):
        counts = load(fit.counts, at)
        squares += where_less(load(margins, at), -tolerance, counts * counts, 0.0)
    needed = max(total(squares), fit.counts[rival] ** 2)
    return leader if fit.counts[leader] ** 2 < needed and fit.counts[rival] > 0 else rival


class Featureless(NamedTuple):
    beta: float
    tolerance: float
    scores: Vector

    @method
    def choose(self, question: Any, answer: int, fit: Fit) -> int:
        for at in range(0, len(self.scores), WIDTH):
            counts = load(fit.counts, at)
            score = where_less(0.0, counts, 0.0 - load(fit.sums, at) / counts, -1e300)
            store(self.scores, at, score + load(fit.arms.padding, at))
        leader = first_lowest(self.scores, 1e-13)
        if fit.counts[leader] == 0:
            return leader
        beta = self.beta
        while True:
            direct_margins(fit, leader, beta, self.scores)
            rival = first_lowest(self.scores, TIE)
            if self.scores[rival] < -self.tolerance or beta > 1e30:
                return leader_or_rival(fit, leader, rival, self.scores, self.tolerance)
            beta *= STRICTER


def start(problem: Problem, question: Any, rng: np.random.Generator) -> Featureless:
    return Featureless(direct_level(problem), problem.tolerance, zeros(problem.count))
