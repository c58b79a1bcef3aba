"""Playing a regret algorithm against known means, which go into the rewards and nowhere else."""

import numpy as np

from linbandits.checks import Declined, Indices, Vector
from linbandits.compiled.jit import kernel, uncompiled
from linbandits.design.rounding import apportion
from linbandits.regret.protocols import PhasedLearner, Rewards, RoundLearner


@kernel
def _play(
    learner: RoundLearner, offers: Indices, means: Vector, noise: Vector, regrets: Vector
) -> None:
    for t in range(len(noise)):
        offer, best = offers[t % len(offers)], -np.inf
        for arm in offer:
            best = max(best, means[arm])
        arm = offer[learner.pick(offer)]
        learner.learn(arm, means[arm] + noise[t])
        regrets[t] = best - means[arm]


def play_rounds(
    learner: RoundLearner | PhasedLearner, offers: Indices, means: Vector, noise: Vector
) -> Vector:
    """Each round's regret. Round t offers the arms `offers[t]`, whose rows repeat if they end."""
    if isinstance(learner, PhasedLearner):
        raise Declined("it plans whole phases, so needs the same arms in every round")
    regrets = np.zeros(len(noise))
    play = _play if isinstance(learner, tuple) else uncompiled(_play)
    play(learner, offers, means, noise, regrets)
    return regrets


def run_by_phase(learner: PhasedLearner, rewards: Rewards, horizon: int) -> None:
    """Play `horizon` rounds at the cost of one draw an arm and phase.

    Within a phase the pulls are interleaved, so the last phase is cut short in proportion.
    """
    while horizon:
        counts = learner.outstanding()
        if counts.sum() > horizon:
            counts = apportion(counts * 1.0, horizon)
        learner.absorb(counts, rewards.pull(counts))
        horizon -= int(counts.sum())
