import math

import numpy as np
import pandas as pd

from linbandits.experiments.identification import published
from linbandits.reporting.boxes import boxes
from linbandits.reporting.estimates import Tables, curves, stack


def at_angle(runs: pd.DataFrame, angle: float) -> bool:
    return math.isclose(runs.angle.iloc[0], angle, rel_tol=1e-3)


def pull_counts(runs: pd.DataFrame) -> pd.DataFrame:
    rows = []
    comparable = at_angle(runs, published.TABLE_ANGLE) and runs.delta[0] == published.DELTA
    for name, cell in runs.groupby("algorithm", sort=False):
        counts = np.stack(cell.counts)
        theirs = published.PULLS.get(name) if comparable else None
        errors = counts.std(axis=0, ddof=1) / math.sqrt(len(cell))
        ours = *counts.mean(axis=0), cell.samples.mean(), cell.samples.sem()
        rows.append(
            (
                name,
                *ours,
                *(theirs or [np.nan] * 4),
                *errors,
                len(cell),
                cell.capped.sum(),
                cell.wrong.sum(),
            )
        )
    columns = "algorithm a1 a2 a3 total total_se published_a1 published_a2 published_a3"
    columns += " published_total a1_se a2_se a3_se runs capped wrong"
    return pd.DataFrame(rows, columns=columns.split()).round(2)


def _three_arms(runs: pd.DataFrame) -> pd.DataFrame:
    marked = at_angle(runs, published.BOX_ANGLE)
    panels = []
    for delta, cell in runs.groupby("delta", sort=False):
        rows = boxes(cell, f"Angle {'π/6' if marked else f'{cell.angle.iloc[0]:g}'}, δ = {delta:g}")
        means = [
            published.BY_DELTA.get((delta, name), np.nan) if marked else np.nan
            for name in rows.series
        ]
        panels.append(rows.assign(published=means))
    return stack(*panels)


def over_lingame(runs: pd.DataFrame) -> pd.DataFrame:
    """Each draw's mean pulls, over LinGame's on that draw, or else over the first algorithm's."""
    served = runs[runs.declined == ""]
    keys = ["dimension", "draw", "algorithm"]
    means = served.groupby(keys, sort=False).agg(
        {"samples": "mean", "capped": "sum", "wrong": "sum"}
    )
    base = "LinGame" if (served.algorithm == "LinGame").any() else served.algorithm.iloc[0]
    means["samples"] /= (
        means.samples.xs(base, level="algorithm")
        .reindex(means.index.droplevel("algorithm"))
        .to_numpy()
    )
    return means.reset_index().assign(base=base, declined="", stopping="")


def _spheres(runs: pd.DataFrame) -> pd.DataFrame:
    panels = []
    for dimension, cell in over_lingame(runs).groupby("dimension"):
        rows, base = boxes(cell, f"d = {dimension}, δ = {runs.delta[0]:g}"), cell.base.iloc[0]
        known = published.BY_DIMENSION if runs.delta[0] == published.DELTA else {}
        theirs = np.array([known.get((dimension, name), np.nan) for name in (base, *rows.series)])
        panels.append(rows.assign(published=theirs[1:] / theirs[0], base=base))
    return stack(*panels)


def _as_in_the_paper(counts: pd.DataFrame) -> pd.DataFrame:
    """A column for each algorithm. The total has its 95% interval."""
    columns = {"": ["a₁", "a₂", "a₃", "Total", "Published total", "Capped runs"]}
    for row in counts.itertuples():
        total = f"{'≥ ' * bool(row.capped)}{row.total:,.0f} ± {1.96 * row.total_se:,.0f}"
        theirs = "" if np.isnan(row.published_total) else f"{row.published_total:,.0f}"
        columns[row.algorithm] = [
            *(f"{n:,.0f}" for n in (row.a1, row.a2, row.a3)),
            total,
            theirs,
            row.capped,
        ]
    return pd.DataFrame(columns)


def summarise(runs: Tables) -> Tables:
    table, counts = runs["table"], pull_counts(runs["table"])
    last = boxes(table, f"Angle {table.angle[0]:g}, δ = {table.delta[0]:g} (the table of pulls)")
    tables = {
        "identification_hard": stack(
            _three_arms(runs["boxes"]), last.assign(published=counts.published_total)
        ),
        "identification_sphere": _spheres(runs["spheres"]),
        "sphere_draws": boxes(runs["spheres"], runs["spheres"].instance),
        "pull_counts": counts,
        "pull_counts_typeset": _as_in_the_paper(counts),
    }
    if (own := runs.get("own")) is not None:
        tables["identification_own"] = boxes(own, own.instance + ", " + own.preset + " preset")
    if (sweeps := runs.get("sweeps")) is not None:
        cells = sweeps[sweeps.declined == ""].groupby(["sweep", "parameter"], sort=False)
        tables["identification_sweeps"] = stack(*(
            curves(cell, name, cell.algorithm, "value", "samples").assign(parameter=parameter)
            for (name, parameter), cell in cells
        ))  # fmt: skip
    return tables
