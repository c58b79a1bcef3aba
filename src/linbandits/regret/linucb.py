"""LinUCB, and its modification for a known ε: appendix E of Lattimore et al. (2020).

The state is the Cholesky factor R of G, updated by rotations, which stay accurate where an
updated inverse cancels to zero.
"""

import math
from typing import NamedTuple

import numpy as np

from linbandits.checks import Indices, Matrix, Vector
from linbandits.compiled.jit import kernel, method
from linbandits.regret.protocols import RoundLearner, Setting


class State(NamedTuple):
    factor: Matrix  # R, and in a last column R'⁻¹ΣXY
    scratch: Vector
    played: Matrix  # distinct actions, which only the modification needs
    plays: Vector  # and how often each was played


def empty_state(dimension: int, ridge: float, played: Matrix) -> State:
    factor = math.sqrt(ridge) * np.eye(dimension, dimension + 1)
    return State(factor, np.zeros(dimension + 1), played, np.zeros(len(played)))


def radius(horizon: int, dimension: int, ridge: float = 1.0, norm_bound: float = 1.0) -> float:
    """β of equation (5), for unit noise."""
    growth = dimension * math.log1p(horizon / (dimension * ridge))
    return math.sqrt(ridge) * norm_bound + math.sqrt(2 * math.log(horizon) + growth)


@kernel
def estimate(state: State, action: Vector) -> tuple[float, float]:
    """a·θ̂, and |a|² in G⁻¹. Leaves R'⁻¹a in the scratch vector."""
    factor, solved, size = state.factor, state.scratch, len(action)
    mean = variance = 0.0
    for i in range(size):
        value = action[i]
        for j in range(i):
            value -= factor[j, i] * solved[j]
        solved[i] = value / factor[i, i]
        mean += solved[i] * factor[i, size]
        variance += solved[i] ** 2
    return mean, variance


@kernel
def upper_bound(state: State, action: Vector, beta: float, epsilon: float) -> float:
    """Equation (6), which is equation (4) when ε = 0."""
    mean, variance = estimate(state, action)
    leak, factor, solved, size = 0.0, state.factor, state.scratch, len(action)
    if epsilon:
        for i in range(size - 1, -1, -1):
            for j in range(i + 1, size):
                solved[i] -= factor[i, j] * solved[j]
            solved[i] /= factor[i, i]
        for k in range(len(state.plays)):
            product = 0.0
            for i in range(size):
                product += solved[i] * state.played[k, i]
            leak += state.plays[k] * abs(product)
    return mean + beta * math.sqrt(variance) + epsilon * leak


@kernel
def choose(state: State, actions: Matrix, offer: Indices, beta: float, epsilon: float) -> int:
    """The place in `offer` of the action with the highest upper bound."""
    best, highest = 0, -np.inf
    for k in range(len(offer)):
        bound = upper_bound(state, actions[offer[k]], beta, epsilon)
        if bound > highest:
            best, highest = k, bound
    return best


@kernel
def update(state: State, action: Vector, reward: float) -> None:
    factor, row, size = state.factor, state.scratch, len(action)
    for i in range(size):
        row[i] = action[i]
    row[size] = reward
    for i in range(size):
        length = math.sqrt(factor[i, i] ** 2 + row[i] ** 2)
        cosine, sine = factor[i, i] / length, row[i] / length
        for j in range(i, size + 1):
            above = factor[i, j]
            factor[i, j] = cosine * above + sine * row[j]
            row[j] = cosine * row[j] - sine * above


class LinUCB(NamedTuple):
    """A `RoundLearner`, whose state's `played` is the catalogue."""

    state: State
    beta: float
    epsilon: float

    @method
    def pick(self, offer: Indices) -> int:
        return choose(self.state, self.state.played, offer, self.beta, self.epsilon)

    @method
    def learn(self, arm: int, reward: float) -> None:
        update(self.state, self.state.played[arm], reward)
        self.state.plays[arm] += 1


def start_known(setting: Setting) -> RoundLearner:
    catalogue, dimension = np.array(setting.catalogue, float, order="C"), setting.catalogue.shape[1]
    beta = radius(setting.horizon, dimension, norm_bound=setting.norm_bound)
    return LinUCB(empty_state(dimension, 1.0, catalogue), beta, float(setting.epsilon))


def start(setting: Setting) -> RoundLearner:
    return start_known(setting._replace(epsilon=0.0))
