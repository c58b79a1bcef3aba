"""The model's sizes: those most probable, given the log and broad log-normal priors."""

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import minimize

from linbandits.checks import Vector
from linbandits.learned.data import Cells
from linbandits.learned.factors import Factors
from linbandits.learned.model import Sizes, likeness

_MOST_CELLS = 500  # Each step of the search costs their cube.
_LIMITS = -10.0, 4.0  # of each size's logarithm


def _priors(factors: Factors, blocked: bool) -> tuple[Vector, Vector]:
    """The centre and the spread of each size's logarithm, in the order of `Sizes`."""
    fixed = (1e-4, 0.01)
    sizes = [(0.3, 1.0), (1.0, 0.8), (0.03, 1.2)] if factors.size else [fixed, fixed, (0.5, 1.0)]
    sizes += [(0.2, 1.5) if blocked else fixed, (0.05 if factors.size else 0.5, 1.5)]
    weight = min(1.0, 2.5 / max(factors.size, 1))
    sizes += [(0.05, 1.5) if step else (weight, 1.0) for step in factors.steps]
    centres, spreads = np.array(sizes).T
    return np.log(centres), spreads


def _sizes(logs: Vector) -> Sizes:
    main, joint, own, block, noise = np.exp(logs[:5]).tolist()
    return Sizes(main, joint, own, block, noise, np.exp(logs[5:]))


class Evidence:
    """Minus the log of the posterior density of the sizes' logarithms, with its gradient."""

    def __init__(self, factors: Factors, cells: Cells) -> None:
        self.factors, self.cells = factors, cells
        self.centres, self.spreads = _priors(factors, len(np.unique(cells.blocks)) > 1)
        self.coordinates = factors.coordinates(cells.arms)
        effects = factors.main_effects(cells.arms)
        self.main = effects @ effects.T
        self.own, self.block = ((a[:, None] == a) * 1.0 for a in (cells.arms, cells.blocks))

    def __call__(self, logs: Vector) -> tuple[float, Vector]:
        cells, sizes, terms = self.cells, _sizes(logs), self.factors.term_of
        points = self.coordinates * np.sqrt(sizes.weights)[terms]
        joint = likeness(points, points)
        parts = self.main, joint, self.own, self.block
        noises = sizes.noise / cells.counts
        covariance = np.diag(noises + 1e-9) + 1
        for size, part in zip(sizes[:4], parts, strict=True):
            covariance += size * part
        lower = np.linalg.cholesky(covariance)
        whitener = lapack.dtrtri(lower, lower=True)[0]
        inverse = whitener.T @ whitener
        solved, pull = inverse @ cells.averages, (logs - self.centres) / self.spreads
        repeats = cells.scatter / sizes.noise
        value = (cells.averages @ solved + repeats + cells.freedom * logs[4] + pull @ pull) / 2
        slope = (inverse - np.outer(solved, solved)) / 2  # of the value, in the covariance
        by_size = [size * np.vdot(slope, part) for size, part in zip(sizes[:4], parts, strict=True)]
        by_noise = slope.diagonal() @ noises + (cells.freedom - repeats) / 2
        pairs = sizes.joint * slope * joint  # Σ pairs · (x - x')² = 2 x²·rows - 2 x'·pairs·x
        by_column = 2 * (points * (pairs @ points)).sum(axis=0) - 2 * pairs.sum(axis=0) @ points**2
        gradient = np.r_[by_size, by_noise, np.bincount(terms, by_column, len(sizes.weights))]
        return value + np.log(lower.diagonal()).sum(), gradient + pull / self.spreads


def fit(factors: Factors, cells: Cells) -> Sizes:
    """The search always starts at the priors' centres, so the log alone decides the result."""
    evidence = Evidence(factors, cells.at_most(_MOST_CELLS))
    if not cells.scale:
        return _sizes(evidence.centres)
    limits = [_LIMITS] * len(evidence.centres)
    # Any sizes give a valid model, and a search that ends early still returns its best.
    found = minimize(
        evidence, evidence.centres, jac=True, method="L-BFGS-B", bounds=limits,
        options={"ftol": 1e-5, "maxiter": 60},
    )  # fmt: skip
    return _sizes(found.x)
