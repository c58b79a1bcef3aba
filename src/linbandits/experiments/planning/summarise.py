from linbandits.reporting.estimates import Tables, curves, formula, stack

_FAMILIES = {
    "chain": "Chain",
    "fixed": "Converging",
    "benign": "Benign",
}


def summarise(runs: Tables) -> Tables:
    parts = []
    for panel, x in (("dimensions", "dimension"), ("horizons", "horizon")):
        table = runs[panel].assign(horizon=lambda rows: 1 / (1 - rows.gamma))
        for family in ("chain", "benign", "fixed"):
            rows, kind = (
                table[table.family == family],
                "control" if family == "benign" else "measured",
            )
            held = (
                rows.gamma.map(", γ = {:g}".format)
                if x == "dimension"
                else rows.dimension.map(", d = {}".format)
            )
            if len(rows):
                parts.append(curves(rows, panel, _FAMILIES[family] + held, x, "loss", kind))
        chain = table[table.family == "chain"]
        parts.append(formula(panel, "Theorem 6.1", chain[x], chain.bound))
    planners = runs["planners"]
    parts += [
        curves(planners, "planners", planners.planner, "horizon", "loss"),
        formula(
            "planners",
            "CAPI's bound, 5ω/(1 - γ)",
            planners.horizon,
            planners.eval("5 * accuracy * horizon"),
        ),
    ]
    chain, cycle = (runs["proof"].query(f"family == '{family}'") for family in ("chain", "cycle"))
    cycle = cycle.eval("lemma = loss / greedy_bound").eval("proof = shortfall / step")
    proof = stack(
        curves(chain, "chain", "Policy iteration", "iteration", "loss"),
        formula("chain", "Closed form of its peak", chain.iteration, chain.predicted),
        curves(cycle, "cycle", "Lemma 6.3", "iteration", "lemma"),
        curves(cycle, "cycle", "The proof's step, on |Q* - Q^π|", "iteration", "proof"),
        formula("cycle", "A true bound stays below this", cycle.iteration, 1),
    )
    return {"planning_error": stack(*parts), "planning_proof": proof}
