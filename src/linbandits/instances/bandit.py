"""Arms with their true means, and the environments that keep those means from a learner."""

from typing import NamedTuple

import numpy as np

from linbandits.checks import Indices, Matrix, Vector


class Bandit(NamedTuple):
    arms: Matrix
    means: Vector


class QueryOracle:
    """Reveals one mean a query, without noise, and counts the queries."""

    def __init__(self, means: Vector) -> None:
        self._means = means
        self.queries = 0

    def query(self, arm: int) -> float:
        self.queries += 1
        return float(self._means[arm])

    def query_all(self, arms: Indices) -> Vector:
        self.queries += len(arms)
        return self._means[arms]


class GaussianRewards:
    """Unit Gaussian noise, drawn once for all the pulls of an arm, with a record of the regret."""

    def __init__(self, means: Vector, rng: np.random.Generator) -> None:
        self._means, self._rng = means, rng
        self.rounds, self.regret = [0], [0.0]

    def pull(self, counts: Indices) -> Vector:
        """Each arm's sum of rewards."""
        self.rounds.append(self.rounds[-1] + int(counts.sum()))
        self.regret.append(self.regret[-1] + counts @ (self._means.max() - self._means))
        return counts * self._means + np.sqrt(counts) * self._rng.standard_normal(len(counts))
