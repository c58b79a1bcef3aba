"""Box plots of stopping times."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from linbandits.reporting.charts import canvas, logarithmic, rule_colour

_MEAN = {"marker": "o", "color": "black", "markersize": 2.8}
_PUBLISHED = {
    "marker": "D",
    "markerfacecolor": "white",
    "markeredgecolor": "crimson",
    "markersize": 4,
    "linestyle": "",
}


def _panel(axes: Axes, rows: pd.DataFrame, what: str) -> None:
    labels = []
    for place, row in enumerate(rows.itertuples()):
        notes = [
            f"{number} {word}"
            for number, word in ((row.capped, "capped"), (row.wrong, "wrong"))
            if number
        ]
        labels.append(
            row.series
            + (" (declines)" if row.declined else f" ({', '.join(notes)})" if notes else "")
        )
        if row.declined:
            continue
        quartiles = {
            "whislo": row.q05,
            "q1": row.q25,
            "med": row.median,
            "q3": row.q75,
            "whishi": row.q95,
        }
        axes.bxp(
            [quartiles], [place], widths=0.65, orientation="horizontal", showfliers=False,
            patch_artist=True, boxprops={"facecolor": rule_colour(row.series), "alpha": 0.6},
            medianprops={"color": "black"},
        )  # fmt: skip
        axes.plot([row.low, row.estimate if row.capped else row.high], [place] * 2, color="black")
        axes.plot(getattr(row, "published", float("nan")), place, **_PUBLISHED)  # type: ignore[arg-type]
        axes.plot(row.estimate, place, **_MEAN)  # type: ignore[arg-type]
    axes.set_yticks(range(len(rows)), labels)
    axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel=what, title=rows.panel.iloc[0])
    axes.yaxis.grid(False)
    if rows.runs.any() and rows.estimate.min() > 0:
        logarithmic(axes, "x")
        axes.set_xlabel(f"{what} (log scale)")


def box_plots(
    table: pd.DataFrame, title: str, published: str = "", what: str = "pulls until stopping"
) -> Figure:
    panels = [rows for _, rows in table.groupby("panel", sort=False)]
    figure, all_axes = canvas(
        title, len(panels), min(len(panels), 2), 0.8 + 0.19 * max(len(panels[0]), 6)
    )
    for axes, rows in zip(all_axes, panels, strict=True):
        _panel(axes, rows, what)
    handles = [Line2D([], [], label="mean, with its 95% interval", **_MEAN)]  # type: ignore[arg-type]
    handles += [Line2D([], [], label=published, **_PUBLISHED)] if published else []  # type: ignore[arg-type]
    note = "Boxes: quartiles. Whiskers: 5% and 95%. A capped run counts at its cap."
    figure.legend(handles=handles, loc="outside lower center", ncols=2, frameon=False, title=note)
    return figure
