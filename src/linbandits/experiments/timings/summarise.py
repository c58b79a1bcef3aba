import numpy as np
import pandas as pd

from linbandits.reporting.estimates import Tables, mean_interval, slope


def summarise(runs: Tables) -> Tables:
    rows = []
    for (work, varied, predicted), cell in runs["timings"].groupby(
        ["work", "varied", "predicted_exponent"]
    ):
        several = cell["size"].nunique() > 1
        slopes = [
            slope(run["size"], run.seconds) if several else np.nan for _, run in cell.groupby("run")
        ]
        largest = cell[cell["size"] == cell["size"].max()]
        sizes = cell["size"].min(), cell["size"].max()
        rows.append(
            (
                work,
                varied,
                *sizes,
                *mean_interval(largest.seconds),
                predicted,
                *mean_interval(slopes),
            )
        )
    columns = "work varied smallest largest seconds seconds_low seconds_high predicted_exponent"
    columns += " exponent exponent_low exponent_high"
    return {"timings": pd.DataFrame(rows, columns=columns.split()).round(3)}
