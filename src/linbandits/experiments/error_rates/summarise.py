from linbandits.reporting.estimates import Tables, curves, formula, rate_interval, stack

NAMES = {
    "naive": "log(1/δ)",
    "heuristic": "Heuristic",
    "proved": "Proved",
    "safe": "Safe preset",
}


def summarise(runs: Tables) -> Tables:
    parts, fixed = [], runs["concentration"]
    rows = runs["runs"]
    parts.append(curves(rows, "pulls", rows.stopping.replace(NAMES), "delta", "samples"))
    for panel, x in (("ties", "gap"), ("offsets", "shift")):
        rows = runs[panel]
        rates = curves(
            rows, panel, rows.stopping.replace(NAMES), x, "wrong", interval=rate_interval
        )
        parts += [rates, formula(panel, f"δ = {rows.delta[0]:g}", rows[x], rows.delta)]
    for name in ("naive", "proved"):
        parts.append(
            curves(fixed, "concentration", NAMES[name], "dimension", name, interval=rate_interval)
        )
    bound = formula("concentration", f"δ = {fixed.delta[0]:g}", fixed.dimension, fixed.delta)
    return {"error_rates": stack(*parts, bound)}
