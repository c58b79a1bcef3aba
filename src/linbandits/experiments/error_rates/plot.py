import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.charts import canvas, lines


def error_rates(table: pd.DataFrame) -> Figure:
    figure, (a, b, c, d) = canvas("What each threshold risks, and costs (LinGame)", 4, height=5)
    first, second = table.panel.unique()[:2]
    for axes, instance in ((a, first), (b, second)):
        lines(axes, table, instance, instance, "δ", "share of wrong answers", "x")
        axes.set_yscale("symlog", linthresh=1e-3)
        axes.set_yticks([0, 0.001, 0.01, 0.1], ["0", "0.001", "0.01", "0.1"])
        axes.set_ylim(-2e-4, 1)
    lines(c, table, "pulls", first, "δ", "pulls", "xy")
    lines(
        d,
        table,
        "concentration",
        "½|θ̂ - θ|² at one fixed time",
        "dimension d",
        "share above the threshold",
        like=first,
    )
    return figure
