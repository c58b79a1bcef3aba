import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.charts import canvas, lines


def planning_samples(table: pd.DataFrame) -> Figure:
    figure, (a, b, c) = canvas("What planning gets for its samples", 3, 3, 2.9)
    x = "rollouts from each core pair"
    lines(a, table, "budgets", "The benign family, d = 8", x, "loss / ε", "xy")
    lines(b, table, "states", "The same, at the most rollouts", "states", "loss / ε", "xy")
    lines(c, table, "lake", "FrozenLake", x, "loss", "x")
    c.set_ylim(bottom=0)
    return figure
