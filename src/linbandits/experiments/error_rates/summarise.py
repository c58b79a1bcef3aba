from linbandits.reporting.estimates import Tables, curves, formula, rate_interval, stack

NAMES = {
    "naive": "log(1/δ)",
    "heuristic": "Heuristic, log((1 + log t)/δ)",
    "proved": "The paper's proved threshold",
    "safe": "Safe preset",
}


def summarise(runs: Tables) -> Tables:
    parts, rows, fixed = [], runs["runs"], runs["concentration"]
    for instance, cell in rows.groupby("instance", sort=False):
        parts.append(
            curves(
                cell, instance, cell.stopping.map(NAMES), "delta", "wrong", interval=rate_interval
            )
        )
        parts.append(formula(instance, "δ", cell.delta, cell.delta))
    first = rows[rows.instance == rows.instance[0]]
    parts.append(curves(first, "pulls", first.stopping.map(NAMES), "delta", "samples"))
    for name in ("naive", "proved"):
        parts.append(
            curves(fixed, "concentration", NAMES[name], "dimension", name, interval=rate_interval)
        )
    return {
        "error_rates": stack(*parts, formula("concentration", "δ", fixed.dimension, fixed.delta))
    }
