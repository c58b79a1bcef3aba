import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.charts import canvas, lines


def planning_error(table: pd.DataFrame) -> Figure:
    figure, (a, b, c) = canvas(
        "Policy iteration can lose ε√d/(1 - γ)², and CAPI does not", 3, 3, 3.5
    )
    lines(a, table, "dimensions", "Policy iteration against d", "dimension d", "loss / ε", "xy")
    lines(b, table, "horizons", "and against the horizon", "1/(1 - γ)", "", "xy")
    lines(c, table, "planners", "Each planner's worst (ours)", "1/(1 - γ)", "", "xy")
    figure.supxlabel("All but the benign family are adversarial.", size="small")
    return figure


def planning_proof(table: pd.DataFrame) -> Figure:
    figure, (left, right) = canvas("Theorem 6.1's proof, on adversarial iterates", 2, height=3)
    lines(left, table, "chain", "Each iteration spoils the optimal policy", "iteration", "loss / ε")
    lines(
        right,
        table,
        "cycle",
        "On a cycle, one step of the proof fails",
        "iteration",
        "left side / right side",
    )
    right.set_ylim(bottom=0)
    return figure
