import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.charts import canvas, lines


def lower_bounds(table: pd.DataFrame) -> Figure:
    figure, (a, b, c, d) = canvas("Nearly orthogonal features hide a needle (adversarial)", 4)
    lines(a, table, "search", "Finding one arm among k", "arms k", "queries / k")
    lines(b, table, "coherence", "Largest inner product", "dimension d", "over √(8 log k / d)", "x")
    lines(c, table, "codes", "Queries that any learner needs", "tolerance / (ε√d)", "queries", "y")
    lines(d, table, "regret", "Regret on a Kerdock needle", "rounds n", "regret / ε")
    return figure
