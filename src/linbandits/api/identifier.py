"""Ask what to measure next, tell the result, and learn when to stop."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from linbandits import checks
from linbandits.api.campaign import Assessment, Campaign
from linbandits.api.inputs import ArmsLike, as_arms
from linbandits.api.journal import Journal
from linbandits.api.presets import LEARNED, preset_for
from linbandits.api.status import Background, Status
from linbandits.api.words import State, report_words
from linbandits.checks import Indices, InputError
from linbandits.identification.options import Algorithm, Options
from linbandits.tables.observations import Log

_MOST_BATCH = 10**12


class Identifier:
    """Find the best arm. Measurements may come in any order, whether or not they were asked for.

    With no option but the arms, it learns from the measurements and gives advice. An option that
    asks for a proof, such as `sigma`, selects the safe preset.

    Args:
        arms: The candidates.
        sigma: A bound on the noise of one measurement, in the rewards' units.
        delta: The chance of a wrong answer that you accept.
        epsilon: How far any arm's mean may be from the linear model. By default 0.
        tolerance: Any arm this close to the best will do.
        minimize: Lower rewards are better.
        algorithm: A sampling rule's name, or your own rule. By default the preset's.
        preset: `learned`, `safe`, `paper` or `stated`.
        stopping: A stopping rule other than the preset's.
        question: `best-arm`, `which-above` or `any-below`.
        level: What `which-above` and `any-below` compare with.
        norm_bound: The stated preset's bound on the length of θ.
        seed: For breaking ties, and for rules that draw at random.
        budget: The measurements in all. Once they are made, `stop` is true.
    """

    def __init__(
        self,
        arms: ArmsLike,
        *,
        sigma: float | None = None,
        delta: float = 0.05,
        epsilon: float | None = None,
        tolerance: float = 0.0,
        minimize: bool = False,
        algorithm: Algorithm | None = None,
        preset: str | None = None,
        stopping: str | None = None,
        question: str = "best-arm",
        level: float = 0.0,
        norm_bound: float | None = None,
        seed: int | np.random.Generator = 0,
        budget: int | None = None,
    ) -> None:
        self._preset = preset_for(
            preset, sigma=sigma, epsilon=epsilon, algorithm=algorithm, stopping=stopping,
            norm_bound=norm_bound, question=None if question == "best-arm" else question,
        )  # fmt: skip
        learned, rng = self._preset == LEARNED, np.random.default_rng(seed)
        if sigma is None and not learned:
            raise InputError(f"the {self._preset} preset needs sigma")
        self._options = options = Options(
            1.0 if sigma is None else sigma, delta, epsilon or 0.0, tolerance,
            "safe" if learned else self._preset, stopping, question, level, norm_bound,
        )  # fmt: skip
        self._budget = None if budget is None else checks.whole("budget", budget)
        self._arms, self._sign = as_arms(arms), options.sign(minimize)
        self._journal = Journal(self._arms.names)
        self._reading, self._warnings = self._arms.reading, self._arms.warnings
        self._campaign: Campaign
        if learned:  # Each imports libraries that the other does not need.
            from linbandits.api.advised import Advised

            settings = self._sign, delta, tolerance, int(rng.integers(2**62))
            self._campaign = Advised(self._arms, self._journal, *settings)
        else:
            from linbandits.api.proved import Proved
            from linbandits.identification.learner import Learner
            from linbandits.identification.setup import Setup

            learner = Learner(Setup(self._arms.features, options, algorithm), rng)
            self._campaign = Proved(self._arms, self._journal, learner, self._sign)

    def ask(self) -> Hashable:
        """The arm to measure next."""
        return self._arms.names[self._campaign.ask()]

    def ask_batch(self, size: int, pending: Iterable[Hashable] = ()) -> dict[Hashable, int]:
        """The next measurements, as a count for each arm that gets any.

        Args:
            size: How many. Fewer are given if the budget has no room for them.
            pending: An arm for each measurement that is under way.
        """
        waiting = self._waiting(pending)
        size = self._affordable(checks.whole("the batch's size", size, most=_MOST_BATCH), waiting)
        return self._named(self._campaign.ask_batch(size, waiting[waiting >= 0]) if size else {})

    def _named(self, counts: dict[int, int]) -> dict[Hashable, int]:
        return {self._arms.names[arm]: count for arm, count in counts.items()}

    def _waiting(self, pending: Iterable[Hashable]) -> Indices:
        return np.append(self._journal.pending, self._journal.places_of(pending))

    def _affordable(self, size: int, waiting: Indices) -> int:
        if self._budget is None:
            return size
        return max(min(size, self._budget - self.samples - len(waiting)), 0)

    def tell(self, arm: Hashable, reward: float) -> None:
        """Take in one measurement.

        Args:
            arm: Its arm's name.
            reward: Its outcome.
        """
        self._take(self._journal.places_of([arm]), np.array([checks.finite("reward", reward)]))

    def tell_many(
        self, arms: Iterable[Hashable], rewards: ArrayLike, blocks: Iterable[Hashable] | None = None
    ) -> None:
        """Take in many measurements. If any is refused, none is taken in.

        Args:
            arms: An arm's name for each.
            rewards: An outcome for each.
            blocks: A plate or a day for each, which gets an offset of its own. Only the learned
                preset takes them.
        """
        places = self._journal.places_of(arms)
        values = checks.vector("rewards", rewards, len(places), "measurement")
        self._take(places, values, None if blocks is None else list(blocks))

    def _take(
        self, places: Indices, rewards: checks.Vector, blocks: list[Hashable] | None = None
    ) -> None:
        if blocks is not None and (self._preset != LEARNED or len(blocks) != len(places)):
            raise InputError("blocks need the learned preset, and one for each measurement")
        self._campaign.absorb(places, rewards)
        self._journal.add(places.tolist(), rewards.tolist(), blocks or [None] * len(places))

    def _resume(self, log: Log) -> None:
        """Take in a whole log, with its failed, pending and withdrawn rows."""
        done, known = ~np.isnan(log.rewards), log.places >= 0
        listed = known & (log.places < len(self._arms.names))
        self._reading += f" {log.reading}"
        self._warnings += log.warnings
        if log.first_stray:
            widen = getattr(self._campaign, "widen", None)
            if not widen or not listed.any():
                raise log.first_stray
            widen(log.unlisted)
            use = "left out" if log.unlisted is None else "only learned from"
            self._warnings += (
                f"Rows that match no candidate are taken as withdrawn, and {use}: "
                f"{np.count_nonzero(~listed):,}. The first is {log.first_stray}",
            )
        self._journal.failed = log.places[log.failed]
        self._journal.pending = log.places[~done & ~log.failed]
        self._journal.unplaced = int(np.count_nonzero(done & ~known))
        used = np.flatnonzero(done & known)
        blocks: Any = None if log.blocks is None else [log.blocks[row] for row in used]
        self._take(log.places[used], log.rewards[used], blocks)

    @property
    def samples(self) -> int:
        """The measurements so far."""
        return len(self._journal) + self._journal.unplaced

    @property
    def _spent(self) -> bool:
        return self._budget is not None and self.samples >= self._budget

    @property
    def stop(self) -> bool:
        """Whether the measurements so far settle the question, or the budget is spent."""
        return self._spent or self._campaign.settled

    @property
    def guaranteed(self) -> bool:
        """Whether a proof backs the answer, and the measurements fit its assumptions."""
        return self._campaign.guaranteed

    @property
    def leader(self) -> Any:
        """The best guess at the answer, or None while there is too little to go on."""
        said = self._campaign.leader
        if isinstance(said, tuple):
            return tuple(self._arms.names[arm] for arm in said)
        return said if said is None or isinstance(said, bool) else self._arms.names[said]

    @property
    def answer(self) -> Any:
        """The leader once `stop` is true, and until then None."""
        return self.leader if self.stop else None

    def status(self, batch: int = 1, pending: Iterable[Hashable] = ()) -> Status:
        """Estimates with intervals, how far stopping is, and what to measure next.

        Args:
            batch: How many measurements to ask for.
            pending: An arm for each measurement that is under way.
        """
        learned, waiting = self._preset == LEARNED, self._waiting(pending)
        size = self._affordable(checks.whole("batch", batch, most=_MOST_BATCH), waiting)
        size, known = size * (learned or not self.stop), waiting[waiting >= 0]
        if size == 1 and not len(known):
            measure = {self._campaign.ask(): 1}
        else:
            measure = self._campaign.ask_batch(size, known) if size else {}
        found, options = self._campaign.assess(size, known), self._options
        state = State(
            learned,
            self._campaign.settled,
            self.guaranteed,
            self._spent,
            self.samples,
            self.leader,
            self._named(measure),
        )
        headline, *findings = report_words(self._arms, state, found)
        averager = self._campaign.averager(found.estimates)
        return Status(
            model=self._arms.described if learned else repr(self._arms), reading=self._reading,
            warnings=(*self._warnings, *found.warnings), table=self._table(found, measure),
            preset=self._preset, stop=self.stop, guaranteed=state.guaranteed, answer=self.answer,
            leader=self.leader, twins=found.twins, rivals=found.rivals,
            measure=self._named(measure), samples=self.samples, failed=len(self._journal.failed),
            pending=len(waiting), shortfall=found.shortfall, samples_to_go=found.samples_to_go,
            expected_gap=found.expected_gap, expected_gain=found.expected_gain, sigma=found.sigma,
            delta=options.delta, epsilon=None if learned else options.epsilon,
            tolerance=options.tolerance,
            _background=Background(
                headline, findings, self._journal.rewards, self._sign, self._arms.factors, averager
            ),
        )  # fmt: skip

    def _table(self, found: Assessment, measure: dict[int, int]) -> pd.DataFrame:
        count, (estimate, low, high) = len(self._arms.names), found.estimates
        asked = np.zeros(count, dtype=np.int64)
        asked[list(measure)] = list(measure.values())
        table = pd.DataFrame({
            "arm": list(self._arms.names), "measure": asked,
            "measured": np.bincount(self._journal.places, minlength=count)[:count],
            "estimate": estimate, "low": low, "high": high,
        })  # fmt: skip
        leads = np.arange(count) == (said if type(said := self._campaign.leader) is int else -1)
        order = np.lexsort([-asked, -self._sign * estimate, ~leads])
        return table.iloc[order].reset_index(drop=True)

    def __repr__(self) -> str:
        state = (
            f"answer {self.answer!r}" if self.stop else f"leader {self.leader!r}, not yet settled"
        )
        return f"Identifier({len(self._arms.names):,} arms, {self.samples:,} measurements, {state})"
