import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.charts import canvas, lines


def query_complexity(table: pd.DataFrame) -> Figure:
    figure, (left, right) = canvas("Features that are wrong by ε cost ε√d", 2, height=5.6)
    title = "Finding a good arm among k (the needle is adversarial)"
    lines(left, table, "queries", title, "tolerance / (ε√d)", "queries", "y", columns=2)
    lines(right, table, "errors", "Least squares on a core set", "√d", "worst error / ε")
    return figure
