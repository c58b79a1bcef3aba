"""The default rule: LinGapE while the features help, and direct comparison when they do not.

It aims at the safe stopping rule's two bounds, and reads only the counts and reward sums. Each
round it finds the most threatening rival, and serves the bound that would rule it out sooner.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from linbandits.checks import Vector
from linbandits.compiled.jit import inlined, kernel, method
from linbandits.compiled.lanes import WIDTH, larger, load, root, store, where_less
from linbandits.compiled.matrices import TIE, combine, first_lowest, zeros
from linbandits.identification.fit import Fit, pulls, solve, solve_difference, variances_against
from linbandits.identification.problem import Problem
from linbandits.identification.rules.featureless import direct_margins, leader_or_rival
from linbandits.identification.rules.lingape import STRICTER, most_informative
from linbandits.identification.stopping.safe import bias_factor
from linbandits.identification.thresholds import direct_level, level, threshold_of

# The features get the benefit of the doubt until this share of direct comparison's cost is spent.
_TRIAL_SHARE = 0.15
_REFINEMENTS = 4


class RobustGap(NamedTuple):
    model_beta: float
    direct_beta: float
    epsilon: float
    tolerance: float
    variances: Vector
    direct: Vector  # each rival's lower bound by direct comparison
    model: Vector  # and by least squares, before its bias
    scores: Vector

    @method
    def choose(self, question: Any, answer: int, fit: Fit) -> int:
        variances_against(fit, answer, self.variances)
        strictness = 1.0
        while True:
            rival = _most_threatening(self, answer, strictness, fit)
            if self.scores[rival] < -self.tolerance or strictness > 1e30:
                break
            strictness *= STRICTER
        gap = max(fit.means[answer] - fit.means[rival] + self.tolerance, 0.0)
        arm, by_model = _model_route(self, answer, rival, gap, strictness, fit)
        directly = _direct_route(self, answer, rival, gap, strictness, fit)
        if by_model < directly - 1e-9 * abs(directly):
            return arm
        for at in range(0, len(self.scores), WIDTH):  # Keep the rivals that go the direct way.
            direct = load(self.direct, at)
            store(self.direct, at, where_less(direct, load(self.scores, at), np.inf, direct))
        return leader_or_rival(fit, answer, rival, self.direct, self.tolerance)


@inlined
def _most_threatening(rule: RobustGap, leader: int, strictness: float, fit: Fit) -> int:
    """The rival whose better lower bound, of the two, is least."""
    direct_margins(fit, leader, strictness * rule.direct_beta, rule.direct)
    for at in range(0, len(rule.scores), WIDTH):
        deviation = root(load(rule.variances, at))
        gap = fit.means[leader] - load(fit.means, at) + load(fit.arms.padding, at)
        margin = gap - math.sqrt(2 * strictness * rule.model_beta) * deviation
        # By Cauchy-Schwarz the bias is at most this.
        bias = rule.epsilon * (2 + math.sqrt(pulls(fit)) * deviation)
        store(rule.model, at, margin)
        store(rule.scores, at, larger(margin - bias, load(rule.direct, at)))
    return _with_exact_bias(rule, leader, fit) if rule.epsilon else first_lowest(rule.scores, TIE)


@kernel
def _with_exact_bias(rule: RobustGap, leader: int, fit: Fit) -> int:
    """Exact biases only raise the scores, so refine the lowest until it is one that is exact.

    Each costs a pass over the arms, so after a few, settle for the worst that is still unbeaten.
    """
    worst, refined = leader, 0
    while refined < _REFINEMENTS or rule.scores[worst] >= -rule.tolerance:
        rival = first_lowest(rule.scores, TIE)
        if not rule.model[rival] > rule.scores[rival]:
            return rival
        solve_difference(fit, leader, rival)
        bias = rule.epsilon * bias_factor(fit.counts, fit.along, leader, rival)
        rule.scores[rival] = max(rule.model[rival] - bias, rule.direct[rival])
        rule.model[rival], refined = -np.inf, refined + 1
        if rule.scores[rival] < rule.scores[worst]:
            worst = rival
    return worst


@inlined
def _direct_route(
    rule: RobustGap, leader: int, rival: int, gap: float, strictness: float, fit: Fit
) -> float:
    """The precision that is missing over what a pull adds: the pulls to go, times gap²."""
    m, n = fit.counts[leader] + 1e-9, fit.counts[rival] + 1e-9
    missing = 2 * strictness * rule.direct_beta - gap**2 * m * n / (m + n)
    return missing * ((m + n) / max(m, n)) ** 2


@inlined
def _model_route(
    rule: RobustGap, leader: int, rival: int, gap: float, strictness: float, fit: Fit
) -> tuple[int, float]:
    """The best arm for the least-squares bound, and `_direct_route`'s measure for that bound."""
    variance = solve_difference(fit, leader, rival)
    if variance <= 0:
        return rival, np.inf
    if rule.epsilon:
        arm, usable, gain = _against_bias(rule, leader, rival, gap, variance, fit)
    else:
        arm, usable = most_informative(fit, rule.variances), 1.0
        gain = (fit.along[arm] / variance) ** 2
    if gain <= 0:
        return rival, np.inf
    return arm, (2 * strictness * rule.model_beta / usable**2 - gap**2 / variance) / gain


@kernel
def _against_bias(
    rule: RobustGap, leader: int, rival: int, gap: float, variance: float, fit: Fit
) -> tuple[int, float, float]:
    """The best arm, the share of the gap that the bias leaves, and the precision a pull adds.

    A pull of a changes the bias by ε (a·V⁻¹y)(s_a - a·V⁻¹ Σ N_k s_k a_k), where s holds the signs
    of the estimator's departure from direct comparison.
    """
    # Direct pulls correct too low a gap only slowly, so start hopeful, and end wary.
    spent = pulls(fit) * gap**2 / (8 * rule.direct_beta)
    hope = max(1 - spent / _TRIAL_SHARE, -0.25)
    gap += hope * math.sqrt(rule.model_beta * variance / 2)
    lead = gap - rule.epsilon * bias_factor(fit.counts, fit.along, leader, rival)
    if lead <= 0:
        return rival, 0.0, 0.0
    along, signs, scores = rule.variances, rule.model, fit.along
    for k in range(len(along)):
        along[k] = fit.along[k]
        departure = max(fit.counts[k], 1e-3) * along[k] - (k == leader) + (k == rival)
        signs[k] = math.copysign(1.0, departure) if abs(departure) > 1e-11 else 0.0
        scores[k] = fit.counts[k] * signs[k]
    combine(fit.arms.rows, scores, fit.room[0, 0])
    solve(fit, fit.room[0, 0])
    for at in range(0, len(scores), WIDTH):
        added_bias = rule.epsilon * load(along, at) * (load(signs, at) - load(fit.along, at))
        gain = load(along, at) * load(along, at) / variance - 2 * added_bias / lead
        store(scores, at, load(fit.arms.padding, at) - gain / (1 + load(fit.leverage, at)))
    arm = first_lowest(scores, TIE)
    return arm, lead / gap, -scores[arm] * (1 + fit.leverage[arm]) / variance


def start(problem: Problem, question: Any, rng: np.random.Generator) -> RobustGap:
    threshold = threshold_of(problem)
    model_beta = level(threshold, 1000.0, threshold.log_odds)
    direct_beta = direct_level(problem) if problem.options.preset == "safe" else 1e100
    epsilon = min(problem.epsilon, 1e100)
    return RobustGap(model_beta, direct_beta, epsilon, problem.tolerance, *zeros(4, problem.count))
