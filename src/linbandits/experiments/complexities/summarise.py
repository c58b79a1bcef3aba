import numpy as np
import pandas as pd

from linbandits.reporting.estimates import Tables, curves, formula, stack

# Table 2 of the full paper (June 2020), at angle 0.1: each design's weights, then its complexity.
PUBLISHED = {
    "AB*": (0.047599, 0.952354, 0.000047, 0.124607),
    "AB_dir": (0.499983, 0.499983, 0.000033, 32.0469),
    "AA": (0.499983, 0.499983, 0.000033, 64.0939),
}
_NAMES = {"AB*": "T* = 2 AB*", "AB_dir": "2 AB_dir / Δ²", "AA": "8 AA / Δ²"}


def optimal_weights(designs: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for row in designs.query("angle > 0 and steps == steps.max()").itertuples():
        methods = {
            "certified": (*row.weights, row.time, row.gap),
            "saddle Frank-Wolfe": (*row.saddle_weights, row.time * (1 + row.excess), row.excess),
        }
        if row.angle == 0.1:
            methods["published"] = (*PUBLISHED[row.design], np.nan)
        rows += [(row.design, row.angle, method, *values) for method, values in methods.items()]
    return pd.DataFrame(
        rows, columns=["design", "angle", "method", "a1", "a2", "a3", "complexity", "gap"]
    )


def summarise(runs: Tables) -> Tables:
    designs = runs["designs"]
    angled = designs.query("angle > 0 and steps == steps.max()")
    shown = designs.query("design == 'AB*' and (angle != angle or angle == angle.min())")
    table = stack(
        curves(angled, "times", angled.design.map(_NAMES), "angle", "time", "exact"),
        formula(
            "times",
            "2(1 + cot(angle/2))²",
            angled.angle,
            2 * (1 + 1 / np.tan(angled.angle / 2)) ** 2,
        ),
        curves(
            shown,
            "saddle",
            shown.instance.str.replace("sphere", "sphere, d ="),
            "steps",
            "excess",
            "exact",
        ),
    )
    return {"complexities": table, "optimal_weights": optimal_weights(designs)}
