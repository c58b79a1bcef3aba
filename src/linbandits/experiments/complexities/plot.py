import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.charts import canvas, lines


def complexities(table: pd.DataFrame) -> Figure:
    figure, (left, right) = canvas(
        "Three complexities of best-arm identification (exact)", 2, height=3.4
    )
    lines(left, table, "times", "On three arms", "angle", "pulls / log(1/δ)", "xy")
    lines(right, table, "saddle", "Saddle Frank-Wolfe for AB*", "steps", "relative excess", "xy")
    return figure
