"""Which candidates to measure, and how often."""

from dataclasses import dataclass

import pandas as pd
from numpy.typing import ArrayLike

from linbandits import checks
from linbandits.api.arms import ArmsLike, as_arms, by_name
from linbandits.api.results import Result, figure, heaviest_first
from linbandits.checks import InputError
from linbandits.design.kiefer_wolfowitz import g_optimal
from linbandits.design.rounding import round_design
from linbandits.design.transductive import transductive, xy_optimal

_ESTIMATED = {"g": "an arm's mean", "xy": "a difference of two means", "targets": "a target"}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class OptimalDesign(Result):
    criterion: str
    rank: int
    value: float
    lower_bound: float
    gap: float
    capped: bool
    weights: pd.Series
    counts: pd.Series | None

    def _findings(self) -> list[str]:
        used = self.weights if self.counts is None else self.counts
        return [
            f"Measure {(used > 0).sum():,} of the arms. With n measurements in these shares, the "
            f"variance of {_ESTIMATED[self.criterion]} is at most {figure(self.value)} σ²/n.",
            f"Certificate: no design gets below {figure(self.lower_bound)}, a relative gap of "
            f"{self.gap:.1e}.",
        ]


def optimal_design(
    arms: ArmsLike,
    *,
    criterion: str = "g",
    targets: ArrayLike | None = None,
    accuracy: float = 1e-6,
    budget: int | None = None,
) -> OptimalDesign:
    """Shares that minimise the worst variance of a mean ("g"), difference ("xy") or target."""
    table, criterion = as_arms(arms), criterion.lower()
    if criterion not in ("g", "xy") or (targets is not None and criterion != "g"):
        raise InputError(
            f"criterion must be g or xy, and is left out with targets; not {criterion!r}"
        )
    if budget is not None and checks.whole("budget", budget) < table.span.rank:
        raise InputError(f"a budget of {budget} cannot estimate a model of rank {table.span.rank}")
    if targets is None:
        design = (g_optimal if criterion == "g" else xy_optimal)(table.span, accuracy)
    else:
        design, criterion = transductive(table.span, targets, accuracy), "targets"
    columns = [by_name(table, design.weights, "weight")]
    if budget:
        columns.append(
            by_name(table, round_design(table.features, design.weights, budget), "count")
        )
    short = ("The solver stopped short of the accuracy asked for.",) * design.capped
    return OptimalDesign(
        model=repr(table),
        warnings=table.warnings + short,
        table=heaviest_first(*columns),
        criterion=criterion,
        rank=design.rank,
        value=design.value,
        lower_bound=design.lower_bound,
        gap=design.gap,
        capped=design.capped,
        weights=columns[0],
        counts=columns[1] if budget else None,
    )
