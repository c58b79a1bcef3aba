"""Are the features good enough? Section 4 of Lattimore et al. (2020), on known means."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from linbandits.api.inputs import ArmsLike, as_arms
from linbandits.api.results import Result, figure
from linbandits.checks import InputError
from linbandits.design.kiefer_wolfowitz import g_optimal
from linbandits.design.least_squares import least_squares, uniform_fit


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Audit(Result):
    """How well features fit known means.

    Attributes:
        rank: The dimension of the features' span.
        epsilon: The least ε such that every mean is within ε of a linear model.
        amplification: The most that errors of ±1 on a G-optimal design can move an estimate.
        guaranteed_gap: Least squares on that design picks an arm this close to the best, without
            noise. It is twice the worst error, at most 2ε(1 + amplification).
        range: The best mean less the worst.
        empty: Whether the guarantee is no better than that range.
        pick: The arm that a fit to the whole table ranks first.
        pick_rank: Its true rank.
        pick_gap: How far it is from the best.
    """

    rank: int
    epsilon: float
    amplification: float
    guaranteed_gap: float
    range: float
    empty: bool
    pick: Hashable
    pick_rank: int
    pick_gap: float

    def _findings(self) -> list[str]:
        share = (
            f", {figure(100 * self.epsilon / self.range)}% of the means' range"
            if self.range
            else ""
        )
        findings = [
            f"The best uniform error is ε = {figure(self.epsilon)}{share}.",
            f"Least squares on a G-optimal design can amplify it {self.amplification:.3g} times, "
            f"so without noise it picks an arm within {figure(self.guaranteed_gap)} of the best.",
            f"A fit to the whole table picks arm {self.pick}, whose true rank is "
            f"{self.pick_rank:,} of {len(self.table):,}. "
            f"It is {figure(self.pick_gap)} from the best.",
        ]
        empty = f"This guarantee is empty: any arm is within {figure(self.range)} of the best."
        return [*findings[:2], *[empty] * self.empty, findings[2]]


def audit(arms: ArmsLike, *, means: ArrayLike | str | None = None, minimize: bool = False) -> Audit:
    """How far known means are from the features' span, and what that can cost.

    Args:
        arms: The candidates.
        means: The true means, or the name of their column.
        minimize: Lower means are better.
    """
    table, sign = as_arms(arms, means), -1 if minimize else 1
    if table.means is None:
        raise InputError("an audit needs the true means")
    span, values = table.span, sign * table.means
    epsilon = uniform_fit(span, values)[0]
    estimator = least_squares(span, g_optimal(span, 1e-4).weights)
    gap, spread = 2 * epsilon * estimator.worst_errors().max(), float(np.ptp(values))
    fitted = span.project(values)
    order = np.argsort(-np.round(fitted / (np.abs(fitted).max() or 1), 12), kind="stable")
    ranks = 1 + len(values) - np.searchsorted(np.sort(values), values, side="right")
    columns = {
        "arm": list(table.names),
        "mean": table.means,
        "fitted": sign * fitted,
        "true_rank": ranks,
    }
    return Audit(
        model=repr(table), reading=table.reading,
        warnings=table.model_warnings + table.constant_warnings(),
        table=pd.DataFrame(columns).iloc[order].reset_index(drop=True), rank=span.rank,
        epsilon=epsilon, amplification=float(estimator.amplification().max()),
        guaranteed_gap=float(gap), range=spread, empty=bool(gap >= spread > 0),
        pick=table.names[order[0]], pick_rank=int(ranks[order[0]]),
        pick_gap=float(values.max() - values[order[0]]),
    )  # fmt: skip
