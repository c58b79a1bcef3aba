"""Planning on a user's simulator."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from linbandits import checks
from linbandits.api.results import Result
from linbandits.checks import Indices, InputError, Matrix
from linbandits.planning.budget import Budget
from linbandits.planning.loop import core_estimator, iterate_policies
from linbandits.planning.policy_iteration import PolicyIteration
from linbandits.planning.protocols import always
from linbandits.planning.simulator import Simulator, SimulatorRollouts, ToyText


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Plan(Result):
    policy: Indices  # an action for each state
    values: Matrix  # the estimated action values, for which the policy is greedy
    core_size: int
    samples: int

    def _findings(self) -> list[str]:
        return [
            f"{self.samples:,} samples, from a core set of {self.core_size:,} state-action pairs."
        ]


def plan(
    simulator: Simulator | Any, features: ArrayLike, *, gamma: float, iterations: int = 10,
    rollouts: int = 100, length: int | None = None, seed: int | np.random.Generator = 0,
) -> Plan:  # fmt: skip
    """Approximate policy iteration on a core set (section 6 of Lattimore et al., 2020).

    `simulator.sample(state, action, rng)` returns (reward, next state), or those and whether the
    episode ended. A Gymnasium toy-text environment will do too. `features` has shape
    (states, actions, d). By default a rollout ends when the discount has fallen below 1%.
    """
    array, gamma = checks.numbers("features", features), checks.fraction("gamma", gamma)
    if array.ndim != 3 or not array.size or not np.isfinite(array).all():
        raise InputError("features must be finite numbers in the shape (states, actions, d)")
    if not hasattr(simulator, "sample"):
        if not hasattr(simulator, "unwrapped"):
            raise InputError("the simulator needs a method sample(state, action, rng)")
        simulator = ToyText(simulator)
    steps = int(np.log(0.01) / np.log(gamma)) + 1 if length is None else length
    budget = Budget(*map(checks.whole, Budget._fields, (iterations, rollouts, steps)))
    estimator, counted = core_estimator(array), SimulatorRollouts(simulator)
    start = always(np.full(len(array), 0), array.shape[1])
    *_, (_, values, last) = iterate_policies(
        PolicyIteration(), estimator, counted, start, budget, gamma, np.random.default_rng(seed)
    )
    policy = last.argmax(axis=1)
    return Plan(
        model=f"{len(array):,} states, {array.shape[1]} actions, rank {estimator.span.rank}",
        table=pd.DataFrame(
            {"state": range(len(array)), "action": policy, "value": values.max(axis=1)}
        ),
        warnings=(),
        policy=policy,
        values=values,
        core_size=len(estimator.core),
        samples=counted.samples,
    )
