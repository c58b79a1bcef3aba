import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.charts import canvas, lines


def lower_bounds(table: pd.DataFrame) -> Figure:
    figure, (a, b, c, d) = canvas("Nearly orthogonal features hide a needle (adversarial)", 4, 2, 3)
    lines(a, table, "search", "Lemma 2.2: finding one arm among k", "arms k", "queries", "xy")
    lines(
        b,
        table,
        "coherence",
        "Lemma 3.1: random rows",
        "dimension d",
        "largest inner product",
        "xy",
    )
    lines(
        c,
        table,
        "codes",
        "Corollary 3.3: what any learner needs",
        "tolerance / (ε√d)",
        "queries",
        "y",
    )
    lines(d, table, "regret", "Theorem F.1: regret on a Kerdock needle", "rounds n", "regret / ε")
    return figure
