import numpy as np

from linbandits.reporting.estimates import Tables, curves, formula, stack


def summarise(runs: Tables) -> Tables:
    parts = []
    for dimension, cell in runs["queries"].groupby("dimension"):
        name, count = f"d = {dimension}", cell.arms.iloc[0]
        needles, controls = (cell[cell.family == family] for family in ("needle", "control"))
        cliff = 1 + 1 / np.sqrt(dimension)
        steps = [min(cell.tolerance.min(), 1), cliff, cliff + 1e-6, max(cell.tolerance.max(), 1.6)]
        parts += [
            curves(needles, "queries", f"{name}: needle", "tolerance", "queries"),
            curves(controls, "queries", f"{name}: control", "tolerance", "queries", "control"),
            formula("queries", f"{name}: k/2, then d", steps, np.repeat([count / 2, dimension], 2)),
        ]
    errors = runs["errors"].assign(root=lambda table: np.sqrt(table.dimension))
    for family, name, column, kind in (
        ("sphere", "Sphere: adversarial errors", "adversarial", "measured"),
        ("sphere", "Sphere: random errors (control)", "random", "control"),
        ("kerdock", "Kerdock: adversarial errors (exact)", "adversarial", "exact"),
        ("simplex", "Simplex: adversarial errors (control)", "adversarial", "control"),
    ):
        parts.append(curves(errors[errors.family == family], "errors", name, "root", column, kind))
    bound = formula("errors", "Proposition 4.5, 1 + √(2d)", errors.root, 1 + 2**0.5 * errors.root)
    return {"query_complexity": stack(*parts, bound)}
