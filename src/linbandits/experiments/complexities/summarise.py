import numpy as np
import pandas as pd

from linbandits.instances.best_arm import three_arms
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


def _as_in_the_paper(designs: pd.DataFrame) -> pd.DataFrame:
    """Table 2, at the angle nearest to its own."""
    rows = designs[designs.angle == designs.angle[(designs.angle - 0.1).abs().idxmin()]]
    rows, angle = rows.drop_duplicates("design"), rows.angle.iloc[0]
    columns = {
        f"Angle {angle:g}": ["a₁", "a₂", "a₃", "Pulls at δ = 0.01", "Complexity", "Published"]
    }
    arms = three_arms(angle).arms
    for row in rows.itertuples():
        targets = (arms[0] - arms[1:]) / (1 - arms[1:, :1])
        variances = (targets @ np.linalg.inv(arms.T * row.weights @ arms) * targets).sum(axis=1)
        pulls, theirs = 2 * variances.max() * np.log(100), PUBLISHED[row.design][3]
        columns[_NAMES[row.design]] = [
            *(f"{weight:.6f}" for weight in row.weights), f"{pulls:,.0f}", f"{row.time:,.1f}",
            f"{theirs:g}" if angle == 0.1 else "",
        ]  # fmt: skip
    return pd.DataFrame(columns)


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
    weights, plain = optimal_weights(designs), runs["heuristics"].query("solver == 'plain'")
    name = "Algorithm 3, on θ = (0.9, 0.5, 0.5)"
    return {
        "complexities": stack(table, curves(plain, "saddle", name, "steps", "excess", "control")),
        "optimal_weights": weights,
        "optimal_weights_typeset": _as_in_the_paper(designs),
    }
