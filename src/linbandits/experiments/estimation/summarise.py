import numpy as np

from linbandits.design.kiefer_wolfowitz import core_set_bound
from linbandits.reporting.estimates import Tables, curves, formula, stack


def summarise(runs: Tables) -> Tables:
    designs = runs["designs"].assign(root=lambda table: np.sqrt(table.dimension))
    sizes, bounded = designs.dimension, runs["bounded"]
    exact = runs["exact"].query("case == 'sphere'")
    table = stack(
        curves(designs, "cores", "Core set with g ≤ 2d, k = 16d", "dimension", "core"),
        formula("cores", "4d log log d + 16", sizes, sizes.map(core_set_bound)),
        formula("cores", "The least that spans, d", sizes, sizes),
        curves(designs, "supervised", "Worst arm", "root", "worst"),
        curves(designs, "supervised", "Root mean square", "root", "typical", "control"),
        curves(bounded, "bounded", "Upper bound, by a greedy set", "queries", "above"),
        curves(bounded, "bounded", "Lower bound, by isolated arms", "queries", "below"),
        curves(exact, "exact", "Algorithm 2, at its worst", "blow_up", "any_fit", "exact"),
        curves(exact, "exact", "Least ℓ₁ norm (ours), at its worst", "blow_up", "error", "exact"),
        formula("exact", "1 + 2λ_q", exact.blow_up, 1 + 2 * exact.blow_up),
        formula("exact", "1 + λ_q", exact.blow_up, 1 + exact.blow_up),
    )
    return {"estimation": table}
