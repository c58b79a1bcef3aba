"""Playing a regret algorithm against known means, which go into the rewards and nowhere else."""

import numpy as np

from linbandits.checks import Declined, Indices, Vector, whole
from linbandits.compiled.jit import kernel, uncompiled
from linbandits.compiled.pacing import Pace
from linbandits.design.rounding import apportion
from linbandits.regret.environment import GaussianRewards
from linbandits.regret.protocols import PhasedLearner, Rewards, RoundLearner, Setting, Start


@kernel
def _play(
    learner: RoundLearner,
    offers: Indices,
    means: Vector,
    noise: Vector,
    first: int,
    regrets: Vector,
) -> None:
    for t in range(first, len(noise)):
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
    pace, first = Pace(), 0
    while first < len(noise):
        end = min(first + pace.steps, len(noise))
        pace.timed(end - first, play, learner, offers, means, noise[:end], first, regrets)
        first = end
    return regrets


def run_by_phase(learner: PhasedLearner, rewards: Rewards, horizon: int) -> None:
    """Play `horizon` rounds at the cost of one draw an arm and phase.

    Within a phase the pulls are interleaved, so the last phase is cut short in proportion.
    """
    while horizon:
        counts = learner.outstanding()
        if counts.sum() < 1:
            raise Declined("its phase asks for no pull")
        if counts.sum() > horizon:
            counts = apportion(counts * 1.0, horizon)
        learner.absorb(counts, rewards.pull(counts))
        horizon -= int(counts.sum())


def regret_curve(
    start: Start, setting: Setting, means: Vector, times: Indices, rng: np.random.Generator,
    offers: Indices | None = None,
) -> Vector:  # fmt: skip
    """The regret at these times, under unit noise. By default every arm is always on offer."""
    learner = start(setting._replace(seed=int(rng.integers(2**62))))
    if isinstance(learner, PhasedLearner) and offers is None:
        run_by_phase(learner, rewards := GaussianRewards(means, rng), setting.horizon)
        return np.interp(times, rewards.rounds, rewards.regret)
    noise = rng.standard_normal(whole("a horizon of single rounds", setting.horizon, most=10**8))
    offers = np.arange(len(means))[None] if offers is None else offers
    return play_rounds(learner, offers, means, noise).cumsum()[times - 1]


def checkpoints(horizon: int) -> Indices:
    return np.unique(np.linspace(0, horizon, 41).round().astype(np.int64).clip(1))
