import numpy as np

from linbandits.reporting.estimates import Tables, curves, formula, stack


def summarise(runs: Tables) -> Tables:
    parts, rows = [], runs["curves"]
    for epsilon, cell in rows.groupby("epsilon"):
        name, line = f"ε = {epsilon:g}", epsilon * cell.predicted * cell.rounds
        shown = line > cell.regret.groupby(cell.rounds).transform("mean") / 30
        parts.append(curves(cell, "curves", name, "rounds", "regret"))
        parts.append(formula("curves", f"{name}: linear term", cell.rounds[shown], line[shown]))
    root = np.sqrt(rows.dimension * rows.rounds * np.log(rows.arms * rows.rounds))
    parts.append(formula("curves", "√(dn log nk), slope ½", rows.rounds, root))
    slopes = runs["slopes"].assign(root=lambda table: np.sqrt(table.dimension))
    for case, name, kind in (
        ("adversarial", "Algorithm 1: adversarial errors", "measured"),
        ("random", "Algorithm 1: random errors (control)", "control"),
        ("known", "Known ε (Remark D.1): adversarial errors", "measured"),
    ):
        parts.append(curves(slopes[slopes.case == case], "slopes", name, "root", "slope", kind))
    parts.append(formula("slopes", "Closed form, ¾(1 + 0.7√d)", slopes.root, slopes.predicted))
    return {"regret_vs_n": stack(*parts)}
