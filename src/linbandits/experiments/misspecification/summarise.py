import numpy as np
import pandas as pd

from linbandits.reporting.estimates import (
    Tables,
    curves,
    formula,
    pulls_interval,
    rate_interval,
    stack,
)

_ROLES = {"heuristic": ": paper preset", "safe": ": safe preset", "featureless": ""}


def adversarial_cases(runs: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (
            *key,
            len(cell),
            cell.wrong.sum(),
            cell.capped.sum(),
            *rate_interval(cell.wrong),
            *pulls_interval(cell),
        )
        for key, cell in runs.groupby(["instance", "preset"], sort=False)
    ]
    columns = (
        "instance preset runs wrong capped error_rate error_low error_high pulls pulls_low "
        "pulls_high"
    )
    return pd.DataFrame(rows, columns=columns.split())


def summarise(runs: Tables) -> Tables:
    sweeps, times = runs["sweeps"], runs["times"]
    sweeps = sweeps.assign(name=sweeps.algorithm + sweeps.stopping.map(_ROLES))
    worst, delta = sweeps[sweeps.panel == "worst"], sweeps.delta[0]
    parts = [
        curves(worst, "errors", worst.name, "epsilon", "wrong", interval=rate_interval),
        formula("errors", f"δ = {delta:g}", worst.epsilon, delta),
    ]
    for panel, rows in sweeps.groupby("panel"):
        bound = times[times.panel == panel]
        parts.append(curves(rows, panel, rows.name, "epsilon", "samples"))
        parts.append(formula(panel, "T*_ε log(1/δ)", bound.epsilon, -np.log(delta) * bound.time))
    tight = runs["tight"].assign(
        ratio=lambda t: t.samples / runs["tight_time"].time[0] / -np.log(t.delta)
    )
    parts.append(curves(tight, "tight", tight.algorithm, "epsilon", "ratio"))
    return {
        "misspecified_identification": stack(*parts),
        "adversarial_cases": adversarial_cases(runs["adversarial"]),
    }
