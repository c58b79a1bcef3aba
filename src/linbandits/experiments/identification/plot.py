import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.box_plots import box_plots
from linbandits.reporting.charts import canvas, lines


def identification_hard(table: pd.DataFrame) -> Figure:
    return box_plots(table, "Finding the best of three arms (paper preset)", "published mean")


def identification_sphere(table: pd.DataFrame) -> Figure:
    title = "Finding the best of random unit arms (paper preset)"
    return box_plots(
        table, title, "published, on one draw", f"a draw's pulls over {table.base[0]}'s"
    )


def identification_own(table: pd.DataFrame) -> Figure:
    return box_plots(table, "Finding the best arm of your own instances")


def identification_sweeps(table: pd.DataFrame) -> Figure:
    parameters = table.groupby("panel", sort=False).parameter.first()
    figure, panels = canvas("Your sweeps", len(parameters), min(len(parameters), 2), 3.8)
    for axes, (name, parameter) in zip(panels, parameters.items(), strict=True):
        lines(axes, table, name, name, parameter, "pulls until stopping", "y", 3)
    return figure
