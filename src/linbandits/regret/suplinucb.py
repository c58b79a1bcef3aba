"""SupLinUCB (Chu, Li, Reyzin and Schapire, 2011), which needs no ε.

Each stage has its own least squares, and takes in only the rounds at which it was unsure. So errors
cannot pile up in one direction, as they do under LinUCB (Takemura et al., 2021).
"""

import math
from typing import NamedTuple

import numpy as np

from linbandits.checks import Indices, Matrix, Vector
from linbandits.compiled.jit import inlined, method
from linbandits.regret.linucb import State, empty_state, estimate, update
from linbandits.regret.protocols import RoundLearner, Setting


class SupLinUCB(NamedTuple):
    factors: Matrix  # a `State`'s factor for each stage
    state: State  # whose `played` is the catalogue
    beta: float
    uppers: Vector  # for each arm; minus infinity once a stage has ruled it out
    unsure: Indices  # the stage that learns from this round, or -1

    @method
    def pick(self, offer: Indices) -> int:
        for arm in offer:
            self.uppers[arm] = 0.0
        best = 0
        for stage in range(len(self.factors)):
            widest, most, top = 0, 0.0, -np.inf
            for k in range(len(offer)):
                if self.uppers[offer[k]] > -np.inf:
                    mean, variance = estimate(_stage(self, stage), self.state.played[offer[k]])
                    width = self.beta * math.sqrt(variance)
                    self.uppers[offer[k]] = mean + width
                    if width > most:
                        widest, most = k, width
                    if mean + width > top:
                        best, top = k, mean + width
            if most > 0.5 ** (stage + 1):  # Explore what this stage knows least.
                self.unsure[0] = stage
                return widest
            for arm in offer:  # Or else pass on the arms that it cannot rule out.
                if self.uppers[arm] < top - 0.5**stage:
                    self.uppers[arm] = -np.inf
        self.unsure[0] = -1  # Every width is below 1/√n, so exploit.
        return best

    @method
    def learn(self, arm: int, reward: float) -> None:
        if self.unsure[0] >= 0:
            update(_stage(self, self.unsure[0]), self.state.played[arm], reward)


@inlined
def _stage(learner: SupLinUCB, stage: int) -> State:
    return State(
        learner.factors[stage], learner.state.scratch, learner.state.played, learner.uppers
    )


def start(setting: Setting) -> RoundLearner:
    """The widths hold for unit noise, at all rounds, arms and stages, with probability 1 - 1/n."""
    (count, dimension), horizon = setting.catalogue.shape, max(setting.horizon, 2)
    stages = math.ceil(math.log2(horizon) / 2)
    state = empty_state(dimension, 1.0, np.array(setting.catalogue, float, order="C"))
    beta = setting.norm_bound + math.sqrt(2 * math.log(2.0 * count * stages * horizon**2))
    factors = np.repeat(state.factor[None], stages, axis=0)
    return SupLinUCB(factors, state, beta, np.zeros(count), np.full(1, -1))
