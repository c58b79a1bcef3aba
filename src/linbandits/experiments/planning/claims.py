import pandas as pd

from linbandits.reporting.estimates import Tables
from linbandits.reporting.verdicts import (
    OURS,
    THEORY,
    Finding,
    Untestable,
    claim,
    decided,
    growth,
    select,
)

FIGURE, PROOF = "planning_error.png", "planning_proof.png"


@claim(
    THEORY,
    "Theorem 6.1",
    "With the stated k, m and n, the loss is at most Cε√d/(1 - γ)².",
    "In no cell do more than a share α of runs exceed the explicit bound of docs/errata.md. (k, m "
    "and n are rounded up.)",
    FIGURE,
    control="1/(1 - γ) for its square",
)
def loss(runs: Tables, control: bool) -> Finding:
    rows = pd.concat([runs["dimensions"], runs["horizons"]], ignore_index=True)
    rows = rows.eval("bound = bound * (1 - gamma)") if control else rows
    over, chain = rows.loss > rows.bound, select(rows, family="chain").eval("bound / loss")
    measured = (
        f"{over.sum()} of {len(rows)} runs exceed it. It is {chain.min():.1f} to {chain.max():.1f} "
        "times the chain's loss."
    )
    return Finding(
        measured,
        over.groupby([rows.family, rows.gamma, rows.dimension]).mean().max() <= rows.alpha.max(),
    )


@claim(
    THEORY,
    "Section 7, growth of the loss",
    "The √d and the 1/(1 - γ)² are real for this algorithm.",
    "On the adversarial chain the log-log slopes are 0.4 to 0.6 in d, and 1.8 to 2.2 in 1/(1 - γ).",
    FIGURE,
    control="The family on which it converges",
)
def tightness(runs: Tables, control: bool) -> Finding:
    horizons = runs["horizons"].eval("horizon = 1 / (1 - gamma)")
    size = growth(select(runs["dimensions"], family="chain"), "dimension", "loss")
    horizon = growth(select(horizons, family="fixed" if control else "chain"), "horizon", "loss")
    benign = select(pd.concat([runs["dimensions"], horizons]), family="benign").loss.max()
    measured = f"Slopes {size:.2f} and {horizon:.2f}. No benign run loses over {benign:.1f}ε."
    return Finding(measured, 0.4 <= size <= 0.6 and 1.8 <= horizon <= 2.2)


def _exponents(runs: Tables) -> dict[str, float]:
    """Of the loss in 1/(1 - γ), from γ = 0.9 on."""
    late = runs["planners"].query("gamma >= 0.9")
    if late.gamma.nunique() < 2:
        raise Untestable("This config has fewer than two values of γ from 0.9 on.")
    return {
        name: growth(rows, "horizon", "loss") for name, rows in late.groupby("planner", sort=False)
    }


@claim(
    THEORY,
    "Section 7, conjecture",
    "No algorithm improves on 1/(1 - γ)².",
    "It fails if, where policy iteration's exponent is above 1.8, CAPI's is below 1.2. (Weisz et "
    "al. "
    "proved CAPI's bound for every MDP in 2022.)",
    FIGURE,
    headline=3,
)
def conjecture(runs: Tables) -> Finding:
    exponents, last = _exponents(runs), runs["planners"].query("gamma == gamma.max()")
    iteration, capi = (
        select(last, planner=name).loss.mean() for name in ("Policy iteration", "CAPI")
    )
    each = "; ".join(f"{name} {exponent:.2f}" for name, exponent in exponents.items())
    measured = (
        f"Exponents: {each}. At γ = {last.gamma.max():g}, CAPI loses {capi:,.0f}ε against "
        f"{iteration:,.0f}ε."
    )
    return Finding(
        measured, decided(False, exponents["CAPI"] < 1.2 and exponents["Policy iteration"] > 1.8)
    )


@claim(
    OURS,
    "CAPI's bound",
    "With estimates good to ω, CAPI loses at most 5ω/(1 - γ).",
    "Every run is within it.",
    FIGURE,
    control="Policy iteration",
)
def confident(runs: Tables, control: bool) -> Finding:
    rows = select(runs["planners"], planner="Policy iteration" if control else "CAPI")
    share = rows.eval("loss / (5 * accuracy * horizon)").max()
    return Finding(f"The loss reaches {share:.0%} of the bound.", share <= 1)


@claim(
    OURS,
    "Politex on the same budget",
    "Its loss grows only like 1/(1 - γ), as it does given enough iterations.",
    "With Theorem 6.1's iterations, its exponent is below 1.2.",
    FIGURE,
    control="Policy iteration",
)
def politex(runs: Tables, control: bool) -> Finding:
    name = "Policy iteration" if control else "Politex"
    rows = select(runs["planners"], planner=name)
    measured = (
        f"Exponent {_exponents(runs)[name]:.2f}, with up to {rows.iterations.max():,} iterations."
    )
    return Finding(measured, _exponents(runs)[name] < 1.2)


@claim(
    THEORY,
    "Lemma 6.2",
    "Q* - Q^π is at most the propagated evaluation errors, entry by entry.",
    "It is so at every iterate and pair, to 1e-6 ε.",
    "results/runs/planning",
    control="The same without the evaluation errors",
)
def propagation(runs: Tables, control: bool) -> Finding:
    rows = runs["proof"]
    measured = (
        f"Over {len(rows)} iterates, the left side's norm reaches "
        f"{(rows.shortfall / rows.ceiling).max():.0%} of the right's."
    )
    excess = rows["bare_excess" if control else "excess"].max()
    return Finding(f"It is exceeded by {excess:,.0f}ε." if control else measured, excess <= 1e-6)


@claim(
    THEORY,
    "Lemma 6.3",
    "A greedy policy loses at most 2|Q - Q*|/(1 - γ).",
    "It is so at every iterate.",
    PROOF,
    control="1 for the constant 2",
)
def greedy(runs: Tables, control: bool) -> Finding:
    share = runs["proof"].eval("loss / greedy_bound").max() * (2 if control else 1)
    return Finding(f"The loss reaches {share:.0%} of the bound.", share <= 1)


@claim(
    THEORY,
    "Proof of Theorem 6.1",
    "Lemma 6.2 gives |Q* - Q^π| ≤ (2δ + γ^k)/(1 - γ).",
    "It is so at every iterate. (The theorem stands by another argument: see docs/errata.md.)",
    PROOF,
    headline=4,
)
def proof_step(runs: Tables) -> Finding:
    rows = runs["proof"]
    share = (rows.shortfall / rows.step).max()
    return Finding(
        f"The left side reaches {share:.2f} times the right, at γ = {rows.gamma[0]:g}.", share <= 1
    )
