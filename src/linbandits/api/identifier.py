"""Ask what to measure next, tell the result, and learn when to stop."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linbandits import checks
from linbandits.api.campaign import Campaign
from linbandits.api.inputs import ArmsLike, as_arms, choices_of
from linbandits.api.journal import Journal
from linbandits.api.presets import LEARNED, preset_for, refuse_with_finalists
from linbandits.api.status import Background, Status, status_table
from linbandits.api.words import State, context_words, report_words
from linbandits.checks import Indices, InputError, Vector
from linbandits.identification.options import LEVEL_QUESTIONS, Algorithm, Options
from linbandits.tables.observations import Log

_MOST_BATCH = 10**12


class Identifier:
    """Find the best arm. Measurements may come in any order, whether or not they were asked for.

    With no option but the arms, it learns from the measurements and gives advice. An option that
    asks for a proof, such as `sigma`, selects the safe preset.

    Args:
        arms: The candidates.
        sigma: A bound on the noise of one measurement, in the rewards' units. Without it, the safe
            preset estimates σ, and needs the noise to be Gaussian.
        delta: The chance of a wrong answer that you accept.
        epsilon: How far any arm's mean may be from the linear model. By default 0.
        tolerance: Any arm this close to the best will do.
        minimize: Lower rewards are better.
        algorithm: A sampling rule's name, or your own rule. By default the preset's.
        preset: `learned`, `safe`, `paper` or `stated`.
        stopping: A stopping rule other than the preset's, or your own threshold.
        question: `best-arm`, `top-m`, `all-good`, `which-above` or `any-below`.
        level: What `which-above` and `any-below` compare with.
        norm_bound: The stated preset's bound on the length of θ.
        seed: For breaking ties, and for rules that draw at random.
        budget: The measurements in all. Once they are made, `stop` is true.
        noise: `gaussian`, or `bernoulli` for outcomes of 0 or 1, which needs no sigma.
        top: How many arms `top-m` names.
        items: What may be chosen, if not the arms: a table with the same columns.
        finalists: Prove which is best of so many arms that the learned model finds most promising.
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
        stopping: Algorithm | None = None,
        question: str = "best-arm",
        level: float = 0.0,
        norm_bound: float | None = None,
        seed: int | np.random.Generator = 0,
        budget: int | None = None,
        noise: str = "gaussian",
        top: int | None = None,
        items: ArmsLike | None = None,
        finalists: int | None = None,
    ) -> None:
        self._preset = preset_for(
            preset, sigma=sigma, epsilon=epsilon, algorithm=algorithm, stopping=stopping,
            norm_bound=norm_bound, question=None if question == "best-arm" else question,
            noise=None if noise == "gaussian" else noise, items=items, finalists=finalists,
        )  # fmt: skip
        learned, rng = self._preset == LEARNED, np.random.default_rng(seed)
        if noise == "bernoulli" and sigma is not None:
            raise InputError("0/1 outcomes need no sigma: leave it out")
        unknown = sigma is None and noise != "bernoulli" and not learned
        if unknown and self._preset != "safe":
            raise InputError(f"the {self._preset} preset needs sigma")
        self._options = options = Options(
            1.0 if sigma is None else sigma, delta, epsilon or 0.0, tolerance,
            "safe" if learned else self._preset, stopping, question, level, norm_bound,
            noise=noise, estimate_sigma=unknown, top=top,
        )  # fmt: skip
        self._budget = None if budget is None else checks.whole("budget", budget)
        self._arms, self._sign = as_arms(arms), options.sign(minimize)
        self._choices, self._journal = choices_of(self._arms, items), Journal(self._arms.names)
        self._reading, self._warnings = self._arms.reading, self._arms.warnings
        if items is not None:
            self._reading += f" {self._choices.table.reading}"
        if level and question not in LEVEL_QUESTIONS:
            self._warnings += (f"The level is ignored: it is for {' and '.join(LEVEL_QUESTIONS)}.",)
        if finalists is not None:
            refuse_with_finalists(options, epsilon=epsilon, algorithm=algorithm, items=items)
            checks.whole("finalists", finalists, 2, len(self._arms.names))
        self._modelled = learned or finalists is not None
        self._campaign = self._start(algorithm, finalists, rng)

    def _start(
        self, algorithm: Algorithm | None, finalists: int | None, rng: np.random.Generator
    ) -> Campaign:
        """Each kind imports libraries that another does not need."""
        arms, options = self._arms, self._options
        if self._modelled:
            from linbandits.api.advised import Advised

            settings = self._sign, options.delta, options.tolerance, int(rng.integers(2**62))
            advised = Advised(arms, self._journal, *settings)
            if finalists is None:
                return advised
            from linbandits.api.finalists import Finalists

            return Finalists(advised, finalists, options)
        from linbandits.api.proved import Proved
        from linbandits.identification.learner import Learner
        from linbandits.identification.setup import Setup

        learner = Learner(Setup(arms.features, options, algorithm, self._choices.items), rng)
        return Proved(arms, self._choices, self._journal, learner, self._sign)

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

    def tell_counts(
        self, arms: Iterable[Hashable], successes: ArrayLike, trials: ArrayLike
    ) -> None:
        """Take in outcomes of 0 or 1 by their counts. It needs `noise="bernoulli"`.

        Args:
            arms: An arm's name for each row.
            successes: How many of the row's outcomes were 1.
            trials: How many outcomes the row has.
        """
        places = self._journal.places_of(arms)
        wins = checks.vector("successes", successes, len(places), "arm")
        self._take_counts(places, wins, checks.vector("trials", trials, len(places), "arm"))

    def _take_counts(self, places: Indices, wins: Vector, trials: Vector) -> None:
        times = np.column_stack([wins, trials - wins]).ravel()
        if not self._options.binary or (times < 0).any() or (times % 1).any():
            raise InputError("counts need noise bernoulli, and successes from 0 to the trials")
        outcomes, kept = np.tile([1.0, 0.0], len(places)), times > 0
        self._take(np.repeat(places, 2)[kept], outcomes[kept], None, times[kept])

    def _take(
        self, places: Indices, rewards: Vector, blocks: list[Hashable] | None = None,
        times: Vector | None = None,
    ) -> None:  # fmt: skip
        if blocks is not None and self._preset != LEARNED:
            raise InputError(
                "blocks need the learned preset, since a proof needs each arm to keep one mean. If "
                "the blocks do not differ, leave them out. If they do, prove within one block, "
                "from a new log"
            )
        if blocks is not None and len(blocks) != len(places):
            raise InputError("blocks must name one block for each measurement")
        if self._options.binary and ((rewards != 0) & (rewards != 1)).any():
            raise InputError("with noise bernoulli, every outcome must be 0 or 1")
        known = self._preset != LEARNED and not self._options.estimate_sigma
        checks.resolved("rewards", rewards, self._options.sigma if known else None)
        times = np.ones(len(places)) if times is None else times
        self._campaign.absorb(places, rewards, times)
        rows = places.tolist(), rewards.tolist(), times.tolist()
        self._journal.add(*rows, blocks or [None] * len(places))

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
        times = np.ones(len(done), dtype=np.int64) if log.trials is None else log.trials
        waiting = ~done & ~log.failed
        self._journal.pending = np.repeat(log.places[waiting], times[waiting].clip(max=10**7))
        self._journal.unplaced = int(times[done & ~known].sum())
        used = np.flatnonzero(done & known)
        blocks: Any = None if log.blocks is None else [log.blocks[row] for row in used]
        if log.trials is None or blocks is not None:
            self._take(log.places[used], log.rewards[used], blocks)
        else:
            self._take_counts(log.places[used], log.rewards[used], 1.0 * times[used])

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
        said, names = self._campaign.leader, self._choices.table.names
        if isinstance(said, tuple):
            return tuple(names[item] for item in said)
        return said if said is None or isinstance(said, bool) else names[said]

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
        headline, *findings = report_words(self._choices, state, found)
        findings += context_words(options, len(waiting), len(self._journal.failed))
        averager, said = self._campaign.averager(found.estimates), self._campaign.leader
        table = status_table(
            self._arms, self._choices, self._journal, found, measure, said, self._sign
        )
        return Status(
            model=self._arms.described if self._modelled else repr(self._arms),
            reading=self._reading,
            warnings=(*self._warnings, *found.warnings), table=table,
            preset=self._preset, stop=self.stop, guaranteed=state.guaranteed, answer=self.answer,
            leader=self.leader, twins=found.twins, rivals=found.rivals, finalists=found.finalists,
            measure=self._named(measure), samples=self.samples, failed=len(self._journal.failed),
            pending=len(waiting), shortfall=found.shortfall, samples_to_go=found.samples_to_go,
            expected_gap=found.expected_gap, expected_gain=found.expected_gain, sigma=found.sigma,
            delta=options.delta, epsilon=None if self._modelled else options.epsilon,
            tolerance=options.tolerance,
            _background=Background(
                headline, findings, self._journal.outcomes(options.binary), self._sign,
                self._arms.factors, averager,
            ),
        )  # fmt: skip

    def __repr__(self) -> str:
        state = (
            f"answer {self.answer!r}" if self.stop else f"leader {self.leader!r}, not yet settled"
        )
        return f"Identifier({len(self._arms.names):,} arms, {self.samples:,} measurements, {state})"
