"""A campaign in one picture: its progress, its leaders, and each factor's effect."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from linbandits.checks import Indices, Matrix, Vector
from linbandits.reporting.charts import PALETTE, canvas

_LEADERS, _FACTORS, _LEVELS, _SAMPLE = 8, 9, 12, 1500
Averager = Callable[[Indices, Matrix], Matrix]


def _short(label: object, most: int = 24) -> str:
    text = " ".join(str(label).split())
    return text if len(text) <= most else text[: most - 1] + "…"


def _ranked(axes: Axes, labels: list[object], intervals: Matrix) -> None:
    places = np.arange(len(labels))
    axes.hlines(places, intervals[1], intervals[2], color=PALETTE[0])
    axes.plot(intervals[0], places, "o", color=PALETTE[0])
    axes.set_yticks(places, list(map(_short, labels)))
    axes.set_ylim(len(labels) - 0.5, -0.5)


def _progress(axes: Axes, rewards: Vector, sign: int) -> None:
    order = np.arange(1, len(rewards) + 1)
    axes.plot(order, rewards, ".", color="0.55", rasterized=len(rewards) > 5000)
    axes.step(order, sign * np.maximum.accumulate(sign * rewards), where="post", color=PALETTE[1])
    axes.set(title="Measurements, and the best so far", xlabel="row of the log", ylabel="outcome")
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))


def _shares(axes: Axes, trials: Vector, shares: Vector) -> None:
    axes.plot(trials, shares, "o", color="0.55")
    axes.set(title="Each measured arm", xlabel="trials", ylabel="share of successes")
    axes.set_xlim(0, 1.05 * trials.max(initial=1))
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))


def _effects(
    factors: pd.DataFrame, averager: Averager
) -> list[tuple[str, bool, list[object], Matrix]]:
    """For each factor, the average over the candidates at each level. The strongest come first."""
    items = np.random.default_rng(0).permutation(len(factors))[:_SAMPLE]
    groups = {}
    for name, column in factors.iloc[items].items():
        numeric = column.dtype != "category"
        if numeric and column.nunique() > _LEVELS:
            bins = pd.qcut(column, _LEVELS, duplicates="drop")
            column = column.groupby(bins, observed=True).transform("mean")
        codes, levels = pd.factorize(column, sort=True)
        if 1 < len(levels) < max(len(items), 3) + numeric:
            members = codes == np.arange(len(levels))[:, None]
            groups[name] = numeric, list(levels), members / members.sum(axis=1, keepdims=True)
    if not groups:
        return []
    shares = [share for *_, share in groups.values()]
    found = np.split(averager(items, np.vstack(shares)), np.cumsum(list(map(len, shares)))[:-1], 1)
    effects = [
        (name, *group[:2], f) for (name, group), f in zip(groups.items(), found, strict=True)
    ]
    return sorted(effects, key=lambda effect: -np.ptp(effect[3][0]))[:_FACTORS]


def campaign_figure(
    title: str, outcomes: Vector, sign: int, table: pd.DataFrame, factors: pd.DataFrame | None,
    averager: Averager,
) -> Figure:  # fmt: skip
    """`outcomes` has one for each row of the log, or else two rows: trials, and shares of 1s."""
    leaders = table.dropna(subset="estimate").head(_LEADERS)
    effects = [] if factors is None or leaders.empty else _effects(factors, averager)
    rows = -(-len(effects) // 3)
    figure, _ = canvas(title, 0)
    figure.set_figheight(2.9 + 2.2 * rows)
    top, *rest = figure.subfigures(
        1 + bool(rows), squeeze=False, height_ratios=[2.6, 2.2 * rows][: 1 + bool(rows)]
    )[:, 0]
    progress, best = top.subplots(1, 2)
    if outcomes.ndim == 1:
        _progress(progress, outcomes, sign)
    else:
        _shares(progress, *outcomes)
    best.set(title="The leaders", xlabel="estimated mean, with its interval")
    if len(leaders):
        _ranked(best, list(leaders.arm), leaders[["estimate", "low", "high"]].to_numpy().T)
    for place, (name, numeric, levels, intervals) in enumerate(effects, 1):
        axes = rest[0].add_subplot(rows, min(len(effects), 3), place, title=_short(name))
        if numeric:
            axes.fill_between(levels, *intervals[1:], color=PALETTE[0], alpha=0.2, linewidth=0)
            axes.plot(levels, intervals[0], "o-", color=PALETTE[0])
        else:
            kept = np.argsort(-sign * intervals[0], kind="stable")[:_LEVELS]
            _ranked(axes, [levels[k] for k in kept], intervals[:, kept])
            axes.set_title(_short(name) + f" (best {_LEVELS})" * (len(levels) > _LEVELS))
    if rest:
        rest[0].suptitle("Each factor's effect: the estimated mean over the candidates at a level")
    return figure
