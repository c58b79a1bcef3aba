import numpy as np

from linbandits.reporting.estimates import Tables, curves, formula, stack


def summarise(runs: Tables) -> Tables:
    parts, rows = [], runs["curves"].eval("each = regret / rounds")
    for epsilon, cell in rows.groupby("epsilon"):
        parts.append(curves(cell, "curves", f"ε = {epsilon:g}", "rounds", "each"))
        if epsilon:
            parts.append(
                formula(
                    "curves", f"ε = {epsilon:g}: its floor", cell.rounds, epsilon * cell.predicted
                )
            )
    slopes = runs["slopes"].assign(root=lambda table: np.sqrt(table.dimension))
    for case, name, kind in (
        ("adversarial", "Algorithm 1: adversarial errors", "measured"),
        ("random", "Algorithm 1: random errors", "control"),
        ("known", "Known ε (Remark D.1): adversarial errors", "measured"),
    ):
        parts.append(curves(slopes[slopes.case == case], "slopes", name, "root", "slope", kind))
    parts.append(formula("slopes", "Closed form, ¾(1 + 0.7√d)", slopes.root, slopes.predicted))
    contests = (
        curves(cell, f"ε = {epsilon:g}", cell.algorithm, "rounds", "regret")
        for epsilon, cell in runs["contest"].groupby("epsilon")
    )
    return {"regret_vs_n": stack(*parts), "regret_algorithms": stack(*contests)}
