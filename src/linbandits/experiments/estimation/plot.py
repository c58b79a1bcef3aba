import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.charts import canvas, lines


def estimation(table: pd.DataFrame) -> Figure:
    figure, (a, b, c, d) = canvas("What a few queries can estimate (random unit features)", 4, 2, 3)
    lines(a, table, "cores", "Theorem 4.4: the size of a core set", "dimension d", "arms", "xy")
    lines(b, table, "supervised", "Least squares on 20d random rows", "√d", "error / ε")
    lines(c, table, "bounded", "The blow-up of q queries, d = 8", "queries q", "blow-up λ_q")
    lines(
        d,
        table,
        "exact",
        "Proposition 4.6, d = 3",
        "exact blow-up λ_q",
        "worst error / ε",
        columns=2,
    )
    for line in d.lines[:4:2]:  # Each point is a case of its own.
        line.set_linestyle("")
    return figure
