"""Exact values, from the true model. They score a plan, and never make one."""

import numpy as np

from linbandits.checks import Matrix
from linbandits.planning.tabular import Tabular


def action_values(model: Tabular, policy: Matrix, gamma: float) -> Matrix:
    """Q^π, by one linear system over the groups."""
    moves = model.group_means(np.einsum("sa,sag->sg", policy, model.transitions))
    rewards = model.group_means((policy * model.rewards).sum(axis=1))
    values = np.linalg.solve(np.eye(len(moves)) - gamma * moves, rewards)
    return model.rewards + gamma * model.transitions @ values


def optimal_values(model: Tabular, gamma: float) -> Matrix:
    """Q*, by value iteration, for as long as it takes γ^t to reach rounding error."""
    values: Matrix = np.zeros(model.rewards.shape)
    for _ in range(int(np.log(1e-16) / np.log(gamma)) + 1):
        values = model.rewards + gamma * model.transitions @ model.group_means(values.max(axis=1))
    return values


def loss(model: Tabular, policy: Matrix, gamma: float, optimal: Matrix) -> float:
    """The largest V*(s) - V^π(s)."""
    achieved = (policy * action_values(model, policy, gamma)).sum(axis=1)
    return max(float((optimal.max(axis=1) - achieved).max()), 0.0)
