import pandas as pd
from matplotlib.figure import Figure

from linbandits.reporting.box_plots import box_plots


def identification_hard(table: pd.DataFrame) -> Figure:
    return box_plots(table, "Finding the best of three arms (paper preset)", "published mean")


def identification_sphere(table: pd.DataFrame) -> Figure:
    title = "Finding the best of random unit arms (paper preset)"
    return box_plots(table, title, "published mean, on other arms: compare the order only")


def identification_own(table: pd.DataFrame) -> Figure:
    return box_plots(table, "Finding the best arm of your own instances")
