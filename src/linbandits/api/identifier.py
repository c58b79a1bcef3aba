"""Ask what to measure next, tell the result, and stop with a guarantee."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linbandits import checks
from linbandits.api.inputs import ArmsLike, as_arms
from linbandits.api.status import Status, status_of
from linbandits.api.tally import Tally
from linbandits.checks import InputError
from linbandits.identification.learner import Learner
from linbandits.identification.options import Options
from linbandits.identification.setup import Algorithm, Setup


class Identifier:
    """Find the best arm, with probability 1 - delta.

    `sigma` bounds the noise of one measurement, `epsilon` how far any arm's mean may be from the
    linear model, and any arm within `tolerance` of the best will do. All three are in the rewards'
    units. Measurements may come in any order, whether or not they were asked for.
    """

    def __init__(
        self,
        arms: ArmsLike,
        *,
        sigma: float,
        delta: float = 0.05,
        epsilon: float = 0.0,
        tolerance: float = 0.0,
        minimize: bool = False,
        algorithm: Algorithm | None = None,
        preset: str = "safe",
        stopping: str | None = None,
        question: str = "best-arm",
        level: float = 0.0,
        norm_bound: float | None = None,
        seed: int | np.random.Generator = 0,
    ) -> None:
        options = Options(
            sigma, delta, epsilon, tolerance, preset, stopping, question, level, norm_bound
        )
        self._arms, self._sign = as_arms(arms), options.sign(minimize)
        self._tally = Tally(self._arms.names)
        self._learner = Learner(
            Setup(self._arms.features, options, algorithm), np.random.default_rng(seed)
        )
        self._problem = self._learner.problem

    def _name(self, arm: int) -> Hashable:
        return self._arms.names[self._problem.originals[arm]]

    def ask(self) -> Hashable:
        """The arm to measure next."""
        return self._name(self._learner.ask())

    def ask_batch(self, size: int) -> dict[Hashable, int]:
        """The next `size` measurements, as a count for each arm that gets any."""
        counts = self._learner.ask_batch(checks.whole("the batch's size", size, most=10**12))
        return {self._name(arm): int(counts[arm]) for arm in np.flatnonzero(counts).tolist()}

    def tell(self, arm: Hashable, reward: float) -> None:
        place, reward = self._tally.place(arm), checks.finite("reward", reward)
        self._tally.add(place, reward)
        self._learner.tell(
            int(self._problem.merged[place]), self._sign * reward / self._problem.options.sigma
        )

    def tell_many(self, arms: Iterable[Hashable], rewards: ArrayLike) -> None:
        """An arm and a reward for each measurement. If any is refused, none is taken in."""
        places = np.array([self._tally.place(arm) for arm in arms], dtype=np.int64)
        values = checks.vector("rewards", rewards, len(places), "measurement")
        for place, value in zip(places.tolist(), values.tolist(), strict=True):
            self._tally.add(place, value)
        merged, count = self._problem.merged[places], self._problem.count
        sums = np.bincount(merged, self._sign * values / self._problem.options.sigma, count)
        self._learner.absorb(np.bincount(merged, minlength=count) * 1.0, sums * 1.0)

    @property
    def samples(self) -> int:
        return self._learner.pulls

    @property
    def stop(self) -> bool:
        """Whether the measurements so far settle the question."""
        return self._learner.stops()

    @property
    def leader(self) -> Any:
        """The best guess at the answer, or None until the measurements span the model."""
        learner = self._learner
        if len(learner.opening) and not learner.stops():
            return None
        said = learner.question.say(learner.answer, self._problem)
        if isinstance(said, tuple):
            return tuple(self._arms.names[arm] for arm in said)
        return said if isinstance(said, bool) else self._arms.names[said]

    @property
    def answer(self) -> Any:
        """The answer, which has its guarantee, or None while `stop` is false."""
        return self.leader if self.stop else None

    def status(self, batch: int = 1) -> Status:
        """Estimates with intervals, how far stopping is, and the next `batch` measurements."""
        if self._learner.setup.stopping != "safe":
            raise InputError("a status needs the safe preset, with its own stopping rule")
        checks.whole("batch", batch, most=10**12)
        measure = {} if self.stop else self.ask_batch(batch) if batch > 1 else {self.ask(): 1}
        return status_of(self._arms, self._learner, self._tally, self._sign, self.leader, measure)

    def __repr__(self) -> str:
        state = (
            f"answer {self.answer!r}" if self.stop else f"leader {self.leader!r}, not yet settled"
        )
        return f"Identifier({len(self._arms.names):,} arms, {self.samples:,} measurements, {state})"
