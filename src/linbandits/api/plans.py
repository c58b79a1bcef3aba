"""Planning on a user's simulator."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from linbandits import checks
from linbandits.api.progress import Progress
from linbandits.api.results import Result
from linbandits.checks import Indices, InputError, Matrix
from linbandits.planning.budget import Budget
from linbandits.planning.loop import core_estimator, iterate_policies
from linbandits.planning.protocols import Planner, Setting, always
from linbandits.planning.registry import starter
from linbandits.planning.simulator import Simulator, SimulatorRollouts, ToyText


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Plan(Result):
    """A policy for a simulator.

    Attributes:
        policy: An action for each state: the likeliest, if the planner draws them at random.
        values: The last estimates of the action values, by state and action.
        core_size: The pairs of a state and an action that were rolled out.
        samples: The simulator's steps that were used.
        chances: The chance of each action in each state.
    """

    policy: Indices
    values: Matrix
    core_size: int
    samples: int
    chances: Matrix

    def _findings(self) -> list[str]:
        return [
            f"{self.samples:,} samples, from a core set of {self.core_size:,} state-action pairs."
        ]


def plan(
    simulator: Simulator | Any, features: ArrayLike, *, gamma: float, iterations: int = 10,
    rollouts: int = 100, length: int | None = None, seed: int | np.random.Generator = 0,
    planner: str | Callable[[Setting], Planner] = "policy-iteration", accuracy: float = 0.0,
) -> Plan:  # fmt: skip
    """Approximate policy iteration on a core set (section 6 of Lattimore et al., 2020).

    A job of over a million steps first states its cost on standard error, and then its progress.

    Args:
        simulator: Its `sample(state, action, rng)` returns (reward, next state), or those and
            whether the episode ended. A Gymnasium toy-text environment will do too.
        features: An array of shape (states, actions, d).
        gamma: The discount.
        iterations: How often the policy is improved.
        rollouts: From each pair of the core set, in each iteration.
        length: Of a rollout. By default it ends when the discount has fallen below 1%.
        seed: For the rollouts.
        planner: `policy-iteration`, `capi`, `politex` (for rewards in [0, 1]), or your own class.
        accuracy: A bound on the error of an estimated action value, which CAPI needs.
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
    estimator, rng = core_estimator(array), np.random.default_rng(seed)
    improver = starter(planner)(
        Setting(gamma, iterations, checks.non_negative("accuracy", accuracy))
    )
    if (cost := budget.samples(len(estimator.core))) > 1e6:
        print(
            f"Planning takes up to {cost:,.0f} steps: {iterations:,} iterations of {rollouts:,} "
            f"rollouts, of length {steps:,}, from {len(estimator.core):,} pairs.",
            file=sys.stderr,
        )
    counted = SimulatorRollouts(simulator, Progress("Planning", cost / steps))
    start = always(np.full(len(array), 0), array.shape[1])
    iterates = list(iterate_policies(improver, estimator, counted, start, budget, gamma, rng))
    before, values, last = iterates[-1]
    gains = ((last - before) * values).sum(axis=1) * (not improver.mixes)
    changed = np.count_nonzero(gains > 1e-9 * np.abs(values).max())
    unsettled = (
        f"The policy has not settled: the last iteration changed it in {changed:,} states. Raise "
        "iterations or, if the simulator is random, rollouts."
    )
    chances = iterates[rng.integers(iterations)].improved if improver.mixes else last
    policy = chances.argmax(axis=1)
    return Plan(
        model=f"{len(array):,} states, {array.shape[1]} actions, rank {estimator.span.rank}",
        table=pd.DataFrame(
            {"state": range(len(array)), "action": policy, "value": values.max(axis=1)}
        ),
        warnings=(unsettled,) * bool(changed),
        chances=chances,
        policy=policy,
        values=values,
        core_size=len(estimator.core),
        samples=counted.samples,
    )
