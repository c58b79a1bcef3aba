"""When to advise a stop: once the model, made less sure, sees no arm that beats the leader.

The model's own chances are too sure, since real tables have peaks that no smooth model expects.
docs/learned.md says how the allowance for that was chosen, and how often the advice is wrong.
"""

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr

from linbandits.checks import Indices, Vector
from linbandits.learned.batches import hopeful
from linbandits.learned.model import Posterior

_NEAREST = 2000


def caution_for(measurements: int, unmeasured: float) -> float:
    """What the model's standard deviations are multiplied by, given the share still unmeasured.

    A short log has seen none of the rare peaks, so has no way to know of them.
    """
    return float(np.clip(np.sqrt(1 + 100 * unmeasured / max(measurements, 1)), 1.15, 2.5))


class Contest:
    """The leader against each other candidate, in the model's standardised units."""

    def __init__(self, model: Posterior, candidates: Indices, leader: int, caution: float) -> None:
        self.rivals = candidates[candidates != leader]
        self.leads: Vector = model.means[leader] - model.means[self.rivals]
        variances = model.variances[leader] + model.variances[self.rivals]
        near = np.argsort(self.leads / np.sqrt(variances), kind="stable")[:_NEAREST]
        variances[near] -= 2 * model.covariance(self.rivals[near], np.array([leader]))[:, 0]
        self.spreads: Vector = caution * np.sqrt(np.maximum(variances, 1e-12))

    def chances(self, margin: float) -> Vector:
        """That each rival beats the leader by more than the margin."""
        return ndtr(-(self.leads + margin) / self.spreads)

    def shortfall(self, delta: float) -> float:
        """The least margin at which the chances sum to at most δ."""
        if self.chances(0).sum() <= delta:
            return 0.0
        return brentq(lambda m: self.chances(m).sum() - delta, 0, 40 * self.spreads.max())


def expected_gap(
    model: Posterior, candidates: Indices, leader: int, caution: float, rng: np.random.Generator
) -> float:
    """How far below the best the leader is, on average over the model's beliefs."""
    pool = np.union1d(hopeful(model, candidates, 500), leader)
    root = np.linalg.cholesky(model.covariance(pool, pool) + 1e-7 * np.eye(len(pool)))
    draws = model.means[pool] + caution * rng.standard_normal((400, len(pool))) @ root.T
    return float((draws.max(axis=1) - draws[:, pool == leader][:, 0]).mean())
