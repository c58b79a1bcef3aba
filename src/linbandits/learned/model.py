"""The model, and what it believes after some measurements.

A candidate's mean is a constant, plus main effects, plus a joint effect of all the factors, plus a
leftover of its own. A measurement adds its block's offset, and noise. Each is Gaussian, with a
size of its own. The joint effect is alike for candidates that differ in few terms of little
weight, so it holds interactions of every order, and curvature. Means are those of the average
block: the offsets' own average is part of the constant.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_factor, solve_triangular

from linbandits.checks import Indices, Matrix, Vector
from linbandits.learned.data import Cells
from linbandits.learned.factors import Factors
from linbandits.span import squared_norms

_CHUNK_ENTRIES = 2**20


class Sizes(NamedTuple):
    """Variances, in units of the outcomes' own."""

    main: float
    joint: float
    own: float
    block: float
    noise: float
    weights: Vector  # of the terms


def likeness(first: Matrix, second: Matrix) -> Matrix:
    """exp(-|a - b|²) for each pair of rows."""
    exponents = 2 * first @ second.T
    exponents -= squared_norms(first)[:, None]
    exponents -= squared_norms(second)
    return np.exp(exponents, out=exponents)


class Posterior:
    """Means and covariances are in the standardised units of the cells."""

    def __init__(self, factors: Factors, sizes: Sizes, cells: Cells) -> None:
        self.factors, self.sizes, self.cells = factors, sizes, cells
        shared = sizes.block / max(len(np.unique(cells.blocks)), 1)
        self._constant = 1 + shared
        covariance = self.prior(cells.arms, cells.arms)
        covariance += sizes.block * (cells.blocks[:, None] == cells.blocks) - shared
        covariance += np.diag(sizes.noise / cells.counts + 1e-9)
        self._whitener = np.eye(len(cells.arms))
        if len(cells.arms):
            lower = cho_factor(covariance, lower=True)[0]
            self._whitener = solve_triangular(lower, self._whitener, lower=True)

    def prior(self, first: Indices, second: Indices) -> Matrix:
        factors, sizes = self.factors, self.sizes
        stretch = np.sqrt(sizes.weights)[factors.term_of]
        total = likeness(
            factors.coordinates(first) * stretch, factors.coordinates(second) * stretch
        )
        total *= sizes.joint
        total += factors.main_effects(first) @ (sizes.main * factors.main_effects(second)).T
        total[first[:, None] == second] += sizes.own
        total += self._constant
        return total

    def _explained(self, rows: Indices) -> Matrix:
        return self.prior(rows, self.cells.arms) @ self._whitener.T

    def covariance(self, first: Indices, second: Indices) -> Matrix:
        return self.prior(first, second) - self._explained(first) @ self._explained(second).T

    @cached_property
    def _marginals(self) -> Matrix:
        """In chunks, so that no table of all candidates by all measurements is formed."""
        sizes, count = self.sizes, self.factors.count
        whitened, found = self._whitener @ self.cells.averages, np.empty((2, count))
        step = _CHUNK_ENTRIES // max(len(whitened), 256)
        for rows in np.split(np.arange(count), range(step, count, step)):
            explained = self._explained(rows)
            main = sizes.main * squared_norms(self.factors.main_effects(rows))
            variances = self._constant + main + sizes.joint + sizes.own - squared_norms(explained)
            found[:, rows] = explained @ whitened, np.maximum(variances, 1e-12)
        return found

    @property
    def means(self) -> Vector:
        return self._marginals[0]

    @property
    def variances(self) -> Vector:
        return self._marginals[1]
