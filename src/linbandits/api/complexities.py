"""About how many measurements a question will take, and where they should go."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from linbandits.api.inputs import ArmsLike, as_arms, by_name, distance_from_span
from linbandits.api.results import Result, figure, heaviest_first
from linbandits.design.misspecified import misspecified_design
from linbandits.identification.options import Options
from linbandits.identification.problem import Problem
from linbandits.identification.thresholds import direct_level, threshold_of


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Complexity(Result):
    characteristic_time: float
    lower_bound: float
    asymptotic_samples: float
    likely_samples: float
    weights: pd.Series

    def _findings(self) -> list[str]:
        return [
            f"The characteristic time is T* = {figure(self.characteristic_time)}. As δ falls, the "
            "best algorithms need T* log(1/δ) measurements, which is "
            f"{figure(self.asymptotic_samples)} here.",
            f"Expect roughly {figure(self.likely_samples)} with the safe preset. A simulation "
            "gives a better figure.",
        ]


def complexity(
    arms: ArmsLike,
    *,
    theta: ArrayLike | None = None,
    means: ArrayLike | str | None = None,
    sigma: float = 1.0,
    delta: float = 0.05,
    epsilon: float = 0.0,
    tolerance: float = 0.0,
    minimize: bool = False,
    accuracy: float = 1e-6,
) -> Complexity:
    """T*_ε for the best arm, and its optimal weights, if these are the true means."""
    table, options = as_arms(arms, means), Options(sigma, delta, epsilon, tolerance)
    truth, warnings = table.true_means(theta) * options.sign(minimize), table.model_warnings
    if distance := distance_from_span(table, truth, epsilon):
        fitted = table.span.project(truth)
        truth = fitted + np.clip(truth - fitted, -epsilon, epsilon)
        warnings += (
            f"The means are {figure(distance)} from the features' span, which is more than "
            "epsilon. This is the time for their least-squares fit, whose best arm may be another.",
        )
    problem = Problem(table.features, options)
    scaled = truth[problem.originals] / sigma
    design = misspecified_design(problem.arms, scaled, problem.epsilon, problem.tolerance, accuracy)
    if design.gap > max(accuracy, 1e-3):
        warnings += (
            f"T* is an upper bound. The true value is at least {figure(design.lower_bound)}.",
        )
    weights = np.zeros(len(truth))
    weights[problem.originals] = design.weights
    direct = misspecified_design(problem.arms, scaled, math.inf, problem.tolerance)
    likely = np.ceil(direct.value * direct_level(problem) * direct.weights).sum()
    if design.value < 0.99 * direct.value:  # The features help.
        likely = min(likely, max(design.value * threshold_of(problem).log_odds, problem.rank))
    named = by_name(table, weights, "weight")
    return Complexity(
        model=repr(table), reading=table.reading, warnings=warnings,
        table=heaviest_first(named), weights=named,
        characteristic_time=float(design.value), lower_bound=float(design.lower_bound),
        asymptotic_samples=-math.log(delta) * design.value, likely_samples=float(f"{likely:.2g}"),
    )  # fmt: skip
