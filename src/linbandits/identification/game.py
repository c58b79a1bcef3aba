"""What LinGame and LinGame-C share: optimistic gains and C-tracking (Degenne et al., 2020)."""

import math
from typing import NamedTuple

import numpy as np

from linbandits.checks import Vector
from linbandits.compiled.jit import inlined
from linbandits.compiled.lanes import (
    WIDTH,
    larger,
    load,
    lowest,
    magnitude,
    root,
    smaller,
    splat,
    store,
)
from linbandits.compiled.matrices import first_within
from linbandits.identification.problem import Problem
from linbandits.identification.thresholds import Threshold, level, naive, proved


class Optimism(NamedTuple):
    stated: bool  # the text's h(t) = β(t, 1/t³) and ceiling 2L²M², or the code's log t for both
    threshold: Threshold
    ceiling: float


def optimism_of(problem: Problem) -> Optimism:
    if problem.options.preset == "stated":
        return Optimism(True, proved(problem), 2 * (problem.longest_arm * problem.norm_bound) ** 2)
    return Optimism(False, naive(problem), 0.0)


@inlined
def optimistic_gains(
    optimism: Optimism, time: float, shift: Vector, variances: Vector, out: Vector
) -> None:
    """Half the largest (a·(ξ - λ))² over plausible ξ, clipped, for each arm a."""
    exploration = ceiling = math.log(max(time, 2.0))
    if optimism.stated:
        exploration = level(optimism.threshold, time + 1, 3 * math.log(time + 1))
        ceiling = optimism.ceiling
    for at in range(0, len(out), WIDTH):
        bonus = root(2 * exploration * larger(load(variances, at), 0.0))
        reach = magnitude(load(shift, at)) + bonus
        store(out, at, smaller(0.5 * reach * reach, ceiling))


@inlined
def track(targets: Vector, weights: Vector, mass: float, counts: Vector, lags: Vector) -> int:
    """Add the weights to their running sum, and name the first entry that lags it most.

    `targets` is minus infinity for padding.
    """
    least, share = splat(np.inf), 1 / mass
    for at in range(0, len(targets), WIDTH):
        target = load(targets, at) + share * load(weights, at)
        lag = load(counts, at) - target
        store(targets, at, target)
        store(lags, at, lag)
        least = smaller(lag, least)
    return first_within(lags, lowest(least), 1e-12)
