"""Which candidates to measure, and how often."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from linbandits import checks
from linbandits.api.inputs import ArmsLike, as_arms, by_name
from linbandits.api.results import Result, figure, heaviest_first
from linbandits.checks import Indices, InputError
from linbandits.design.kiefer_wolfowitz import g_optimal
from linbandits.design.log_det import inverse_root
from linbandits.design.rounding import round_design
from linbandits.design.transductive import farthest_partners, transductive, xy_optimal
from linbandits.span import Span, squared_norms

_ESTIMATED = {"g": "an arm's mean", "xy": "a difference of two means", "targets": "a target"}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class OptimalDesign(Result):
    """Where to measure before there is any data.

    Attributes:
        criterion: `g`, `xy` or `targets`.
        rank: The dimension of the features' span.
        value: The worst variance under the weights, times n/σ².
        lower_bound: No weights do better than this.
        gap: How far `value` may be above the best possible, relatively.
        capped: Whether the solver stopped short of the accuracy.
        weights: A Series of each arm's share of the measurements.
        counts: With a budget, a Series of whole numbers that sum to it.
        rounded_value: The value of the counts. At a budget near the rank it can be much higher,
            and need not be the best that whole numbers can do.
    """

    criterion: str
    rank: int
    value: float
    lower_bound: float
    gap: float
    capped: bool
    weights: pd.Series
    counts: pd.Series | None
    rounded_value: float | None

    def _findings(self) -> list[str]:
        used = self.weights if self.counts is None else self.counts
        findings = [
            f"Measure {(used > 0).sum():,} of the arms. With n measurements in the shares of the "
            f"weights, the variance of {_ESTIMATED[self.criterion]} is at most "
            f"{figure(self.value)} σ²/n.",
            f"Certificate: no design gets below {figure(self.lower_bound)}, a relative gap of "
            f"{self.gap:.1e}.",
        ]
        if self.rounded_value is not None:
            findings.append(
                f"Rounded to the counts, n = {used.sum():,}, it is at most "
                f"{figure(self.rounded_value)} σ²/n."
            )
        return findings


def _value(span: Span, counts: Indices, criterion: str, targets: ArrayLike | None) -> float:
    root = inverse_root(span.whitened[counts > 0], counts[counts > 0] / counts.sum())
    if criterion == "xy":
        return float(farthest_partners(span, root)[1].max())
    rows = span.whitened if targets is None else np.asarray(targets, float) @ span.transform
    return float(squared_norms(rows @ root).max())


def optimal_design(
    arms: ArmsLike,
    *,
    criterion: str = "g",
    targets: ArrayLike | None = None,
    accuracy: float = 1e-6,
    budget: int | None = None,
) -> OptimalDesign:
    """Shares that minimise the worst variance of a mean ("g"), difference ("xy") or target.

    Args:
        arms: The candidates.
        criterion: `g` for the arms' means, or `xy` for their differences.
        targets: Or else directions of your choice, one a row, in the arms' span.
        accuracy: The relative gap that the certificate must reach.
        budget: Round the shares to so many measurements.
    """
    table, criterion = as_arms(arms), criterion.lower()
    if criterion not in ("g", "xy") or (targets is not None and criterion != "g"):
        raise InputError(
            f"criterion must be g or xy, and is left out with targets; not {criterion!r}"
        )
    if budget is not None and checks.whole("budget", budget) < table.span.rank:
        short_of = f"a budget of {budget} cannot estimate a model of rank {table.span.rank}."
        raise InputError(" ".join([short_of, *table.model_warnings]))
    if targets is None:
        design = (g_optimal if criterion == "g" else xy_optimal)(table.span, accuracy)
    else:
        design, criterion = transductive(table.span, targets, accuracy), "targets"
    columns, rounded = [by_name(table, design.weights, "weight")], None
    if budget:
        counts = round_design(table.features, design.weights, budget)
        columns.append(by_name(table, counts, "count"))
        rounded = _value(table.span, counts, criterion, targets) if design.value else 0.0
    short = ("The solver stopped short of the accuracy asked for.",) * design.capped
    return OptimalDesign(
        model=repr(table),
        reading=table.reading,
        warnings=table.model_warnings + short,
        table=heaviest_first(*columns),
        criterion=criterion,
        rank=design.rank,
        value=design.value,
        lower_bound=design.lower_bound,
        gap=design.gap,
        capped=design.capped,
        weights=columns[0],
        counts=columns[1] if budget else None,
        rounded_value=rounded,
    )
