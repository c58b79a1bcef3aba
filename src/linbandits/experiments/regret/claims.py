import numpy as np

from linbandits.reporting.estimates import Tables
from linbandits.reporting.verdicts import (
    THEORY,
    Finding,
    Untestable,
    claim,
    growth,
    select,
)

FIGURE = "regret_vs_n.png"


@claim(
    THEORY,
    "Proposition 5.1",
    "Regret is at most C[√(dn log nk) + εn√d log n].",
    "The mean regret never needs C above 28, which the proof's sums give, and the final slope is "
    "within 5% of the instance's closed form, of order ε√d.",
    FIGURE,
)
def bound(runs: Tables) -> Finding:
    means = runs["curves"].groupby(["epsilon", "rounds"], as_index=False).mean()
    n, d = means.rounds, means.dimension
    share = means.regret / (
        np.sqrt(d * n * np.log(n * means.arms)) + means.epsilon * n * np.sqrt(d) * np.log(n)
    )
    slopes = select(runs["slopes"], case="adversarial")
    off = (slopes.slope / slopes.predicted - 1).abs().max()
    measured = (
        f"C = {share.max():.1f} suffices. The final slope is within {off:.1%} of the closed form. "
        f"Where regret is linear, the bound with C = 1 is {1 / share.iloc[-1]:.0f} times too high: "
        "this instance does not show the log n."
    )
    return Finding(measured, share.max() <= 28 and off <= 0.05)


@claim(
    THEORY,
    "Algorithm 1",
    "Phased elimination has √n regret when the model is exact.",
    "At ε = 0 the log-log slope past n = 1e8 is 0.45 to 0.55. Corrected: step 7 goes to step 2. "
    "As printed it goes to step 1, which forgets all that was learnt, so that is never run.",
    FIGURE,
)
def algorithm(runs: Tables) -> Finding:
    late = growth(select(runs["curves"], epsilon=0).query("rounds >= 1e8"), "rounds", "regret")
    return Finding(f"Slope {late:.3f}.", False, 0.45 <= late <= 0.55)


@claim(
    THEORY,
    "Remark 5.2",
    "When the active arms stop spanning, one can work in their span.",
    "Runs that end in a smaller span have a design with g at most twice its rank.",
    FIGURE,
)
def smaller_span(runs: Tables) -> Finding:
    smaller = runs["slopes"].query("0 < rank < dimension")
    if smaller.empty:
        raise Untestable("No run of this config ends in a smaller span.")
    worst = (smaller.g / smaller["rank"]).max()
    return Finding(f"{len(smaller)} runs do, with g/rank at most {worst:.2f}.", worst <= 2)


@claim(
    THEORY,
    "Remark D.1",
    "With ε known, a wider test keeps the best arm with high probability.",
    "It is kept in every run. (The printed δ is read as α.)",
    FIGURE,
)
def known_error(runs: Tables) -> Finding:
    known, plain = (select(runs["slopes"], case=case) for case in ("known", "adversarial"))
    measured = (
        f"Kept in {known.kept_best.sum()} of {len(known)} runs, against {plain.kept_best.sum()} "
        f"for Algorithm 1. Yet the final slope is {known.slope.mean() / plain.slope.mean():.1f} "
        "times Algorithm 1's, since elimination stops at a width of 4ε√d."
    )
    return Finding(measured, known.kept_best.all())
