"""What a regret algorithm is. Rewards are in units of σ, and an arm is a row of the catalogue."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, runtime_checkable

from linbandits.checks import Indices, Matrix, Vector


class Setting(NamedTuple):
    """What a learner is told before the first round."""

    catalogue: Matrix  # every action that may be offered
    horizon: int
    epsilon: float = 0.0  # which only an algorithm for a known ε may read
    norm_bound: float = 1.0  # on |θ|
    seed: int = 0  # for an algorithm that draws at random


class RoundLearner(Protocol):
    """Plays one round at a time, so the arms on offer may change."""

    def pick(self, offer: Indices) -> int:
        """The place in `offer` of the arm to play."""

    def learn(self, arm: int, reward: float) -> None: ...


@runtime_checkable
class PhasedLearner(Protocol):
    """Plans many rounds at once, on a fixed set of arms."""

    def outstanding(self) -> Indices:
        """The pulls of each arm that the present phase still needs."""

    def absorb(self, counts: Indices, sums: Vector) -> None: ...


class Rewards(Protocol):
    def pull(self, counts: Indices) -> Vector:
        """Each arm's sum of rewards."""


Start = Callable[[Setting], RoundLearner | PhasedLearner]
