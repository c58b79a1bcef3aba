"""Plain rollouts on any object that can sample a reward and a next state."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from linbandits.checks import Indices, InputError, Matrix, Vector
from linbandits.planning.budget import Budget

# Gymnasium adds the first three by itself. A rollout has its own length, so no time limit applies.
_HARMLESS = "TimeLimit", "OrderEnforcing", "PassiveEnvChecker", "RecordEpisodeStatistics"


class Simulator(Protocol):
    def sample(self, state: int, action: int, rng: np.random.Generator) -> tuple[Any, ...]:
        """(reward, next state), or (reward, next state, terminated)."""


class SimulatorRollouts:
    def __init__(self, simulator: Simulator, progress: Callable[[], object] | None = None) -> None:
        self.simulator, self.progress = simulator, progress
        self.samples = 0

    def __call__(
        self, states: Indices, actions: Indices, policy: Matrix, budget: Budget, gamma: float,
        rng: np.random.Generator,
    ) -> Vector:  # fmt: skip
        sure, totals = policy.max(axis=1) == 1, np.zeros(len(states))
        choices = np.where(sure, policy.argmax(axis=1), -1).tolist()
        for pair, start in enumerate(zip(states.tolist(), actions.tolist(), strict=True)):
            for _ in range(budget.rollouts):
                totals[pair] += self._roll(*start, choices, policy, budget.length, gamma, rng)
                if self.progress:
                    self.progress()
        if not np.isfinite(totals).all():
            raise InputError("the simulator returned a reward that is not a finite number")
        return totals / budget.rollouts

    def _roll(
        self, state: int, action: int, choices: list[int], policy: Matrix, length: int,
        gamma: float, rng: np.random.Generator,
    ) -> float:  # fmt: skip
        total = 0.0
        for step in range(length):
            reward, state, *terminated = self.simulator.sample(state, action, rng)
            self.samples += 1
            total += gamma**step * reward
            if any(terminated):
                break
            if not isinstance(state, int | np.integer) or not 0 <= state < len(policy):
                raise InputError(
                    f"the simulator went to state {state!r}, which has no features. It must return "
                    f"(reward, next state), with states numbered 0 to {len(policy) - 1}"
                )
            if (action := choices[state]) < 0:
                action = int(policy[state].cumsum()[:-1].searchsorted(rng.random()))
        return total


class ToyText:
    """A Gymnasium toy-text environment (FrozenLake, Taxi, CliffWalking) as a simulator."""

    def __init__(self, environment: Any) -> None:
        self.environment = environment.unwrapped
        while environment is not self.environment:
            if (name := type(environment).__name__) not in _HARMLESS:
                raise InputError(
                    f"the wrapper {name} may change rewards or hold a state of its own, and would "
                    "be ignored: pass the environment without it, or give a `sample` method"
                )
            environment = environment.env
        if getattr(self.environment, "fickle_passenger", False):
            raise InputError("a fickle passenger has a hidden state, which `s` cannot set")
        self.environment.reset(seed=0)
        if not hasattr(self.environment, "s"):
            raise InputError("this environment has no state `s` to set: give a `sample` method")

    def sample(self, state: int, action: int, rng: np.random.Generator) -> tuple[float, int, bool]:
        self.environment.s, self.environment.np_random = state, rng
        following, reward, terminated, *_ = self.environment.step(action)
        return reward, following, terminated
