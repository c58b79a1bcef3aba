import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.charts import canvas, lines


def regret_vs_n(table: pd.DataFrame) -> Figure:
    figure, (left, right) = canvas("Phased elimination: √n regret, then ε√d a round", 2, height=3.5)
    lines(left, table, "curves", "An adversarial instance", "rounds n", "regret / n", "xy", 2)
    lines(right, table, "slopes", "The floor", "√d", "regret of a round / ε")
    return figure


def regret_algorithms(table: pd.DataFrame) -> Figure:
    figure, panels = canvas("Regret algorithms on 30 random unit arms in d = 5", 2)
    for axes, panel in zip(panels, table.panel.unique(), strict=True):
        lines(
            axes, table, panel, f"Errors of random sign, {panel}", "rounds n", "regret", columns=2
        )
    return figure
