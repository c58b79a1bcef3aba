from linbandits.reporting.estimates import Tables, curves, formula, stack

_FAMILIES = {
    "chain": "Adversarial chain",
    "fixed": "Adversarial, converging",
    "benign": "Benign (control)",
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
        parts.append(formula(panel, "Theorem 6.1, with explicit constants", chain[x], chain.bound))
    chain, cycle = (runs["proof"].query(f"family == '{family}'") for family in ("chain", "cycle"))
    cycle = cycle.eval("lemma = loss / greedy_bound").eval("proof = shortfall / step")
    proof = stack(
        curves(chain, "chain", "Loss of the greedy policy", "iteration", "loss"),
        formula("chain", "Closed form of its limit", chain.iteration, chain.predicted),
        curves(cycle, "cycle", "Lemma 6.3", "iteration", "lemma"),
        curves(cycle, "cycle", "The proof's bound on |Q* - Q^π|", "iteration", "proof"),
        formula("cycle", "A true bound stays below 1", cycle.iteration, 1),
    )
    return {"planning_error": stack(*parts), "planning_proof": proof}
