import pandas as pd

from linbandits.reporting.estimates import Tables
from linbandits.reporting.verdicts import (
    THEORY,
    Finding,
    claim,
    growth,
    select,
    untestable,
)

FIGURE, PROOF = "planning_error.png", "planning_proof.png"


@claim(
    THEORY,
    "Theorem 6.1",
    "With the stated k, m and n, the loss is at most Cε√d/(1 - γ)².",
    "No more than a share α of runs exceed the explicit bound of docs/errata.md. (k, m and n are "
    "rounded up.)",
    FIGURE,
)
def loss(runs: Tables) -> Finding:
    rows = pd.concat([runs["dimensions"], runs["horizons"]])
    over, chain = rows.loss > rows.bound, select(rows, family="chain").eval("bound / loss")
    measured = (
        f"{over.sum()} of {len(rows)} runs exceed it. It is {chain.min():.1f} to {chain.max():.1f} "
        "times the chain's loss."
    )
    return Finding(measured, over.mean() <= rows.alpha.max())


@claim(
    THEORY,
    "Section 7, growth of the loss",
    "The √d and the 1/(1 - γ)² are real for this algorithm.",
    "On the adversarial chain the log-log slopes are 0.4 to 0.6 in d, and 1.8 to 2.2 in 1/(1 - γ).",
    FIGURE,
)
def tightness(runs: Tables) -> Finding:
    horizons = runs["horizons"].eval("horizon = 1 / (1 - gamma)")
    size = growth(select(runs["dimensions"], family="chain"), "dimension", "loss")
    horizon = growth(select(horizons, family="chain"), "horizon", "loss")
    benign = select(pd.concat([runs["dimensions"], horizons]), family="benign").loss.max()
    measured = f"Slopes {size:.2f} and {horizon:.2f}. No benign run loses over {benign:.1f}ε."
    return Finding(measured, 0.4 <= size <= 0.6 and 1.8 <= horizon <= 2.2)


conjecture = untestable(
    THEORY,
    "Section 7, conjecture",
    "No algorithm improves on 1/(1 - γ)².",
    "An experiment tries one algorithm, and the conjecture is about all.",
    "",
)


@claim(
    THEORY,
    "Lemma 6.2",
    "Q* - Q^π is at most the propagated evaluation errors, entry by entry.",
    "It is so at every iterate and pair, to 1e-6 ε.",
    "results/runs/planning",
)
def propagation(runs: Tables) -> Finding:
    rows = runs["proof"]
    measured = (
        f"Over {len(rows)} iterates, the left side's norm reaches "
        f"{(rows.shortfall / rows.ceiling).max():.0%} of the right's."
    )
    return Finding(measured, rows.excess.max() <= 1e-6)


@claim(
    THEORY,
    "Lemma 6.3",
    "A greedy policy loses at most 2|Q - Q*|/(1 - γ).",
    "It is so at every iterate.",
    PROOF,
)
def greedy(runs: Tables) -> Finding:
    share = runs["proof"].eval("loss / greedy_bound").max()
    return Finding(f"The loss reaches {share:.0%} of the bound.", share <= 1)


@claim(
    THEORY,
    "Proof of Theorem 6.1",
    "Lemma 6.2 gives |Q* - Q^π| ≤ (2δ + γ^k)/(1 - γ).",
    "It is so at every iterate. (The theorem stands by another argument: see docs/errata.md.)",
    PROOF,
)
def proof_step(runs: Tables) -> Finding:
    rows = runs["proof"]
    share = (rows.shortfall / rows.step).max()
    return Finding(
        f"The left side reaches {share:.2f} times the right, at γ = {rows.gamma[0]:g}.", share <= 1
    )
