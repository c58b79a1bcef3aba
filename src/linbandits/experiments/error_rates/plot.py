import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.charts import canvas, lines


def error_rates(table: pd.DataFrame) -> Figure:
    figure, (a, b, c, d) = canvas("What each threshold risks, and costs", 4, 2, 2.8)
    wrong = "share of wrong answers"
    lines(
        a,
        table,
        "ties",
        "Two arms that nearly tie (adversarial)",
        "gap / σ",
        wrong,
        "x",
        3,
        "pulls",
    )
    lines(
        b, table, "offsets", "Means far from 0 (adversarial)", "offset / σ", wrong, "x", 2, "pulls"
    )
    lines(c, table, "pulls", "LinGame on three arms at π/6", "δ", "pulls", "xy", 3)
    title, above = "½|θ̂ - θ|² at one fixed time", "share above the threshold"
    lines(d, table, "concentration", title, "dimension d", above, "", 3, "pulls")
    return figure
