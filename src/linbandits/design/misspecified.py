"""T*_ε: the characteristic time over all means within ε of the span (docs/proofs.md).

A rival j is ruled out through any c with A'c = a_best - a_j, whose worst bias is
ε|c - e_best + e_j|₁. So 1/T*_ε = max_w min_j max_c (c·μ - bias)₊² / (2 Σ c²/w).
"""

import warnings

import numpy as np
from scipy.optimize import brentq

from linbandits import checks
from linbandits.checks import InputError, Matrix, SolverError, Vector
from linbandits.design.log_det import inverse_root
from linbandits.design.oracle import best_arm_design, best_arm_margins
from linbandits.design.result import Design

MOST_EXACT_ARMS = 60
MOST_ARMS = 5000
_SEARCH_STEPS = 60


def featureless_design(margins: Vector, rank: int) -> Design:
    """With direct comparisons only, 1/N_best + 1/N_j = margin_j²/2 and N_best² = Σ N_j².

    The best arm's margin is infinite.
    """
    rates = margins**2 / 2

    def imbalance(share: float) -> float:
        return ((share / (rates / rates.min() - share)) ** 2).sum() - 1

    inverse_count = brentq(imbalance, 0, 0.75, xtol=1e-15) * rates.min()
    counts = np.where(np.isinf(rates), 1 / inverse_count, 1 / (rates - inverse_count))
    return Design(counts / counts.sum(), counts.sum(), counts.sum(), rank)


def misspecified_design(
    arms: Matrix, means: Vector, epsilon: float, tolerance: float = 0, accuracy: float = 1e-6
) -> Design:
    """Exact for few arms. For many, an upper bound that the safe preset's two estimators attain."""
    count, rank = arms.shape
    if not epsilon or count == 1:
        return best_arm_design(arms, means, tolerance, accuracy)
    best, margins = int(means.argmax()), best_arm_margins(means, tolerance)
    direct = featureless_design(margins, rank)
    # With ε this large, every closest alternative without features is within ε of the span too.
    if epsilon >= np.abs(means).max() + tolerance:
        return direct
    checks.whole("the number of arms, for a time with epsilon above 0,", count, most=MOST_ARMS)
    scale = margins.min()
    problem = arms, means / scale, best, margins / scale, epsilon / scale
    if count <= MOST_EXACT_ARMS:
        weights, time = _primal(*problem)
        lower = _dual(*problem) / scale**2
    else:
        fitted = arms @ np.linalg.lstsq(arms, means)[0]
        linear = np.abs(fitted - means).max() <= 1e-9 * scale
        guide = best_arm_design(arms, fitted, tolerance if linear else scale, 1e-2)
        starts = (direct.weights, 0.99 * guide.weights + 0.01 / count)
        weights, time = min((_two_estimators(*problem, s) for s in starts), key=lambda r: r[1])
        lower = guide.lower_bound if linear else 0.0
    time /= scale**2
    if direct.value < time:
        weights, time = direct.weights, direct.value
    return Design(weights, time, min(lower, time), rank, capped=bool(time > lower * (1 + accuracy)))


def _solve(objective: object, constraints: list[object]) -> float:
    import cvxpy as cp

    program = cp.Problem(cp.Minimize(objective), constraints)
    with warnings.catch_warnings():  # The duality gap says how accurate the solution is.
        warnings.simplefilter("ignore")
        try:
            program.solve(solver=cp.CLARABEL)
        except cp.SolverError as error:
            raise SolverError(f"the cone program for T* could not be solved: {error}") from None
    if program.status == cp.USER_LIMIT:
        raise SolverError("the cone program for T* reached its limit of steps")
    if program.status not in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
        raise InputError("the means are farther than epsilon from the span of the features")
    return float(program.value)


def _square_below(root: object, first: object, second: object) -> object:
    """root² ≤ first * second, entry by entry."""
    import cvxpy as cp

    legs = [cp.vec(2 * root, order="C"), cp.vec(first - second, order="C")]  # type: ignore[operator]
    return cp.SOC(cp.vec(first + second, order="C"), cp.vstack(legs))  # type: ignore[operator]


def _contrasts(count: int, best: int) -> Matrix:
    """e_best - e_j for each rival j."""
    return np.delete(np.eye(count)[best] - np.eye(count), best, axis=0)


