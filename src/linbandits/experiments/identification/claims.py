import math

import numpy as np
import pandas as pd

from linbandits.experiments.identification import published
from linbandits.experiments.identification.summarise import at_angle
from linbandits.reporting.estimates import Tables, mean_interval, quoted
from linbandits.reporting.verdicts import (
    SLIDES,
    Finding,
    Untestable,
    claim,
    select,
    untestable,
)

_MOST_Z = 3.5
_GAMES = ["LinGame", "LinGame-C"]
_STATIC = ["Uniform", "Fixed weights", "G-static", "XY-static"]


def _z(values: np.ndarray, theirs: float) -> float:
    """The published spread is unknown, and taken to be ours."""
    error = np.std(values, ddof=1) * math.sqrt(1 / len(values) + 1 / published.RUNS)
    return abs(np.mean(values) - theirs) / max(error, 0.5)  # They are rounded to whole pulls.


def _as_published(runs: pd.DataFrame, angle: float) -> pd.DataFrame:
    if not at_angle(runs, angle):
        raise Untestable("This config uses another angle.")
    return runs


@claim(
    SLIDES,
    "Table of pulls",
    "LinGame, LinGame-C and DKM pull the three arms as tabulated.",
    f"No run is capped, and all twelve means agree to |z| < {_MOST_Z}.",
    "pull_counts.csv",
)
def table(runs: Tables) -> Finding:
    rows = select(_as_published(runs["table"], published.TABLE_ANGLE), delta=published.DELTA)
    cells, scores = {name: select(rows, algorithm=name) for name in published.PULLS}, []
    for name, cell in cells.items():
        columns = [*np.stack(cell.counts).T, cell.samples]
        scores += [
            _z(ours, theirs) for ours, theirs in zip(columns, published.PULLS[name], strict=True)
        ]
    each = "; ".join(
        f"{name} {quoted(mean_interval(cell.samples))}" for name, cell in cells.items()
    )
    capped = any(cell.capped.any() for cell in cells.values())
    return Finding(
        f"Totals: {each}. Largest |z|: {max(scores):.1f}.", max(scores) < _MOST_Z and not capped
    )


@claim(
    SLIDES,
    "Table of pulls, bold entry",
    "LinGame-C needs the fewest pulls of the three.",
    "Its saving over each of the others, on the same noise, has an interval above 0.",
    "pull_counts.csv",
)
def fewest(runs: Tables) -> Finding:
    pulls = {
        name: select(runs["table"], algorithm=name).samples.to_numpy() for name in published.PULLS
    }
    savings = {name: mean_interval(pulls[name] - pulls["LinGame-C"]) for name in ("LinGame", "DKM")}
    each = " and ".join(f"{quoted(saving)} pulls over {name}" for name, saving in savings.items())
    return Finding(f"It saves {each}.", all(low > 0 for _, low, _ in savings.values()))


@claim(
    SLIDES,
    "Figure, hard instance",
    "Eight algorithms stop as the box plots show, at three δ.",
    f"At angle π/6, every mean that has a published value agrees with it to |z| < {_MOST_Z}.",
    "identification_hard.png",
)
def hard(runs: Tables) -> Finding:
    cells = _as_published(runs["boxes"], published.BOX_ANGLE).groupby(["delta", "algorithm"])
    scores = [
        _z(cell.samples, published.BY_DELTA[key])
        for key, cell in cells
        if key in published.BY_DELTA
    ]
    if not scores:
        raise Untestable("This config has no cell with a published value.")
    return Finding(f"Largest |z| of {len(scores)} means: {max(scores):.1f}.", max(scores) < _MOST_Z)


def _means(runs: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    chosen = pd.concat(select(runs, algorithm=name) for name in names)
    return chosen.pivot_table("samples", ["instance", "delta"], "algorithm")


@claim(
    SLIDES,
    "Figure, spheres",
    "LinGapE is quickest, then the two games, then the static rules.",
    "At each d, the geometric means over draws are in that order.",
    "identification_sphere.png",
)
def spheres(runs: Tables) -> Finding:
    names, cells = ["LinGapE", *_GAMES, *_STATIC], runs["spheres"].groupby("dimension")
    means = pd.DataFrame([np.exp(np.log(_means(cell, names)).mean()) for _, cell in cells])
    ahead, behind = (
        means.LinGapE / means[_GAMES].min(axis=1),
        means[_STATIC].min(axis=1) / means[_GAMES].max(axis=1),
    )
    measured = (
        f"LinGapE needs {ahead.min():.2f} to {ahead.max():.2f} times the better game's pulls, and "
        f"the best static rule {behind.min():.2f} to {behind.max():.2f} times the worse game's."
    )
    return Finding(measured, ahead.max() < 1 < behind.min())


@claim(
    SLIDES,
    "Competitive empirical performance",
    "LinGame and LinGame-C compete with the best rival.",
    "In every cell, each needs at most twice the pulls of the best rival.",
    "identification_hard.png, sphere_draws.csv",
)
def competitive(runs: Tables) -> Finding:
    rivals = ["LinGapE", *_STATIC]
    means = pd.concat(
        _means(runs[table], [*_GAMES, *rivals]) for table in ("boxes", "table", "spheres")
    )
    ratios = means[_GAMES].div(means[rivals].min(axis=1), axis=0)
    measured = (
        f"They need {ratios.min().min():.2f} to {ratios.max().max():.2f} times the best rival's "
        f"pulls. LinGapE needs fewer than LinGame in {(means.LinGapE < means.LinGame).sum()} of "
        f"{len(means)} cells."
    )
    return Finding(measured, ratios.max().max() <= 2)


cost = untestable(
    SLIDES,
    "Small computational cost",
    "A round of either game is cheap.",
    "Seconds differ between runs, so they decide no verdict. `make bench` measures them.",
    "docs/performance.md",
)
