import numpy as np
import pandas as pd

from linbandits.reporting.estimates import Tables, curves, formula, stack


def theorem_bound(rows: pd.DataFrame) -> pd.Series:
    n, d = rows.rounds, rows.dimension
    return d * np.sqrt(n) * np.log(n) + n * rows.epsilon * np.sqrt(d * np.log(n))


def _names(rows: pd.DataFrame) -> pd.Series:
    rule = rows.modified.map({False: "LinUCB", True: "modified LinUCB"}).where(
        rows.epsilon > 0, "either"
    )
    return rows.epsilon.map("ε = {:g}: ".format) + rule


def summarise(runs: Tables) -> Tables:
    trap, contexts = runs["trap"].query("scale == 1"), runs["contexts"]
    parts = []
    for modified, kind in ((False, "measured"), (True, "control")):
        rows = trap[trap.modified == modified]
        parts.append(curves(rows, "trap", _names(rows), "length", "share", kind))
    parts.append(formula("trap", "As printed, n/2", trap.length, 0.5))
    for (epsilon, modified), rows in contexts.groupby(["epsilon", "modified"]):
        kind = "control" if modified and epsilon else "measured"
        parts.append(curves(rows, "contexts", _names(rows), "rounds", "regret", kind))
        if modified:
            name = f"ε = {epsilon:g}: Theorem E.1"
            parts.append(formula("contexts", name, rows.rounds, theorem_bound(rows)))
    return {"linucb": stack(*parts)}
