import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.charts import canvas, lines


def linucb(table: pd.DataFrame) -> Figure:
    figure, (left, right) = canvas("LinUCB can be misled, unless it is told ε", 2, height=5.6)
    lines(left, table, "trap", "Appendix E's trap (adversarial)", "nε²", "regret / n", "x")
    lines(right, table, "contexts", "Random contexts with noise", "rounds", "regret", "xy")
    return figure
