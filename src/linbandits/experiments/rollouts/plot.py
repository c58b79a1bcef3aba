import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.charts import canvas, lines


def planning_samples(table: pd.DataFrame) -> Figure:
    figure, (left, right) = canvas("What planning gets for its samples", 2, height=5.2)
    x = "rollouts from each pair of the core set"
    lines(left, table, "budgets", "The benign family, d = 8", x, "loss / ε", "xy")
    lines(right, table, "lake", "FrozenLake, against value iteration", x, "loss", "x")
    return figure
