"""Comparing algorithms on a user's instance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from linbandits import checks
from linbandits.api.inputs import ArmsLike, as_arms, by_name, distance_from_span
from linbandits.api.results import Result, figure
from linbandits.identification.options import Options
from linbandits.identification.setup import Algorithm, Setup
from linbandits.identification.trial import trials
from linbandits.reporting.boxes import boxes
from linbandits.reporting.estimates import quoted, rate_interval
from linbandits.seeds import Seeds

MOST_RUNS = 1_000_000


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Simulation(Result):
    """The single numbers are the first algorithm's, and `algorithms` has them for each."""

    runs: int
    mean_samples: float | None  # None if a run was capped
    wrong: int
    capped: int
    mean_pulls: pd.Series
    algorithms: dict[str, dict[str, Any]]
    trials: pd.DataFrame  # one row for each run

    def _findings(self) -> list[str]:
        return [f"{self.runs:,} runs of each algorithm. Brackets hold 95% intervals."]

    def _shown(self) -> pd.DataFrame:
        table = self.table
        pulls = map(quoted, table[["mean_samples", "low", "high"]].to_numpy())
        errors = (
            quoted(rate, 2) for rate in table[["error_rate", "error_low", "error_high"]].to_numpy()
        )
        shown = {
            "measurements": list(pulls),
            "wrong": table.wrong,
            "error rate": list(errors),
            "capped": table.capped,
        }
        return table[["algorithm", "stopping"]].assign(**shown)

    def plot(self, path: str | Path | None = None) -> Any:
        """Box plots of the stopping times, as a Matplotlib figure. A path also saves them."""
        from linbandits.reporting.box_plots import box_plots
        from linbandits.reporting.charts import save

        drawn = box_plots(
            boxes(self.trials.assign(declined=""), f"{self.runs:,} runs each"),
            "Measurements until stopping",
        )
        if path:
            save(drawn, path)
        return drawn


def _table(runs: pd.DataFrame) -> pd.DataFrame:
    table = boxes(runs.assign(declined=""), "").rename(
        columns={"series": "algorithm", "estimate": "mean_samples"}
    )
    rates = [rate_interval(wrong) for _, wrong in runs.groupby("algorithm", sort=False).wrong]
    table[["error_rate", "error_low", "error_high"]] = rates
    return table.drop(columns=["panel", "declined"])


def simulate(
    arms: ArmsLike,
    *,
    theta: ArrayLike | None = None,
    means: ArrayLike | str | None = None,
    sigma: float = 1.0,
    delta: float = 0.05,
    epsilon: float = 0.0,
    tolerance: float = 0.0,
    minimize: bool = False,
    algorithm: Algorithm | Sequence[Algorithm] | None = None,
    preset: str = "safe",
    stopping: str | None = None,
    question: str = "best-arm",
    level: float = 0.0,
    norm_bound: float | None = None,
    batch: int = 1,
    runs: int = 100,
    seed: int = 0,
    max_samples: int = 1_000_000,
    progress: Callable[[], object] | None = None,
) -> Simulation:
    """Run algorithms on the same Gaussian noise. `progress` is called after each run."""
    table = as_arms(arms, means)
    options = Options(
        sigma, delta, epsilon, tolerance, preset, stopping, question, level, norm_bound
    )
    truth, warnings = table.true_means(theta) * options.sign(minimize), table.warnings
    seeds = Seeds(
        checks.whole("seed", seed, 0, 2**128),
        "simulate",
        range(checks.whole("runs", runs, most=MOST_RUNS)),
    )
    limits = checks.whole("max_samples", max_samples), checks.whole("batch", batch)
    several = isinstance(algorithm, Sequence) and not isinstance(algorithm, str)
    listed: Any = (algorithm or [None]) if several else [algorithm]
    rows = []
    algorithms: dict[str, dict[str, Any]] = {}
    for setup in [Setup(table.features, options, one) for one in listed]:
        label, total, mine = setup.traits.label, np.zeros(len(truth)), []
        label += f" ({len(algorithms) + 1})" if label in algorithms else ""
        for run, trial in enumerate(
            trials(setup, truth, (rng for _, rng in seeds.each()), *limits)
        ):
            mine.append((label, setup.stopping, run, *trial[:3]))
            total += trial.counts
            if progress:
                progress()
        samples, capped, wrong = (sum(column) for column in list(zip(*mine, strict=True))[3:])
        algorithms[label] = {
            "runs": runs, "mean_samples": None if capped else samples / runs, "wrong": wrong,
            "capped": capped, "mean_pulls": by_name(table, total / runs, "pulls"),
        }  # fmt: skip
        rows += mine
    frame = pd.DataFrame(
        rows, columns=["algorithm", "stopping", "run", "samples", "capped", "wrong"]
    )
    if distance := distance_from_span(table, truth, epsilon):
        warnings += (
            f"The means are {figure(distance)} from the features' span, which is more than "
            "epsilon, so no guarantee holds.",
        )
    if frame.capped.any():
        warnings += (
            f"{frame.capped.sum():,} runs were capped at {max_samples:,} measurements, so their "
            "means are lower bounds. If arms are tied or nearly so, set a tolerance.",
        )
    summary = _table(frame)
    if preset == "paper" and (summary.error_low > delta).any():
        warnings += (
            "More runs were wrong than delta allows. The paper preset has no guarantee, and its "
            "ridge is misled by rewards that are far from 0 or by short features.",
        )
    first = next(iter(algorithms.values()))
    return Simulation(
        model=repr(table),
        warnings=warnings,
        table=summary,
        algorithms=algorithms,
        trials=frame,
        **first,
    )
