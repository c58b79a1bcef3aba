"""XY-adaptive (Soare et al., 2014), as Degenne et al. (2020) ran it: phases keep their data."""

import math
from typing import Any, NamedTuple

import numpy as np

from linbandits.checks import Vector
from linbandits.compiled.jit import kernel, method
from linbandits.identification.fit import Fit, pulls
from linbandits.identification.problem import Problem
from linbandits.identification.rules.static import Static, least_worst, start_xy
from linbandits.identification.signals import STOPPED
from linbandits.identification.thresholds import Threshold, level, threshold_of

_PHASE_SHRINKS_BY = 0.1


class XYAdaptive(NamedTuple):
    static: Static
    threshold: Threshold
    tolerance: float
    stops: bool
    progress: Vector  # ρ, and ρ/t when the last phase ended

    @method
    def choose(self, question: Any, answer: int, fit: Fit) -> int:
        arm = least_worst(self.static, fit)
        rate = self.progress[0] / max(pulls(fit), 1.0)
        self.progress[0] = self.static.worst[arm]
        if rate < _PHASE_SHRINKS_BY * self.progress[1]:
            self.progress[1] = rate
            if _rebuild_active_set(self, answer, fit) == 1:
                if self.stops:
                    return STOPPED
                for k in range(len(fit.arms.rows)):  # The common stopping rule wants more.
                    self.static.active[k] = 1
        return arm


@kernel
def _rebuild_active_set(rule: XYAdaptive, leader: int, fit: Fit) -> int:
    count, products = len(fit.arms.rows), rule.static.products
    beta = level(rule.threshold, pulls(fit), rule.threshold.log_odds)
    left = 0
    for a in range(count):
        rule.static.active[a] = 1
        for b in range(count):
            variance = max(products[a, a] + products[b, b] - 2 * products[a, b], 0.0)
            margin = fit.means[b] - fit.means[a] + (rule.tolerance if b == leader else 0.0)
            if a != b and a != leader and margin >= math.sqrt(2 * beta * variance):
                rule.static.active[a] = 0
        left += rule.static.active[a]
    return left


def start(problem: Problem, question: Any, rng: np.random.Generator) -> XYAdaptive:
    progress = np.array([1, 1 / max(len(problem.opening), 1)])
    stops = problem.options.stopping == "own"
    static = start_xy(problem, question, rng)
    return XYAdaptive(static, threshold_of(problem), problem.tolerance, stops, progress)
