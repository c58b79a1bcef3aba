import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.charts import canvas, lines

_X, _Y = "log₁₀(1/δ)", "pulls / (T* log(1/δ))"


def asymptotic_optimality(table: pd.DataFrame) -> Figure:
    figure, (a, b, c, d) = canvas("As δ falls, the games approach the lower bound", 4, 2, 2.9)
    lines(a, table, "best", "The best of three arms", _X, _Y, "x", 3)
    lines(b, table, "sphere", "The best of 20 random arms in d = 12", _X, _Y, "x", 3)
    lines(c, table, "stated", "Three arms, with the proved threshold", _X, _Y, "xy", 2)
    lines(d, table, "questions", "Three arms, and other questions", _X, _Y, "x", 2)
    return figure


def lingape_limit(table: pd.DataFrame) -> Figure:
    figure, (a, b) = canvas(
        "Where LinGame wins: one good arm among K unrelated ones (ours)", 2, 2, 3
    )
    lines(a, table, "deltas", "K = 20", _X, _Y, "x", 2)
    lines(b, table, "arms", f"δ = {table.delta.max():g}", "arms K", _Y, "x", 2)
    return figure
