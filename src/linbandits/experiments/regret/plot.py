import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.charts import canvas, lines


def regret_vs_n(table: pd.DataFrame) -> Figure:
    figure, (left, right) = canvas("Phased elimination: √n regret, then ε√d a round", 2, height=5.6)
    lines(left, table, "curves", "Regret on an adversarial instance", "rounds n", "regret", "xy", 2)
    lines(right, table, "slopes", "The final slope", "√d", "regret of a round / ε")
    return figure
