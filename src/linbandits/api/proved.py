"""A campaign under a preset with a stopping rule: safe, paper or stated."""

import copy
import math
from functools import partial

import numpy as np

from linbandits.api.campaign import Assessment, Averager
from linbandits.api.journal import Journal, tallies
from linbandits.api.results import figure
from linbandits.checks import Indices, Matrix, Vector
from linbandits.identification import diagnostics
from linbandits.identification.intervals import mean_intervals, pulls_to_go, shortfall
from linbandits.identification.learner import Learner
from linbandits.identification.protocols import Said
from linbandits.identification.registry import STOPPING
from linbandits.tables.candidates import Arms

# A user checks after every batch, so a contradiction needs strong evidence.
_EVIDENCE = 1e-3
_WAY_ON = "or leave out sigma and epsilon for the learned preset's advice"


def _averages(estimates: Matrix, items: Indices, shares: Matrix) -> Matrix:
    """The intervals hold all at once, so their averages hold too."""
    return estimates[:, items] @ shares.T


class Proved:
    def __init__(self, arms: Arms, journal: Journal, learner: Learner, sign: int) -> None:
        self.arms, self.journal, self.learner, self.sign = arms, journal, learner, sign
        self.problem, self.options = learner.problem, learner.problem.options

    def absorb(self, places: Indices, rewards: Vector) -> None:
        points, scaled = self.problem.merged[places], self.sign * rewards / self.options.sigma
        if len(places) == 1:
            self.learner.tell(int(points[0]), float(scaled[0]))
        elif len(places):
            counts, averages, _ = tallies(points, scaled, self.problem.count)
            self.learner.absorb(counts * 1.0, counts * averages)

    def ask(self) -> int:
        return int(self.problem.originals[self.learner.ask()])

    def ask_batch(self, size: int, pending: Indices) -> dict[int, int]:
        learner = self.learner
        if len(pending):  # They count as measured, with the results that are expected.
            waiting = np.bincount(self.problem.merged[pending], minlength=self.problem.count) * 1.0
            learner = copy.deepcopy(learner, learner.shared)
            learner.absorb(waiting, waiting * learner.fit.estimates[: len(waiting)])
        counts = learner.ask_batch(size)
        return {int(self.problem.originals[k]): int(counts[k]) for k in np.flatnonzero(counts)}

    @property
    def settled(self) -> bool:
        return self.learner.stops()

    @property
    def leader(self) -> Said | None:
        if len(self.learner.opening) and not self.settled:
            return None
        return self.learner.question.say(self.learner.answer, self.problem)

    @property
    def _has_proof(self) -> bool:
        return STOPPING[self.learner.setup.stopping].proved

    @property
    def _has_intervals(self) -> bool:
        spanned = not len(self.learner.opening) and self.problem.rank > 0
        return spanned and self.learner.setup.stopping == "safe"

    @property
    def guaranteed(self) -> bool:
        return self.settled and self._has_proof and not self._doubts()[0]

    def _doubts(self) -> tuple[list[str], list[str]]:
        """What contradicts the assumptions, and milder warnings."""
        problem, sigma, contradictions, warnings = self.problem, self.options.sigma, [], []
        journal = self.journal
        counts, averages, scatter = tallies(journal.places, journal.rewards, len(problem.merged))
        freedom = len(journal) - int(np.count_nonzero(counts))
        above = diagnostics.replicates_p_value(scatter / sigma**2, freedom)
        if freedom and min(above, 1 - above) < _EVIDENCE:
            spread = figure(math.sqrt(scatter / freedom))
            found = f"The replicates contradict sigma = {sigma:g}: they scatter by {spread}."
            if above < 0.5:
                contradictions.append(f"{found} Raise sigma, {_WAY_ON}.")
            else:
                warnings.append(f"{found} That is safe, but costs measurements.")
        arms = problem.arms[problem.merged]
        misfit = diagnostics.misfit_p_value(arms, counts, averages / sigma, problem.epsilon)
        if misfit < _EVIDENCE or (not contradictions and self._intervals_clash()):
            contradictions.append(
                f"The fit contradicts epsilon = {self.options.epsilon:g}: the measured arms are "
                "farther from the model than that, and the noise, allow. Raise epsilon, give "
                f"better features, {_WAY_ON}."
            )
        if problem.delta > 0.5:
            warnings.append("delta is the chance of a wrong answer. For 95% confidence, give 0.05.")
        return contradictions, warnings

    def _intervals_clash(self) -> bool:
        """Whether an arm's own average rules out the model's value, or refutes a final answer."""
        if not self._has_intervals:
            return False
        learner, intervals = self.learner, mean_intervals(self.learner)
        return intervals.clash or (
            self.settled and diagnostics.refuted(learner.question, learner.answer, *intervals[1:3])
        )

    def _guarantee(self) -> str:
        options = self.options
        goal = f"within {options.tolerance:g} of the best" if options.tolerance else "the best"
        goal = goal if options.question == "best-arm" else "right"
        model = f"every mean is within {options.epsilon:g} of the model"
        model = model if options.epsilon else "the model is exact"
        return (
            f"It is {goal}, with an error probability of at most {options.delta:g}, provided that "
            f"the noise is at most σ = {options.sigma:g} and {model}. Measurements cannot confirm "
            "the model at arms that were hardly measured."
        )

    def assess(self, batch: int, pending: Indices) -> Assessment:
        learner, problem, sigma = self.learner, self.problem, self.options.sigma
        estimates = np.full((3, len(problem.items)), np.nan)
        contradictions, warnings = self._doubts()
        found = Assessment(
            estimates, "", [], [*self.arms.linear_warnings, *self.arms.constant_warnings()], sigma
        )
        found.warnings.extend(contradictions + warnings)
        if isinstance(leader := self.leader, int) and not isinstance(leader, bool):
            same = np.flatnonzero(problem.items == problem.items[leader])[1:]
            found = found._replace(twins=tuple(self.arms.names[twin] for twin in same))
        if self._has_intervals:
            estimates[:] = (
                self.sign * sigma * np.array(mean_intervals(learner)[:3])[:, problem.items]
            )
            estimates[1:].sort(axis=0)
            to_go = 0 if self.settled else pulls_to_go(learner)
            found = found._replace(shortfall=sigma * shortfall(learner), samples_to_go=to_go)
        elif leader is not None and problem.rank:
            estimates[0] = self.sign * sigma * learner.fit.estimates[problem.items]
        if contradictions:
            return found._replace(verdict=f"No guarantee holds. {contradictions[0]}")
        if not self._has_proof:
            return found._replace(verdict="No proof backs this stopping rule.")
        found.findings.extend([self._guarantee()] if self.settled else self._progress(found))
        return found

    def _progress(self, found: Assessment) -> list[str]:
        if found.shortfall is None:
            return []
        rest = (
            f"If the estimates hold, that takes roughly {found.samples_to_go:,} more measurements."
            if found.samples_to_go
            else "At these estimates that is not in sight. If arms tie, set a larger tolerance."
        )
        doubt = (
            "Another may still be better"
            if self.options.question == "best-arm"
            else "It may still be off"
        )
        return [
            f"{doubt} by {figure(found.shortfall)}, which must fall below "
            f"{self.options.tolerance:g}. {rest}"
        ]

    def averager(self, estimates: Matrix) -> Averager:
        return partial(_averages, estimates)
