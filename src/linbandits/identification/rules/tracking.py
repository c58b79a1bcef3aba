"""Follow given weights: uniform sampling, the paper's fixed weights, and the oracle's."""

from typing import Any, NamedTuple

import numpy as np

from linbandits.checks import Vector
from linbandits.compiled.jit import method
from linbandits.compiled.lanes import WIDTH, load, lowest, smaller, splat, store
from linbandits.compiled.matrices import first_within, padded, zeros
from linbandits.identification.fit import Fit, pulls
from linbandits.identification.problem import Problem
from linbandits.identification.signals import REPLAN


class Schedule(NamedTuple):
    """Pull the first arm that most lags offset + t * weights, until a given time."""

    weights: Vector
    offset: Vector  # minus infinity for an arm that must not be pulled
    until: Vector
    lags: Vector

    @method
    def choose(self, question: Any, answer: int, fit: Fit) -> int:
        if pulls(fit) >= self.until[0]:
            return REPLAN
        least = splat(np.inf)
        for at in range(0, len(self.lags), WIDTH):
            target = load(self.offset, at) + (pulls(fit) + 1) * load(self.weights, at)
            lag = load(fit.counts, at) - target
            store(self.lags, at, lag)
            least = smaller(lag, least)
        return first_within(self.lags, lowest(least), 1e-12)


def follow(weights: Vector, until: float = np.inf) -> Schedule:
    offset = padded(np.zeros(len(weights)), -np.inf)
    return Schedule(padded(weights), offset, np.array([until]), zeros(len(weights)))


def start_uniform(problem: Problem, question: Any, rng: np.random.Generator) -> Schedule:
    return follow(np.full(problem.count, 1 / problem.count))


def start_fixed(problem: Problem, question: Any, rng: np.random.Generator) -> Schedule:
    """Equal weights on all arms but the last: the slides' "fix". They are not the optimal ones."""
    return follow(np.append(np.ones(problem.count - 1), 0) / max(problem.count - 1, 1))


def start_oracle(
    problem: Problem, question: Any, rng: np.random.Generator, weights: Vector
) -> Schedule:
    """Track the optimal weights, which only the true means give.

    A thousandth of the pulls are spread evenly: the optimal weights need not span, and an arm that
    looked best by chance would otherwise never be corrected.
    """
    return follow(0.999 * weights + 0.001 * problem.reference)
