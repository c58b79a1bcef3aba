"""A stand-in for very many rollouts, at a cost that does not grow with their number or length."""

import numpy as np

from linbandits.checks import Indices, Matrix, Vector
from linbandits.planning.budget import Budget
from linbandits.planning.tabular import Tabular


class GaussianRollouts:
    """The mean of m returns is drawn from a Gaussian, which is its law to within about 1/√m.

    The mean is exact for rollouts of the budget's length, and the variance for endless ones.
    """

    def __init__(self, model: Tabular) -> None:
        self.model = model

    def __call__(
        self, states: Indices, actions: Indices, policy: Matrix, budget: Budget, gamma: float,
        rng: np.random.Generator,
    ) -> Vector:  # fmt: skip
        model, (rewards, transitions, _) = self.model, self.model
        moves = model.group_means(np.einsum("sa,sag->sg", policy, transitions))

        def totals(gains: Matrix, discount: float) -> Vector:
            each = model.group_means((policy * gains).sum(axis=1))
            return np.linalg.solve(np.eye(len(moves)) - discount * moves, each)

        values = totals(rewards, gamma)
        squares = rewards * (1 + 2 * gamma * transitions @ values)  # A reward is 0 or 1.
        paid, onward = rewards[states, actions], transitions[states, actions]
        second = squares[states, actions] + gamma**2 * onward @ totals(squares, gamma**2)
        variances = np.maximum(second - (paid + gamma * onward @ values) ** 2, 0)
        values -= np.linalg.matrix_power(gamma * moves, budget.length - 1) @ values
        return rng.normal(paid + gamma * onward @ values, np.sqrt(variances / budget.rollouts))
