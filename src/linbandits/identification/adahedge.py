"""AdaHedge (de Rooij et al., 2014): exponential weights whose rate follows the mixability gap."""

import math
from typing import NamedTuple

import numpy as np

from linbandits.checks import Matrix, Vector
from linbandits.compiled.jit import inlined
from linbandits.compiled.lanes import WIDTH, decay, load, lowest, smaller, splat, store, total

_FIRST_GAP = 0.01  # as in the code of Degenne et al. (2020)


class AdaHedge(NamedTuple):
    """Several learners over the same experts."""

    log_experts: float
    losses: Matrix  # each learner's total losses, less the least; infinite for padding
    gaps: Vector
    last: Vector  # the rate and the normaliser of the last play


def start(learners: int, padding: Vector) -> AdaHedge:
    experts = max(int(np.isfinite(padding).sum()), 2)
    losses = np.tile(padding, (learners, 1))
    return AdaHedge(math.log(experts), losses, np.full(learners, _FIRST_GAP), np.zeros(2))


@inlined
def play(hedge: AdaHedge, learner: int, weights: Vector) -> float:
    """Put a learner's unnormalised weights in `weights`, and return their sum."""
    rate, losses, sums = hedge.log_experts / hedge.gaps[learner], hedge.losses[learner], splat(0.0)
    for at in range(0, len(weights), WIDTH):
        weight = decay(-rate * load(losses, at))
        store(weights, at, weight)
        sums += weight
    hedge.last[0], hedge.last[1] = rate, total(sums)
    return hedge.last[1]


@inlined
def feed(hedge: AdaHedge, learner: int, weights: Vector, gains: Vector) -> None:
    """Update the learner that has just played `weights`."""
    rate, mass, losses = hedge.last[0], hedge.last[1], hedge.losses[learner]
    earned, least = splat(0.0), splat(np.inf)
    for at in range(0, len(weights), WIDTH):
        earned += load(weights, at) * load(gains, at)
        least = smaller(load(losses, at) - load(gains, at), least)
    best, sums = lowest(least), splat(0.0)
    for at in range(0, len(weights), WIDTH):
        loss = load(losses, at) - load(gains, at) - best
        store(losses, at, loss)
        sums += decay(-rate * loss)
    # As a ratio of normalisers the mix loss cannot underflow, since each is at least 1.
    mix_loss = best - math.log(total(sums) / mass) / rate
    hedge.gaps[learner] += -total(earned) / mass - mix_loss
