import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from linbandits.reporting.charts import canvas, lines


def estimation(table: pd.DataFrame) -> Figure:
    figure, (a, b, c, d) = canvas("What a few queries can estimate (random unit features)", 4)
    lines(a, table, "cores", "Size of a near-optimal design", "dimension d", "arms", "xy")
    lines(b, table, "supervised", "Least squares on 20d random rows", "√d", "error / ε")
    lines(c, table, "bounded", "The blow-up of q queries, d = 8", "queries q", "λ_q")
    lines(d, table, "exact", "With λ_q exact, d = 3", "queries q", "worst error / ε")
    d.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure
