"""Theorem 6.1's number of iterations k, rollouts m and rollout length n, and its bound."""

import math
from typing import NamedTuple

from linbandits import checks


class Budget(NamedTuple):
    iterations: int
    rollouts: int
    length: int

    def samples(self, core_size: int) -> float:
        """As a float, since it can pass 2⁶³."""
        return float(self.iterations) * self.rollouts * self.length * core_size


def theorem_budget(epsilon: float, gamma: float, rank: int, core_size: int, alpha: float) -> Budget:
    """Each is rounded up, and at least 1: the printed k is not positive when ε√d ≥ 1."""
    checks.positive("epsilon", epsilon)
    checks.fraction("alpha", alpha)
    horizon = 1 / (1 - checks.fraction("gamma", gamma))
    iterations = max(1, math.ceil(horizon * math.log(1 / (epsilon * math.sqrt(rank)))))
    rollouts = math.log(2 * iterations * core_size / alpha) * (horizon / epsilon) ** 2 / 2
    length = max(1, math.ceil(horizon * math.log(horizon / epsilon)))
    return Budget(iterations, math.ceil(rollouts), length)


def evaluation_error(epsilon: float, rank: int) -> float:
    """The proof's δ: Proposition 4.5 with β = 2ε."""
    return epsilon * (1 + 3 * math.sqrt(2 * rank))


def loss_bound(epsilon: float, gamma: float, rank: int, iterations: int) -> float:
    """Theorem 6.1 with explicit constants, by the recursion in docs/errata.md."""
    horizon = 1 / (1 - gamma)
    return 2 * evaluation_error(epsilon, rank) * horizon**2 + gamma**iterations * horizon
