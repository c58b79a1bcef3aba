import numpy as np
import pandas as pd

from linbandits.reporting.estimates import Tables, curves, formula, stack


def lemma_coherence(rows: pd.DataFrame) -> pd.Series:
    return np.sqrt(8 * np.log(rows.arms) / rows.dimension)


def certified(codes: pd.DataFrame) -> pd.DataFrame:
    """A needle of height ε(1 + 1/coherence) hides in a code, and costs (k + 1)/2 queries."""
    height = 1 + 1 / codes.coherence
    return codes.assign(
        tolerance=height / np.sqrt(codes.dimension),
        queries=(codes.arms + 1) / 2,
        corollary=np.exp((codes.dimension - 1) / (8 * height**2)) / 2,
    )


def with_bounds(needles: pd.DataFrame) -> pd.DataFrame:
    rounds, count = needles.horizon, needles.arms
    waiting = np.minimum(rounds, (count - 1) / 2)
    return needles.assign(
        theorem=waiting * np.sqrt((needles.dimension - 1) / (8 * np.log(count))),
        step=waiting * (1 + np.sqrt(needles.dimension)),
        least=(rounds - rounds * (rounds + 1) / (2 * count)) * (1 + np.sqrt(needles.dimension)),
    )


def summarise(runs: Tables) -> Tables:
    stacks = runs["haystacks"].assign(share=lambda t: t.queries / t.arms)
    random = runs["random"].assign(share=lambda t: t.coherence / lemma_coherence(t))
    codes = certified(runs["codes"]).assign(share=lambda t: t.coherence / lemma_coherence(t))
    needles, sizes = with_bounds(runs["needles"]), stacks.arms
    bch = codes[codes.code == "Dual BCH"]
    best = codes.sort_values("share").drop_duplicates(["code", "dimension"])
    table = stack(
        curves(stacks, "search", "Random search", "arms", "share"),
        formula("search", "Lemma 2.2 as printed, (k + 1)/2", sizes, (sizes + 1) / (2 * sizes)),
        formula("search", "Corrected, less 1/k", sizes, (sizes + 1) / (2 * sizes) - 1 / sizes**2),
        curves(
            random, "coherence", f"Random unit vectors, k = {random.arms[0]}", "dimension", "share"
        ),
        curves(best, "coherence", best.code + " code (exact)", "dimension", "share", "exact"),
        formula("coherence", "Lemma 3.1", random.dimension, 1),
        curves(
            bch, "codes", "Dual BCH codes, d = 128 (certified)", "tolerance", "queries", "exact"
        ),
        formula("codes", "Corollary 3.3", bch.tolerance, bch.corollary),
        curves(needles, "regret", "Algorithm 1", "horizon", "elimination"),
        curves(needles, "regret", "Search without noise", "horizon", "search"),
        formula(
            "regret", "Search without noise: the least possible", needles.horizon, needles.least
        ),
        formula("regret", "Theorem F.1", needles.horizon, needles.theorem),
    )
    return {"lower_bounds": table}
