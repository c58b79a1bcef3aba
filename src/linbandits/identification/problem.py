"""What a learner is told before it measures anything."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linbandits import checks
from linbandits.arms import span_of, spanning_set, squared_norms, twins
from linbandits.checks import Indices, InputError, Matrix, Vector
from linbandits.compiled.matrices import Layout, layout, padded
from linbandits.identification.registry import PRESETS

_BALANCING_STEPS = 20


@dataclass(frozen=True)
class Options:
    """The settings of a problem, in the rewards' own units."""

    sigma: float = 1.0
    delta: float = 0.05
    epsilon: float = 0.0
    tolerance: float = 0.0
    preset: str = "safe"
    stopping: str | None = None  # None: the preset's
    question: str = "best-arm"
    level: float = 0.0  # for the questions about a level
    norm_bound: float | None = None  # M, the paper's bound on |θ|
    ridge: float | None = None  # η; None: the preset's

    def __post_init__(self) -> None:
        checks.positive("sigma", self.sigma)
        checks.fraction("delta", self.delta)
        checks.non_negative("epsilon", self.epsilon)
        checks.non_negative("tolerance", self.tolerance)
        checks.finite("level", self.level)
        for name in ("norm_bound", "ridge"):
            if getattr(self, name) is not None:
                checks.positive(name, getattr(self, name))
        if self.preset not in PRESETS:
            raise InputError(f"preset must be one of {', '.join(PRESETS)}, not {self.preset!r}")
        if self.epsilon and self.preset != "safe":
            raise InputError(f"the {self.preset} preset assumes epsilon = 0; use the safe preset")
        if self.ridge is not None and self.preset == "safe":
            raise InputError("the safe preset uses plain least squares, and takes no ridge")

    def sign(self, minimize: bool) -> int:
        """What rewards are multiplied by, so that higher is better."""
        if minimize and self.question != "best-arm":
            raise InputError("minimize applies to the best arm only")
        return -1 if minimize else 1


class Problem:
    """Distinct arms in whitened coordinates, and the settings in units of σ."""

    def __init__(self, arms: ArrayLike, options: Options) -> None:
        self.options = options
        self.delta = options.delta
        self.tolerance = options.tolerance / options.sigma
        self.level = options.level / options.sigma
        self.epsilon = (
            math.inf if options.stopping == "featureless" else options.epsilon / options.sigma
        )
        features = span_of(arms).features
        # With ε = 0, equal features mean equal means, so twins are one arm.
        everyone = np.arange(len(features))
        self.originals, self.merged = (everyone, everyone) if self.epsilon else twins(features)
        self.features = features[self.originals]
        whitened = span_of(self.features).whitened
        self.count, self.rank = whitened.shape
        self.reference, self.arms = _balance(whitened)

    @cached_property
    def layout(self) -> Layout:
        return layout(self.arms)

    @cached_property
    def coordinates(self) -> Matrix:
        """The linear map from a whitened parameter to the shortest θ with the same means."""
        basis, triangle = np.linalg.qr(self.features.T @ (self.arms * self.reference[:, None]))
        return basis @ np.linalg.inv(triangle).T

    @cached_property
    def longest_arm(self) -> float:
        return math.sqrt(squared_norms(self.features).max())

    @property
    def norm_bound(self) -> float:
        if self.options.norm_bound is None:
            raise InputError("the paper's proved algorithms need norm_bound, a bound on |θ|")
        return self.options.norm_bound / self.options.sigma

    @cached_property
    def ridge(self) -> float:
        if self.options.ridge is not None:
            return self.options.ridge
        if self.options.preset == "stated":  # The least that Theorem 2 of the paper allows.
            spread = 2 * (1 + math.log(self.count)) * self.count
            return spread * self.longest_arm**2 + self.norm_bound**2
        return 1.0 if self.options.preset == "paper" else 0.0

    @cached_property
    def prior(self) -> Matrix:
        """The ridge in whitened coordinates."""
        if not self.ridge:
            return padded(np.zeros((self.rank, self.rank)))
        return padded(self.ridge * self.coordinates.T @ self.coordinates)

    @cached_property
    def opening(self) -> Indices:
        """The arms that a run pulls once, in order, before its sampling rule takes over."""
        if self.options.preset == "safe":
            return spanning_set(self.arms)
        return np.arange(self.count if self.options.preset == "paper" else 0)

    def still_to_open(self, counts: Vector) -> Indices:
        """What is left of the opening after any measurements."""
        pulled = counts[: self.count] > 0
        missing = self.opening[~pulled[self.opening]]
        if self.options.preset != "safe" or pulled.sum() == len(self.opening) - len(missing):
            return missing
        return spanning_set(self.arms, np.flatnonzero(pulled))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "layout"}


def _balance(whitened: Matrix) -> tuple[Vector, Matrix]:
    """A near G-optimal design, and coordinates in which its information matrix is the identity.

    Multiplicative steps from uniform weights make no choice between arms, so the matrix is the
    same in any coordinates and for any order of the arms.
    """
    count, rank = whitened.shape
    weights = np.full(count, 1 / count)
    for _ in range(_BALANCING_STEPS if rank else 0):
        leverage = squared_norms(whitened)
        if leverage.max() <= 1.05 * rank:
            break
        weights = weights * leverage / rank
        factor = np.linalg.cholesky(whitened.T @ (whitened * weights[:, None]))
        whitened = whitened @ np.linalg.inv(factor).T
    return weights, whitened
