import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.charts import canvas, lines


def query_complexity(table: pd.DataFrame) -> Figure:
    figure, (a, b, c) = canvas("Features that are wrong by ε cost ε√d", 3, 3, 3.5)
    x = "tolerance / (ε√d)"
    lines(
        a, table, "queries", "A hidden needle (adversarial)", x, "queries to find a good arm", "y"
    )
    lines(b, table, "control", "Control: a random θ", x, "", "y")
    b.set_ylim(low := min(a.get_ylim()[0], b.get_ylim()[0]), high := b.get_ylim()[1])
    a.set_ylim(low, max(high, a.get_ylim()[1]))
    lines(c, table, "errors", "Least squares on a core set", "√d", "worst error / ε")
    return figure
