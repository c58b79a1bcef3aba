from typing import Any

import numpy as np
import pandas as pd

from linbandits.reporting.estimates import Tables, mean_interval, stack

OVERALL = "geometric mean of the suite"


def _ratio(rows: pd.DataFrame) -> dict[str, Any]:
    """A ratio of means, geometrically averaged over instances, with a delta-method interval."""
    row = {"runs": len(rows), "capped": rows.capped.sum(), "wrong": rows.wrong.sum()}
    if (declined := rows.declined.max()) or not rows.oracle.all():
        return row | {"runs": 0, "declined": declined or "The oracle has no runs to compare with."}
    means = rows.groupby("instance")[["samples", "oracle"]].transform("mean")
    logs = (
        np.log(means.samples / means.oracle)
        + rows.samples / means.samples
        - rows.oracle / means.oracle
    )
    estimate, low, high = np.exp(mean_interval(logs.groupby(rows.run).mean()))
    low, high = 0 if rows.oracle_capped.any() else low, np.inf if row["capped"] else high
    return (
        {"estimate": estimate, "low": low, "high": high, "pulls": rows.samples.mean()}
        | row
        | {"declined": ""}
    )


def _against_oracle(runs: pd.DataFrame) -> pd.DataFrame:
    oracle = runs[runs.algorithm == "Oracle"].set_index(["instance", "run"])
    return runs.join(
        oracle[["samples", "capped"]].set_axis(["oracle", "oracle_capped"], axis=1),
        on=["instance", "run"],
    )


def summarise(runs: Tables) -> Tables:
    suite = _against_oracle(runs["suite"])
    rows = [
        {"instance": OVERALL, "algorithm": name, **_ratio(cell)}
        for name, cell in suite.groupby("algorithm")
    ]
    every = (
        stack(suite, _against_oracle(runs["own"].assign(instance=lambda t: "yours: " + t.instance)))
        if "own" in runs
        else suite
    )
    cells = every.groupby(["instance", "algorithm"], sort=False)
    rows += [
        {"instance": instance, "algorithm": name, **_ratio(cell)}
        for (instance, name), cell in cells
    ]
    return {
        "leaderboard": pd.DataFrame(rows).assign(
            stopping=suite.stopping.max(), delta=suite.delta[0]
        )
    }
