"""About how many measurements a question will take, and where they should go."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from linbandits import checks
from linbandits.api.inputs import (
    ArmsLike,
    as_arms,
    by_name,
    choices_of,
    distance_from_span,
    true_means,
    with_items,
)
from linbandits.api.results import Result, figure, heaviest_first
from linbandits.checks import Declined
from linbandits.design.misspecified import misspecified_design
from linbandits.identification.options import Options
from linbandits.identification.setup import Setup
from linbandits.identification.thresholds import direct_level, threshold_of
from linbandits.identification.trial import distinct_means


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Complexity(Result):
    """How long a question takes.

    Attributes:
        characteristic_time: T*: the measurements for each unit of log(1/δ), as δ falls.
        lower_bound: The true T* is certified to be at least this.
        asymptotic_samples: T* log(1/δ).
        likely_samples: Roughly what the safe preset needs.
        weights: A Series of each arm's optimal share of the measurements.
    """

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
    question: str = "best-arm",
    top: int | None = None,
    level: float = 0.0,
    items: ArmsLike | None = None,
) -> Complexity:
    """About how many measurements a question takes if these are the true means, and where they go.

    Args:
        arms: The candidates.
        theta: The true parameter, with a number for each feature.
        means: Or else the true means, or the name of their column.
        sigma: The standard deviation of one measurement.
        delta: The chance of a wrong answer that you accept.
        epsilon: How far any mean may be from the linear model. Only for the best of the arms.
        tolerance: Any arm this close to the best will do.
        minimize: Lower rewards are better.
        accuracy: The relative gap that the certificate must reach.
        question: As for `Identifier`.
        top: How many arms `top-m` names.
        level: What `which-above` and `any-below` compare with.
        items: What may be chosen, if not the arms: a table with the same columns.
    """
    table = as_arms(arms, means)
    options = Options(sigma, delta, epsilon, tolerance, question=question, level=level, top=top)
    choices, plain = choices_of(table, items), question == "best-arm" and items is None
    if epsilon and not plain:
        raise Declined("with an epsilon above 0, T* is computed only for the best of the arms")
    truth, warnings = (
        true_means(table, choices, theta) * options.sign(minimize),
        table.model_warnings,
    )
    everything = with_items(table, choices)
    checks.resolved("means", truth, sigma)
    if distance := distance_from_span(everything, truth, epsilon):
        fitted = everything.span.project(truth)
        truth = fitted + np.clip(truth - fitted, -epsilon, epsilon)
        warnings += (
            f"The means are {figure(distance)} from the features' span, which is more than "
            "epsilon. This is the time for their least-squares fit, whose best arm may be another.",
        )
    setup = Setup(table.features, options, "uniform", choices.items)
    problem, scaled = setup.problem, distinct_means(setup, truth)
    design = setup.start_question(problem).complexity(problem, scaled, accuracy)
    if design.gap > max(accuracy, 1e-3):
        warnings += (
            f"T* is an upper bound. The true value is at least {figure(design.lower_bound)}.",
        )
    weights = np.zeros(len(table.names))
    weights[problem.originals] = design.weights
    likely = max(design.value * threshold_of(problem).log_odds, problem.rank)
    if plain:
        direct = misspecified_design(problem.arms, scaled, math.inf, problem.tolerance)
        directly = np.ceil(direct.value * direct_level(problem) * direct.weights).sum()
        likely = min(likely, directly) if design.value < 0.99 * direct.value else directly
    named = by_name(table, weights, "weight")
    return Complexity(
        model=repr(table), reading=table.reading, warnings=warnings,
        table=heaviest_first(named), weights=named,
        characteristic_time=float(design.value), lower_bound=float(design.lower_bound),
        asymptotic_samples=-math.log(delta) * design.value, likely_samples=float(f"{likely:.2g}"),
    )  # fmt: skip
