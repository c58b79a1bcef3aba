"""Ask/tell learners that keep regret low."""

from collections.abc import Hashable

import numpy as np
from numpy.typing import ArrayLike

from linbandits import checks
from linbandits.api.inputs import ArmsLike, as_arms
from linbandits.api.journal import Journal
from linbandits.checks import InputError, Matrix, Vector
from linbandits.regret import linucb
from linbandits.regret.elimination import Elimination
from linbandits.tables.limits import MOST_FEATURES


class PhasedElimination:
    """Algorithm 1 of Lattimore et al. (2020). An `epsilon` above 0 gives Remark D.1's rule."""

    def __init__(self, arms: ArmsLike, *, horizon: int, sigma: float, epsilon: float = 0.0) -> None:
        table, self._sigma = as_arms(arms), checks.positive("sigma", sigma)
        alpha = 1 / len(table.names) / checks.whole("horizon", horizon, 2)
        self._names, self._journal = table.names, Journal(table.names)
        self._learner = Elimination(
            table.features, alpha, checks.non_negative("epsilon", epsilon) / sigma
        )

    def ask(self) -> Hashable:
        return self._names[int(self._learner.outstanding().argmax())]

    def ask_phase(self) -> dict[Hashable, int]:
        """All that the present phase still needs."""
        counts = self._learner.outstanding()
        return {self._names[arm]: int(counts[arm]) for arm in np.flatnonzero(counts).tolist()}

    def tell(self, arm: Hashable, reward: float) -> None:
        one = (np.arange(len(self._names)) == self._journal.place(arm)).astype(np.int64)
        self._learner.absorb(one, one * checks.finite("reward", reward) / self._sigma)

    @property
    def active(self) -> list[Hashable]:
        """The arms that have not been eliminated."""
        return [self._names[arm] for arm in self._learner.active.tolist()]

    def __repr__(self) -> str:
        return f"PhasedElimination({len(self.active):,} of {len(self._names):,} arms active)"


class LinUCB:
    """Appendix E of Lattimore et al. (2020), for actions that may change every round.

    `norm_bound` bounds the length of θ. An `epsilon` above 0 gives the modified algorithm, whose
    round costs time in proportion to the distinct actions played so far.
    """

    def __init__(
        self, dimension: int, *, horizon: int, sigma: float, epsilon: float = 0.0,
        ridge: float = 1.0, norm_bound: float = 1.0,
    ) -> None:  # fmt: skip
        self._dimension = checks.whole("dimension", dimension, most=MOST_FEATURES)
        self._sigma = checks.positive("sigma", sigma)
        self._epsilon = checks.non_negative("epsilon", epsilon) / sigma
        ridge, bound = checks.positive("ridge", ridge), checks.positive("norm_bound", norm_bound)
        self._beta = linucb.radius(
            checks.whole("horizon", horizon), dimension, ridge, bound / sigma
        )
        self._state = linucb.empty_state(dimension, ridge, np.zeros((0, dimension)))
        self._offered: Matrix = np.zeros((0, dimension))
        self._played: dict[bytes, int] = {}

    def ask(self, actions: ArrayLike) -> int:
        """The row to play, of a matrix with one action a row."""
        offered = checks.numbers("actions", actions).copy()
        if (
            offered.ndim != 2
            or offered.shape[1] != self._dimension
            or not len(offered)
            or not np.isfinite(offered).all()
        ):
            raise InputError(f"actions must be rows of {self._dimension} finite numbers")
        self._offered = offered
        return linucb.choose(
            self._state, offered, np.arange(len(offered)), self._beta, self._epsilon
        )

    def tell(self, action: int | ArrayLike, reward: float) -> None:
        """`action` is a row's number in the last `ask`, or any action's features."""
        reward = checks.finite("reward", reward)
        if not isinstance(action, int | np.integer):
            features = checks.vector("action", action, self._dimension, "feature").copy()
        elif 0 <= action < len(self._offered):
            features = self._offered[action]
        else:
            raise InputError(f"action {action} is not one of the {len(self._offered)} last offered")
        linucb.update(self._state, features, reward / self._sigma)
        if self._epsilon:
            place = self._played.setdefault(features.tobytes(), len(self._played))
            if place == len(self._state.plays):
                played, plays = (
                    np.vstack([self._state.played, features]),
                    np.append(self._state.plays, 0),
                )
                self._state = self._state._replace(played=played, plays=plays)
            self._state.plays[place] += 1

    @property
    def theta(self) -> Vector:
        """The ridge estimate."""
        return self._sigma * np.linalg.solve(self._state.factor[:, :-1], self._state.factor[:, -1])

    def __repr__(self) -> str:
        return f"LinUCB(theta={np.array2string(self.theta, precision=3, threshold=12)})"