def _primal(
    arms: Matrix, means: Vector, best: int, margins: Vector, epsilon: float
) -> tuple[Vector, float]:
    """Fewest pulls such that each rival has an estimator, scaled to margin 1, of variance 1/2."""
    import cvxpy as cp

    count, contrasts = len(arms), _contrasts(len(arms), best)
    gaps = np.delete(margins, best)
    pulls, scales = cp.Variable(count, nonneg=True), cp.Variable(count - 1, nonneg=True)
    detours, variances = cp.Variable(contrasts.shape), cp.Variable(contrasts.shape)
    estimators = cp.diag(scales) @ contrasts + detours
    lead = cp.multiply(scales, gaps) + detours @ means - epsilon * cp.norm1(detours, axis=1)
    each = np.ones((count - 1, 1)) @ cp.reshape(pulls, (1, count), order="C")
    limits = [detours @ arms == 0, lead >= 1, cp.sum(variances, axis=1) <= 0.5]
    _solve(cp.sum(pulls), [*limits, _square_below(estimators, variances, each)])
    weights = np.maximum(pulls.value, 1e-12 * pulls.value.max())
    weights /= weights.sum()
    # The time afresh, from estimators made exactly unbiased by a least-squares correction.
    found = detours.value / scales.value[:, None]
    whitened = arms @ inverse_root(arms, weights)
    found -= found @ whitened @ (whitened.T * weights)
    leads = gaps + found @ means - epsilon * np.abs(found).sum(axis=1)
    return weights, float((2 * ((found + contrasts) ** 2 @ (1 / weights)) / leads**2).max())


def _dual(arms: Matrix, means: Vector, best: int, margins: Vector, epsilon: float) -> float:
    """A lower bound: a mixture of alternatives that no single arm tells well from the means."""
    import cvxpy as cp

    count, contrasts = len(arms), _contrasts(len(arms), best)
    shares = cp.Variable(count - 1, nonneg=True)
    each = cp.reshape(shares, (count - 1, 1), order="C") @ np.ones((1, count))
    # Each alternative's parameter and shift from the means are multiplied by its share.
    parameters = cp.Variable((count - 1, arms.shape[1]))
    shifts, costs = cp.Variable(contrasts.shape), cp.Variable(contrasts.shape)
    residuals = means - arms @ np.linalg.lstsq(arms, means)[0]
    misfit = each @ np.diag(residuals) - shifts - parameters @ arms.T
    overtakes = cp.sum(cp.multiply(shifts, contrasts), axis=1)
    limits = [
        cp.abs(misfit) <= epsilon * each,
        overtakes >= cp.multiply(shares, np.delete(margins, best)),
        cp.sum(costs, axis=0) <= 2,
    ]
    return -_solve(-cp.sum(shares), [*limits, _square_below(shifts, costs, each)])


def _two_estimators(
    arms: Matrix, means: Vector, best: int, margins: Vector, epsilon: float, weights: Vector
) -> tuple[Vector, float]:
    """Improve weights by turns: each rival picks an estimator, then the weights suit those."""
    count = len(arms)
    rivals, gaps = np.delete(np.arange(count), best), np.delete(margins, best)
    each = np.arange(count - 1)
    shares, found = np.full(count - 1, 1 / count), (weights, np.inf)
    for _ in range(_SEARCH_STEPS):
        whitened = arms @ inverse_root(arms, weights)
        estimators = (whitened[best] - whitened[rivals]) @ (whitened.T * weights)
        squares = estimators**2
        estimators[:, best] -= 1
        estimators[each, rivals] += 1
        leads = gaps + estimators @ means - epsilon * np.abs(estimators).sum(axis=1)
        model = 2 * (squares @ (1 / weights)) / np.maximum(leads, 1e-100) ** 2
        direct = 2 * (1 / weights[best] + 1 / weights[rivals]) / gaps**2
        by_model = (leads > 0) & (model < direct)
        times = np.where(by_model, model, direct)
        if times.max() < found[1]:
            found = weights, float(times.max())
        shares = np.maximum(shares * times / (shares @ times), 1e-30)
        demand = np.where(by_model, shares / np.maximum(leads, 1e-100) ** 2, 0) @ squares
        directly = np.where(by_model, 0, shares / gaps**2)
        demand[rivals] += directly
        demand[best] += directly.sum()
        weights = np.sqrt(demand) / np.sqrt(demand).sum() + 1e-9 / count
    return found
