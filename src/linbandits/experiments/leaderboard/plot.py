import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.charts import canvas, logarithmic, rule_colour


def leaderboard(table: pd.DataFrame) -> Figure:
    overall = table[table.instance == table.instance[0]].sort_values("estimate")
    cells = table.drop(overall.index).set_index(["instance", "algorithm"])
    instances, places = cells.index.unique("instance"), range(len(overall))
    title = (
        f"Pulls over the oracle allocation's ({table.stopping[0]} stopping rule, δ = "
        f"{table.delta[0]:g})"
    )
    figure, _ = canvas(title, 0)
    figure.set_figheight(4.6 + 0.28 * len(instances))
    top, grid = figure.subplots(2, sharex=True, height_ratios=[8, len(instances)])
    for place, row in enumerate(overall.itertuples()):
        high = row.estimate if row.capped else row.high
        top.plot(
            place,
            row.estimate,
            "^" if row.capped else "o",
            color=rule_colour(row.algorithm),
            markersize=9,
        )
        top.vlines(place, row.low, high, color="black", zorder=3)
        text = "" if row.declined else f"{'≥' * bool(row.capped)}{row.estimate:.2f}"
        top.annotate(text, (place, high), (0, 7), textcoords="offset points", ha="center", size=10)
    top.axhline(1, color="0.3", linestyle="--", linewidth=1)
    top.set_ylabel("geometric mean,\nwith its 95% interval")
    logarithmic(top, "y")
    top.set_ylim(top=top.get_ylim()[1] * 1.4)
    ratios = cells.estimate.unstack().loc[instances, overall.algorithm]
    grid.imshow(np.log2(ratios), cmap="RdBu_r", vmin=-4.5, vmax=4.5, aspect="auto")
    for row, column in np.ndindex(ratios.shape):
        cell = cells.loc[instances[row], overall.algorithm.iloc[column]]
        text = (
            "declines"
            if cell.declined
            else f"{'≥' * bool(cell.capped)}{cell.estimate:.{1 + (cell.estimate < 9.9)}f}"
        )
        grid.text(
            column,
            row,
            text,
            ha="center",
            va="center",
            size=9,
            color="white" if cell.estimate > 6 else "black",
        )
    grid.set_xticks(places, overall.algorithm, rotation=40, ha="right", rotation_mode="anchor")
    grid.set_yticks(range(len(instances)), instances)
    grid.set_xlabel("Lower is better. ≥ marks capped runs. The CSV has each cell's interval.")
    grid.grid(False)
    return figure
