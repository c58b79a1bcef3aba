import numpy as np
import pandas as pd

from linbandits.reporting.estimates import Tables, curves, formula, stack


def against_optimum(runs: Tables) -> pd.DataFrame:
    rows = runs["runs"].query("declined == ''").merge(runs["times"], on=["instance", "question"])
    shares = np.stack(rows.counts) / rows.samples.to_numpy()[:, None]
    return rows.assign(
        digits=-np.log10(rows.delta),
        ratio=rows.samples / (rows.time * -np.log(rows.delta)),
        distance=np.abs(shares - np.stack(rows.weights)).sum(axis=1) / 2,
    )


def summarise(runs: Tables) -> Tables:
    rows = against_optimum(runs)
    paper = rows.query("question == 'best-arm' and preset == 'paper'")
    stated = rows.query("preset == 'stated'")
    below, above = (rows[rows.question == question] for question in ("any-below", "which-above"))
    table = stack(
        curves(paper, "best", paper.algorithm, "digits", "ratio"),
        curves(paper, "shares", paper.algorithm, "digits", "distance"),
        curves(stated, "stated", stated.algorithm + ": as stated", "digits", "ratio"),
        curves(below, "questions", below.algorithm + ": is any mean below 0.2?", "digits", "ratio"),
        curves(
            above,
            "questions",
            above.algorithm + ": which are above 0.6?",
            "digits",
            "ratio",
            "control",
        ),
        *(
            formula(panel, "The lower bound", rows.digits, 1)
            for panel in ("best", "stated", "questions")
        ),
    )
    return {"asymptotic_optimality": table}
