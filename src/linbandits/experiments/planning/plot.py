import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.charts import canvas, lines


def planning_error(table: pd.DataFrame) -> Figure:
    figure, (left, right) = canvas("Policy iteration can lose ε√d/(1 - γ)²", 2, height=5.6)
    lines(left, table, "dimensions", "Against the dimension", "dimension d", "loss / ε", "xy")
    lines(right, table, "horizons", "Against the horizon", "1/(1 - γ)", "loss / ε", "xy")
    return figure


def planning_proof(table: pd.DataFrame) -> Figure:
    figure, (left, right) = canvas("Theorem 6.1's proof, on adversarial iterates", 2, height=5.2)
    lines(left, table, "chain", "The chain, from the optimal policy", "iteration", "loss / ε")
    lines(right, table, "cycle", "Two rungs that cycle", "iteration", "left side / right side")
    return figure
