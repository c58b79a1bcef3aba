import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.charts import canvas, lines


def linucb(table: pd.DataFrame) -> Figure:
    figure, (left, right) = canvas("LinUCB can be misled, and two remedies", 2)
    trap, contexts = table.groupby("panel", sort=False).epsilon.first()
    lines(
        left,
        table,
        "trap",
        f"Appendix E's trap, ε = {trap:g} (adversarial)",
        "nε²",
        "regret / n",
        "x",
        2,
    )
    lines(
        right,
        table,
        "contexts",
        f"Random contexts, ε = {contexts:g}",
        "rounds n",
        "regret",
        "xy",
        2,
    )
    return figure
