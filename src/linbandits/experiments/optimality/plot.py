import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.charts import canvas, lines


def asymptotic_optimality(table: pd.DataFrame) -> Figure:
    figure, (a, b, c, d) = canvas(
        "As δ falls, the games approach the lower bound (three arms)", 4, height=4.9
    )
    x, y = "log10(1/δ)", "pulls / (T* log(1/δ))"
    lines(a, table, "best", "The best arm, paper preset", x, y, "x", 2)
    lines(b, table, "shares", "Shares against the optimal weights", x, "total variation", "x", 2)
    lines(c, table, "stated", "Proved threshold, bounded alternatives", x, y, "xy")
    lines(d, table, "questions", "Other questions, paper preset", x, y, "x")
    return figure
