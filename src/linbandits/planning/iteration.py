"""Approximate policy iteration on a core set: section 6 of Lattimore et al. (2020)."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from linbandits.arms import span_of
from linbandits.checks import Indices, Matrix, Vector
from linbandits.design.kiefer_wolfowitz import core_set
from linbandits.design.least_squares import LeastSquares, least_squares
from linbandits.planning.budget import Budget

# (states, actions, policy, budget, γ, rng) -> the mean discounted return from each pair
Rollouts = Callable[[Indices, Indices, Indices, Budget, float, np.random.Generator], Vector]


class Iterate(NamedTuple):
    policy: Indices  # the policy that was rolled out
    values: Matrix  # its estimated action values
    greedy: Indices  # the next policy


def core_estimator(features: Matrix) -> LeastSquares:
    """Least squares on a core set of pairs, for features of shape (states, actions, d)."""
    span = span_of(features.reshape(-1, features.shape[-1]))
    return least_squares(span, core_set(span).weights)


def iterate_policies(
    estimator: LeastSquares,
    rollouts: Rollouts,
    policy: Indices,
    budget: Budget,
    gamma: float,
    rng: np.random.Generator,
) -> Iterator[Iterate]:
    states, actions = np.divmod(estimator.core, estimator.span.count // len(policy))
    for _ in range(budget.iterations):
        returns = rollouts(states, actions, policy, budget, gamma, rng)
        values = estimator.predict(returns).reshape(len(policy), -1)
        greedy = values.argmax(axis=1)
        yield Iterate(policy, values, greedy)
        policy = greedy
