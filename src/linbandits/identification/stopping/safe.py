"""The safe stopping rule: right with probability 1 - δ for any means within ε of the span.

The leader must beat every rival, up to the tolerance, by one of two lower bounds on their
difference: least squares less its worst bias, or the two arms' own averages. Both hold at all
times, whoever chose the arms. docs/guarantees.md has the proof. With ε infinite only the second
bound is used, and has all of δ: that is the featureless rule.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from linbandits.checks import Declined, Indices, Vector
from linbandits.compiled.jit import inlined, kernel, method
from linbandits.compiled.lanes import WIDTH, load, lowest, magnitude, smaller, splat, store, total
from linbandits.compiled.matrices import combine, dot, factorise, gram, padded, zeros
from linbandits.identification.fit import Fit, pulls, refit
from linbandits.identification.problem import Problem
from linbandits.identification.thresholds import RUNGS, safe_odds

# The scales c of the bound's prior. Each is valid at all times, and tight when t is about 10c.
LADDER = padded(4.0 ** np.arange(-2, RUNGS - 2))


class Safe(NamedTuple):
    epsilon: float
    tolerance: float
    model_odds: float
    direct_odds: float
    ladder: Vector
    levels: Vector  # b for each rung when last measured, which is at most today's
    witness: Indices  # the rival that was last found unbeaten

    @method
    def test(self, question: Any, answer: int, fit: Fit) -> bool:
        # Old levels make the bounds narrower, so a rival unbeaten under them is unbeaten.
        if self.witness[0] != answer and not _beats(self, fit, answer, self.witness[0]):
            return False
        return _beats_all(self, fit, answer)


@inlined
def bias_factor(counts: Vector, along: Vector, first: int, second: int) -> float:
    """|c - e_first + e_second|₁ for the estimator c = counts * along: its worst bias over ε."""
    sums = splat(0.0)
    for at in range(0, len(counts), WIDTH):
        sums += magnitude(load(counts, at) * load(along, at))
    high, low = counts[first] * along[first], counts[second] * along[second]
    return max(total(sums) - abs(high) - abs(low), 0.0) + abs(high - 1) + abs(low + 1)


@inlined
def model_bound(rule: Safe, fit: Fit, first: int, second: int, enough: float) -> float:
    """The least-squares lower bound on the first arm's mean less the second's.

    The exact bias costs a pass over the arms, so a looser bound is returned if it is `enough`.
    """
    if rule.epsilon == np.inf:
        return -np.inf
    difference, rows = fit.room[0, 0], fit.arms.rows
    for at in range(0, len(difference), WIDTH):
        store(difference, at, load(rows[first], at) - load(rows[second], at))
    combine(fit.inverse, difference, fit.solved)
    variance, prior_cost = max(dot(difference, fit.solved), 0.0), dot(fit.solved, fit.solved)
    squares = splat(np.inf)
    for at in range(0, RUNGS, WIDTH):
        spread = variance + load(rule.ladder, at) * prior_cost
        squares = smaller(2 * load(rule.levels, at) * spread, squares)
    bound = fit.means[first] - fit.means[second] - math.sqrt(lowest(squares))
    if not rule.epsilon:
        return bound
    loose = bound - rule.epsilon * (2 + math.sqrt(pulls(fit) * variance))  # Cauchy-Schwarz
    if loose > enough:
        return loose
    combine(fit.arms.columns, fit.solved, fit.along)
    return bound - rule.epsilon * bias_factor(fit.counts, fit.along, first, second)


@kernel
def direct_bound(rule: Safe, fit: Fit, first: int, second: int) -> float:
    """The lower bound from the two arms' own averages, at the rung that suits their counts."""
    m, n = fit.counts[first], fit.counts[second]
    if m == 0 or n == 0:
        return -np.inf
    rung = 0
    while rung < RUNGS - 1 and 8 * rule.ladder[rung + 1] <= min(m, n):
        rung += 1
    c = rule.ladder[rung]
    level = rule.direct_odds + math.log((1 + m / c) * (1 + n / c)) / 2
    width = math.sqrt(2 * level * ((1 + c / m) / m + (1 + c / n) / n))
    return fit.sums[first] / m - fit.sums[second] / n - width


@inlined
def _beats(rule: Safe, fit: Fit, leader: int, rival: int) -> bool:
    if model_bound(rule, fit, leader, rival, -rule.tolerance) > -rule.tolerance:
        return True
    # The direct bound's level is at least its odds, which settles most cases without a logarithm.
    m, n = fit.counts[leader], fit.counts[rival]
    margin = fit.sums[leader] * n - fit.sums[rival] * m + rule.tolerance * m * n
    if margin * abs(margin) <= 2 * rule.direct_odds * (m + n) * m * n:
        return False
    return direct_bound(rule, fit, leader, rival) > -rule.tolerance


@kernel
def measure_levels(rule: Safe, fit: Fit) -> None:
    """Refit, and set b = log det(I + V/c)/2 + log(1/share of δ) for each rung."""
    refit(fit)
    rank, information, factor = len(fit.inverse), fit.room[0], fit.room[1]
    gram(fit.arms, fit.counts, information)
    for rung in range(RUNGS):
        for i in range(rank):
            for at in range(0, factor.shape[1], WIDTH):
                store(factor[i], at, load(information[i], at) / rule.ladder[rung])
            factor[i, i] += 1
        factorise(factor, rank)
        rule.levels[rung] = rule.model_odds
        for i in range(rank):
            rule.levels[rung] -= math.log(factor[i, i])


@kernel
def _beats_all(rule: Safe, fit: Fit, leader: int) -> bool:
    count = len(fit.arms.rows)
    for afresh in (False, True):
        if afresh:
            measure_levels(rule, fit)
        for step in range(count):
            rival = (rule.witness[0] + step) % count
            if rival != leader and not _beats(rule, fit, leader, rival):
                rule.witness[0] = rival
                return False
    return True


@kernel
def worst_lead(rule: Safe, fit: Fit, leader: int) -> float:
    """The least, over rivals, of the better lower bound on the leader's lead."""
    least = np.inf
    for rival in range(len(fit.arms.rows)):
        if rival != leader:
            model = model_bound(rule, fit, leader, rival, least)
            least = min(least, max(model, direct_bound(rule, fit, leader, rival)))
    return least


def start(problem: Problem) -> Safe:
    if problem.options.question != "best-arm":
        raise Declined("the safe preset answers only best-arm; use the paper preset")
    if problem.ridge:
        raise Declined("the safe stopping rule needs the safe preset's plain least squares")
    model_odds, direct_odds = safe_odds(problem)
    levels = zeros(RUNGS) + model_odds
    witness = np.zeros(1, dtype=np.int64)
    return Safe(
        problem.epsilon, problem.tolerance, model_odds, direct_odds, LADDER, levels, witness
    )
