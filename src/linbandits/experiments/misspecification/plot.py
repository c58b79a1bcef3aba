import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.charts import canvas, lines


def misspecified_identification(table: pd.DataFrame) -> Figure:
    figure, (a, b, c, d) = canvas("Identification with features that are wrong by ε", 4, height=4.4)
    lines(
        a,
        table,
        "errors",
        "Angle π/6, adversarial errors",
        "ε",
        "share of wrong answers",
        columns=2,
    )
    lines(b, table, "worst", "Angle π/6, adversarial errors", "ε", "pulls", "y", 2)
    lines(c, table, "exact", "Angle π/6, ε allowed for but absent", "ε", "pulls", "y", 2)
    lines(d, table, "narrow", "The same at angle 0.1, in batches", "ε", "pulls", "y", 2)
    return figure
