import numpy as np
import pandas as pd

from linbandits.checks import InputError
from linbandits.experiments.real_tables.settings import METHODS
from linbandits.reporting.estimates import Tables, curves, rate_interval, stack

_OURS = METHODS["learned"][0]
_FLOOR = 0.05  # added to each gap, so that a ratio of two tiny ones does not count


def _ratios(rows: pd.DataFrame) -> pd.DataFrame:
    """Our gap over each method's: the geometric mean over tables and marks, bootstrapped by run."""
    marks = rows[rows.samples.isin(rows.budget[0] // np.array([4, 2, 1]))]
    rng, logs = np.random.default_rng(0), {}
    for method, cell in marks.groupby("method", sort=False):
        gaps = cell.pivot_table("gap", "run", ["table", "samples"]).to_numpy()
        draws = [gaps, *(gaps[rng.integers(len(gaps), size=len(gaps))] for _ in range(2000))]
        logs[method] = np.array([np.log(draw.mean(axis=0) + _FLOOR).mean() for draw in draws])
    found = []
    for method in (name for name in logs if name != _OURS and _OURS in logs):
        ratio, *draws = np.exp(logs[_OURS] - logs[method])
        runs = rows[rows.method == method].run.nunique()
        found.append((method, runs, ratio, *np.quantile(draws, [0.025, 0.975])))
    return pd.DataFrame(found, columns=["against", "runs", "ratio", "low", "high"])


def _stops(rows: pd.DataFrame) -> pd.DataFrame:
    found = []
    for table, cell in rows[rows.method == _OURS].groupby("table", sort=False):
        stops = cell[cell.stops]
        rate = rate_interval(stops.wrong) if len(stops) else [np.nan] * 3
        found.append(
            (
                table,
                cell.run.nunique(),
                len(stops),
                stops.samples.median(),
                stops.wrong.sum(),
                *rate,
            )
        )
    columns = "table runs stopped median_stop wrong wrong_rate low high"
    return pd.DataFrame(found, columns=columns.split())


def summarise(runs: Tables) -> Tables:
    if "runs" not in runs:
        raise InputError("the config names no real_tables.tables: see workflow/real_tables.yaml")
    rows = runs["runs"]
    within = rows[rows.samples <= rows.budget]
    parts = [
        curves(cell, table, cell.method, "samples", "gap").assign(credit=cell.credit.iloc[0])
        for table, cell in within.groupby("table", sort=False)
    ]
    return {
        "real_tables": stack(*parts), "real_tables_ratios": _ratios(within),
        "real_tables_stops": _stops(rows),
    }  # fmt: skip
