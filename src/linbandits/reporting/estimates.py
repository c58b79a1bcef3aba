"""Estimates with 95% intervals, as the tidy rows that figures plot.

A row has a `panel`, a `series`, a `kind` (measured, control, exact or theory), `x`, `estimate`,
`low`, `high`, `runs` and `capped`.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import betaincinv, stdtrit

Tables = dict[str, pd.DataFrame]
Interval = tuple[float, float, float]
COLUMNS = ["panel", "series", "kind", "x", "estimate", "low", "high", "runs", "capped"]


def mean_interval(values: Any, level: float = 0.95) -> Interval:
    """Student's interval. A single value is an exact calculation, and has no width."""
    mean, size = float(np.mean(values)), len(values)
    error = (
        np.std(values, ddof=1) / np.sqrt(size) * stdtrit(size - 1, (1 + level) / 2)
        if size > 1
        else 0
    )
    return mean, mean - error, mean + error


def rate_interval(events: Any) -> Interval:
    """Clopper and Pearson's exact binomial interval."""
    hits, size = int(np.sum(events)), len(events)
    low = betaincinv(hits, size - hits + 1, 0.025) if hits else 0.0
    return hits / size, low, betaincinv(hits + 1, size - hits, 0.975) if hits < size else 1.0


def pulls_interval(runs: pd.DataFrame, column: str = "samples") -> Interval:
    """With a capped run the mean is only a lower bound, so the interval has no top."""
    mean, low, high = mean_interval(runs[column])
    return mean, low, np.inf if runs.capped.any() else high


def quoted(interval: Interval, digits: int = 3) -> str:
    mean, low, high = (f"{x:,.0f}" if 1e3 <= abs(x) < 1e9 else f"{x:.{digits}g}" for x in interval)
    return f"at least {mean} (capped)" if np.isinf(interval[2]) else f"{mean} [{low}, {high}]"


def curves(
    runs: pd.DataFrame, panel: str, series: str | pd.Series, x: str, y: str,
    kind: str = "measured", interval: Callable[[Any], Interval] = mean_interval,
) -> pd.DataFrame:  # fmt: skip
    """One point for each series and x. `series` is one name, or a name for each row."""
    rows = []
    for (name, at), cell in runs.assign(series=series).groupby(["series", x], sort=False):
        capped = int(cell.capped.sum()) if "capped" in cell else 0
        censored = capped and interval is mean_interval
        point = pulls_interval(cell, y) if censored else interval(cell[y])
        rows.append((panel, name, kind, float(at), *point, len(cell), capped))
    return pd.DataFrame(rows, columns=COLUMNS)


def formula(panel: str, series: str, x: ArrayLike, y: ArrayLike) -> pd.DataFrame:
    x, y = np.broadcast_arrays(np.asarray(x, dtype=float), np.asarray(y, dtype=float))
    values = panel, series, "theory", x, y, np.nan, np.nan, 0, 0
    return pd.DataFrame(dict(zip(COLUMNS, values, strict=True))).drop_duplicates("x")


def stack(*parts: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([part for part in parts if len(part)], ignore_index=True)


def ratio_interval(above: Any, below: Any) -> Interval:
    """The ratio of the means of paired runs, by the delta method."""
    first, second = np.asarray(above, float), np.asarray(below, float)
    logs = np.log(first.mean() / second.mean()) + first / first.mean() - second / second.mean()
    ratio, low, high = np.exp(mean_interval(logs))
    return ratio, low, high


def slope(x: ArrayLike, y: ArrayLike) -> float:
    """The least-squares slope on log-log axes."""
    return float(np.polyfit(np.log(x), np.log(np.maximum(y, 1e-300)), 1)[0])
