"""One run's parts, put together: the same object serves ask/tell and simulation."""

import copy
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linbandits.checks import Declined, Indices, Vector
from linbandits.compiled.jit import uncompiled
from linbandits.design.kiefer_wolfowitz import core_set
from linbandits.design.rounding import apportion, round_design
from linbandits.identification import fit as fits
from linbandits.identification.loop import imagine_rounds, play_rounds
from linbandits.identification.problem import Options, Problem
from linbandits.identification.registry import PRESETS, QUESTIONS, RULES, STOPPING, entry, resolve
from linbandits.identification.rules import plain
from linbandits.identification.signals import OUT_OF_NOISE, REPLAN, STOPPED

Algorithm = str | Callable[..., Any]
Noise = Callable[[int], Vector]


class Setup:
    """A problem and an algorithm that serves it: all that the runs of one cell share."""

    def __init__(self, arms: ArrayLike, options: Options, algorithm: Algorithm | None) -> None:
        preset = PRESETS[options.preset]
        self.algorithm = algorithm.lower() if isinstance(algorithm, str) else algorithm
        self.algorithm = self.algorithm or preset.algorithm
        if isinstance(self.algorithm, str):
            self.traits = entry("algorithm", RULES, self.algorithm)
            self.start_rule = resolve("rules", self.traits.start)
        else:
            self.traits, self.start_rule = plain.adapt(self.algorithm)
        published = options.preset == "paper" and self.traits.own_stop
        options = replace(options, stopping=options.stopping or ("own" if published else None))
        self.stopping = options.stopping or preset.stopping
        self.start_stopping = resolve("stopping", entry("stopping", STOPPING, self.stopping))
        self.start_question = resolve("questions", entry("question", QUESTIONS, options.question))
        if options.question != "best-arm" and not self.traits.any_question:
            raise self.declined("it compares a leader with its rivals, so answers only best-arm")
        if self.stopping == "own" and not self.traits.own_stop:
            raise self.declined("it has no stopping rule of its own")
        if options.epsilon and self.stopping not in ("safe", "featureless"):
            raise self.declined(f"the stopping rule {self.stopping!r} assumes epsilon = 0")
        self.problem = Problem(arms, options)
        self.secrets: dict[str, Any] = {}  # for a named oracle only

    def declined(self, reason: object) -> Declined:
        return Declined(f"{self.traits.label} declines: {reason}")


class Learner:
    """Arms are numbered as in `problem.arms`, and rewards are in units of σ."""

    def __init__(self, setup: Setup, rng: np.random.Generator) -> None:
        self.setup = setup
        self.problem = problem = setup.problem
        self.question = setup.start_question(problem)
        self.stopping = setup.start_stopping(problem)
        if setup.traits.oracle and not setup.secrets:
            raise setup.declined("it needs the true means, so runs only in a simulation")
        try:
            self.rule = setup.start_rule(problem, self.question, rng, **setup.secrets)
        except Declined as reason:
            raise setup.declined(reason) from None
        self.fit = fits.start(problem)
        self.opening = problem.opening
        self._finished = False  # by the sampling rule's own test
        self._pending: int | None = None
        if not len(self.opening) and problem.rank:
            fits.refit(self.fit)

    @property
    def pulls(self) -> int:
        return int(self.fit.clock[0])

    @property
    def counts(self) -> Vector:
        return self.fit.counts[: self.problem.count]

    @property
    def answer(self) -> int:
        """The answer so far, which has its guarantee only once `stops` is true."""
        if self._finished and self.setup.stopping == "own" and hasattr(self.rule, "survivor"):
            return self.rule.survivor
        return self.question.answer(self.fit)

    def absorb(self, counts: Vector, sums: Vector) -> None:
        """Take in any number of measurements at once."""
        self._pending = None
        if not len(self.opening) and 2 * np.count_nonzero(counts) < self.problem.rank:
            for arm in np.flatnonzero(counts).tolist():  # A few updates cost less than a refit.
                fits.observe(self.fit, arm, sums[arm] / counts[arm], counts[arm])
            return
        self.fit.counts[: len(counts)] += counts
        self.fit.sums[: len(sums)] += sums
        self.fit.clock[0] += counts.sum()
        if len(self.opening):
            self.opening = self.problem.still_to_open(self.fit.counts)
        if not len(self.opening) and self.problem.rank:
            fits.refit(self.fit)

    def tell(self, arm: int, reward: float) -> None:
        if len(self.opening) or not self.problem.rank:
            one = (np.arange(self.problem.count) == arm) * 1.0
            self.absorb(one, reward * one)
        else:
            self._pending = None
            fits.observe(self.fit, arm, reward, 1.0)

    def stops(self) -> bool:
        """Whether the measurements so far settle the question."""
        if self.question.answers == 1:
            return True
        if len(self.opening):
            return False
        if self.setup.stopping == "own":
            self.ask()
            return self._finished
        return bool(self.stopping.test(self.question, self.answer, self.fit))

    def ask(self) -> int:
        """The arm to pull next. Asking again before a `tell` gives the same arm."""
        if len(self.opening):
            return int(self.opening[0])
        if self.question.answers == 1:
            return 0
        while self._pending is None and not self._finished:
            arm = self._chooser.choose(self.question, self.answer, self.fit)
            if arm >= 0:
                self._pending = int(arm)
            else:
                self._handle(arm)
        return self.answer if self._pending is None else self._pending

    def ask_batch(self, size: int, steps: int = 1000) -> Indices:
        """How often to pull each arm next, `size` times in all.

        Until the pulls span, the design is G-optimal. After that it is the one that the sampling
        rule builds in so many steps, if the estimates stay as they are.
        """
        if not self.setup.traits.memoryless or self.setup.stopping == "own":
            raise self.setup.declined("it must see each reward before it chooses again")
        counts = np.zeros(self.problem.count, dtype=np.int64)
        if self.question.answers == 1:
            return counts + size
        if len(self.opening):
            weights = core_set(self.problem.arms).weights
            return round_design(self.problem.arms, weights, size, self.opening)
        imagined = copy.deepcopy(self.fit, {id(self.fit.arms): self.fit.arms})
        self._loop(imagine_rounds)(
            self.rule, self.question, imagined, min(size, steps), float(size)
        )
        return apportion(imagined.counts[: len(counts)] - self.counts, size)

    def run(self, means: Vector, noise: Noise, cap: int) -> bool:
        """Pull one arm a round until the stop or the cap, and say whether it was the stop."""
        if self.question.answers == 1:
            return True
        opening = self.opening[:cap]
        counts, sums = np.zeros(len(means)), np.zeros(len(means))
        counts[opening], sums[opening] = 1, means[opening] + noise(len(opening))
        self.absorb(counts, sums)
        loop, draws = self._loop(play_rounds), sums[:0]
        while (before := self.pulls) < cap:
            if not len(draws):
                draws = noise(min(max(1024, before // 2), 2**16, cap - before))
            signal = loop(self._chooser, self.stopping, self.question, self.fit, means, draws)
            draws = draws[self.pulls - before :]
            if signal != OUT_OF_NOISE:
                self._handle(signal)
                if self._finished:
                    return True
        return self.stops()

    @property
    def _chooser(self) -> Any:
        return getattr(self.rule, "schedule", self.rule)

    def _loop(self, loop: Any) -> Any:
        return loop if isinstance(self._chooser, tuple) else uncompiled(loop)

    def _handle(self, signal: int) -> None:
        if signal == REPLAN:
            signal = self.rule.replan(self.answer, self.fit)
        self._finished = signal == STOPPED
