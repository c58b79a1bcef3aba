"""Where a campaign stands."""

import math
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from linbandits.api.results import SHOWN_ROWS, Result, figure
from linbandits.api.tally import Tally
from linbandits.identification import diagnostics
from linbandits.identification.intervals import mean_intervals, pulls_to_go, shortfall
from linbandits.identification.learner import Learner
from linbandits.tables.candidates import Arms

# A user checks after every batch, so a warning needs strong evidence.
_WARNING_LEVEL = 1e-3


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Status(Result):
    stop: bool
    answer: Hashable | None
    leader: Hashable | None
    twins: tuple[Hashable, ...]  # other arms with the leader's features, which share its answer
    measure: dict[Hashable, int]
    samples: int
    shortfall: float | None  # how much better than the leader another arm may still be
    samples_to_go: int | None
    sigma: float
    delta: float
    epsilon: float
    tolerance: float

    def _findings(self) -> list[str]:
        leader = " = ".join(map(str, (self.leader, *self.twins)))
        if self.stop:
            goal = f"within {self.tolerance:g} of the best" if self.tolerance else "the best"
            model = (
                f"every mean is within {self.epsilon:g} of the model"
                if self.epsilon
                else "the model is exact"
            )
            return [
                f"Stop. After {self.samples:,} measurements, the answer is arm {leader}.",
                f"It is {goal}, with an error probability of at most {self.delta:g}, provided that "
                f"the noise is at most σ = {self.sigma:g} and {model}. Measurements cannot confirm "
                "the model at arms that were hardly measured.",
            ]
        listed = [f"{arm} (×{count:,})" for arm, count in list(self.measure.items())[:100]]
        more = f", and {len(self.measure) - 100:,} more in the table" * (len(self.measure) > 100)
        findings = [f"Go on. Measure next: {', '.join(listed)}{more}."]
        if self.leader is None or self.shortfall is None:
            return [
                *findings,
                f"No arm leads until the measurements span the model ({self.samples:,} so far).",
            ]
        rest = (
            f"If the estimates hold, that takes roughly {self.samples_to_go:,} more measurements."
            if self.samples_to_go
            else "At these estimates that is not in sight. If arms tie, set a larger tolerance."
        )
        return [
            *findings,
            f"After {self.samples:,} measurements, arm {leader} leads. Another may still be better "
            f"by {figure(self.shortfall)}, which must fall below {self.tolerance:g}. {rest}",
        ]

    def _shown(self) -> pd.DataFrame:
        return self.table.head(SHOWN_ROWS).dropna(axis=1, how="all")


def _warnings(learner: Learner, tally: Tally) -> tuple[str, ...]:
    problem, warnings = learner.problem, []
    sigma, freedom = problem.options.sigma, int(tally.counts.sum() - np.count_nonzero(tally.counts))
    above = diagnostics.replicates_p_value(tally.scatter / sigma**2, freedom)
    if freedom and min(above, 1 - above) < _WARNING_LEVEL:
        consequence = (
            "The guarantee needs a larger sigma."
            if above < 0.5
            else "That is safe, but costs measurements."
        )
        spread = figure(math.sqrt(tally.scatter / freedom))
        warnings.append(
            f"The replicates contradict sigma = {sigma:g}: they scatter by {spread}. {consequence}"
        )
    if (
        diagnostics.misfit_p_value(
            problem.arms[problem.merged], tally.counts, tally.averages / sigma, problem.epsilon
        )
        < _WARNING_LEVEL
    ):
        warnings.append(
            f"The fit contradicts epsilon = {problem.options.epsilon:g}: the measured arms are "
            "farther from the model than that, and the noise, allow. The guarantee needs a larger "
            "epsilon or better features."
        )
    if problem.delta > 0.5:
        warnings.append("delta is the chance of a wrong answer. For 95% confidence, give 0.05.")
    return tuple(warnings)


def status_of(
    arms: Arms, learner: Learner, tally: Tally, sign: int, leader: Hashable | None,
    measure: dict[Hashable, int],
) -> Status:  # fmt: skip
    problem, options, stop = learner.problem, learner.problem.options, not measure
    spanned = not len(learner.opening) and problem.rank > 0
    estimates = np.full((3, len(arms.names)), np.nan)
    if spanned:
        estimates = sign * options.sigma * mean_intervals(learner)[:, problem.merged]
    table = pd.DataFrame({
        "arm": list(arms.names), "measure": [measure.get(name, 0) for name in arms.names],
        "measured": tally.counts, "estimate": estimates[0], "low": estimates[1:].min(axis=0),
        "high": estimates[1:].max(axis=0),
    })  # fmt: skip
    order = np.argsort(
        -sign * estimates[0] if spanned else -table.measure.to_numpy(), kind="stable"
    )
    twins = np.flatnonzero(problem.merged == learner.answer.leader)[1:].tolist() * (
        leader is not None
    )
    return Status(
        model=repr(arms),
        warnings=arms.warnings + arms.constant_warnings() + _warnings(learner, tally),
        table=table.iloc[order].reset_index(drop=True),
        stop=stop,
        answer=leader if stop else None,
        leader=leader,
        twins=tuple(arms.names[twin] for twin in twins),
        measure=measure,
        samples=learner.pulls,
        shortfall=options.sigma * shortfall(learner) if spanned else None,
        samples_to_go=0 if stop else pulls_to_go(learner) if spanned else None,
        sigma=options.sigma,
        delta=options.delta,
        epsilon=options.epsilon,
        tolerance=options.tolerance,
    )
