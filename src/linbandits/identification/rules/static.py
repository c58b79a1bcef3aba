"""G-static and XY-static, greedy versions (Soare, Lazaric and Munos, 2014)."""

from typing import Any, NamedTuple

import numpy as np

from linbandits.checks import Declined, Indices, Matrix, Vector
from linbandits.compiled.jit import kernel, method
from linbandits.compiled.lanes import WIDTH, larger, load, lowest, smaller, splat, store
from linbandits.compiled.matrices import combine, zeros
from linbandits.identification.fit import Fit
from linbandits.identification.problem import Problem

MOST_ARMS = 2000


class Static(NamedTuple):
    """Pull the arm that leaves the least worst variance over the targets, with ties at random.

    The targets are the active arms' differences (XY), or the arms themselves (G).
    """

    differences: bool
    active: Indices  # 1 or 0 for each arm
    products: Matrix  # a'V⁻¹b for all pairs of arms, and a last row of zeros
    gains: Vector  # 1/(1 + leverage)
    worst: Vector  # the worst variance after pulling each arm
    random: Indices

    @method
    def choose(self, question: Any, answer: int, fit: Fit) -> int:
        return least_worst(self, fit)


@kernel
def least_worst(rule: Static, fit: Fit) -> int:
    count, products, worst = len(fit.arms.rows), rule.products, rule.worst
    for arm in range(count):
        combine(fit.inverse, fit.arms.rows[arm], fit.solved)
        combine(fit.arms.columns, fit.solved, products[arm])
    for at in range(0, len(worst), WIDTH):
        store(rule.gains, at, 1 / (1 + load(fit.leverage, at)))
        store(worst, at, load(fit.arms.padding, at))
    least = 0.0
    for a in range(count):
        changed = False
        for b in range(a + 1, count) if rule.differences else range(count, count + 1):
            variance = products[a, a] - products[b, a]
            if rule.differences:
                variance += products[b, b] - products[a, b]
            # A pull only lowers a variance, so one already below every candidate's is no matter.
            if variance > least and rule.active[a] and rule.active[b]:
                changed = True
                for at in range(0, len(worst), WIDTH):
                    along = load(products[a], at) - load(products[b], at)
                    after = variance - along * along * load(rule.gains, at)
                    store(worst, at, larger(after, load(worst, at)))
        if changed:
            lanes = splat(np.inf)
            for at in range(0, len(worst), WIDTH):
                lanes = smaller(load(worst, at), lanes)
            least = lowest(lanes)
    chosen, tied = 0, 0
    for arm in range(count):
        if worst[arm] <= least * (1 + 1e-13):
            tied += 1
            rule.random[0] = rule.random[0] * 48271 % 2147483647  # Park and Miller's generator
            if rule.random[0] % tied == 0:
                chosen = arm
    return chosen


def start_xy(problem: Problem, question: Any, rng: np.random.Generator) -> Static:
    return _start(problem, True, rng)


def start_g(problem: Problem, question: Any, rng: np.random.Generator) -> Static:
    return _start(problem, False, rng)


def _start(problem: Problem, differences: bool, rng: np.random.Generator) -> Static:
    count = problem.count
    if count > MOST_ARMS:
        raise Declined(f"it tries every arm against every target, so takes {MOST_ARMS} at most")
    active, seed = np.ones(count + 1, dtype=np.int64), rng.integers(1, 2147483647, size=1)
    return Static(differences, active, zeros(count + 1, count), zeros(count), zeros(count), seed)
