import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.charts import canvas, logarithmic, rule_colour


def leaderboard(table: pd.DataFrame) -> Figure:
    overall = table[table.instance == table.instance[0]].sort_values("estimate")
    cells = table.drop(overall.index).set_index(["instance", "algorithm"])
    instances, places = cells.index.unique("instance"), range(len(overall))
    title = f"Pulls over T* log(1/δ) ({table.stopping[0]} stopping rule, δ = {table.delta[0]:g})"
    figure, _ = canvas(title, 0)
    figure.set_figheight(2.9 + 0.19 * len(instances))
    top, grid = figure.subplots(2, sharex=True, height_ratios=[8, len(instances)])
    for place, row in enumerate(overall.itertuples()):
        high = row.estimate if row.capped else row.high
        top.plot(
            place,
            row.estimate,
            "^" if row.capped else "o",
            color=rule_colour(row.algorithm),
            markersize=5,
        )
        top.vlines(place, row.low, high, color="black", zorder=3)
        text = "" if row.declined else f"{'≥' * bool(row.capped)}{row.estimate:.1f}"
        top.annotate(text, (place, high), (0, 4), textcoords="offset points", ha="center", size=7)
    top.set_ylabel("geometric\nmean")
    logarithmic(top, "y")
    top.set_ylim(top=top.get_ylim()[1] * 1.4)
    ratios = cells.estimate.unstack().loc[instances, overall.algorithm]
    behind = np.log2(ratios.div(ratios.min(axis=1), axis=0))
    grid.imshow(behind, cmap="Reds", vmin=0, vmax=4, aspect="auto")
    for row, column in np.ndindex(ratios.shape):
        cell = cells.loc[instances[row], overall.algorithm.iloc[column]]
        text = (
            "–"
            if cell.declined
            else f"{'≥' * bool(cell.capped)}{cell.estimate:.{int(cell.estimate < 9.95)}f}"
        )
        grid.text(
            column,
            row,
            text,
            ha="center",
            va="center",
            size=6.5,
            color="white" if behind.iloc[row, column] > 2.5 else "black",
        )
    grid.set_xticks(places, overall.algorithm, rotation=40, ha="right", rotation_mode="anchor")
    grid.set_yticks(range(len(instances)), instances)
    grid.set_xlabel("Darker is farther behind the row's best. ≥ marks capped runs.")
    grid.grid(False)
    return figure
