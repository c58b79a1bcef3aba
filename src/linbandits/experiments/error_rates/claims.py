import pandas as pd

from linbandits.reporting.estimates import Tables, quoted, rate_interval
from linbandits.reporting.verdicts import SLIDES, Finding, claim, select

FIGURE = "error_rates.png"
_CRITERION = "In no cell does the error rate's exact interval lie above δ, and no run is capped."


def _within_delta(rows: pd.DataFrame) -> Finding:
    cells = rows.groupby(["instance", "delta"]).wrong
    rates = [(delta, rate_interval(wrong), len(wrong)) for (_, delta), wrong in cells]
    delta, worst, size = max(rates, key=lambda cell: cell[1][0] / cell[0])
    measured = f"Nearest to δ: {quoted(worst, 2)} at δ = {delta:g}, in {size:,} runs."
    return Finding(
        measured, all(rate[1] <= delta for delta, rate, _ in rates) and not rows.capped.any()
    )


@claim(
    SLIDES,
    "Concentration result",
    "With probability 1 - δ, ½|θ̂ - θ|² in V is below log(1/δ).",
    "At one fixed time, in no dimension does the failure rate's interval lie above δ. Corrected: "
    "the full paper's threshold, which the slide abbreviates.",
    FIGURE,
)
def concentration(runs: Tables) -> Finding:
    rows = runs["concentration"]
    naive, proved = (
        max(rate_interval(c) for _, c in rows.groupby("dimension")[t]) for t in ("naive", "proved")
    )
    measured = (
        f"At δ = {rows.delta[0]:g} it fails at a rate of up to {quoted(naive, 2)}; corrected, "
        f"{quoted(proved, 2)}."
    )
    return Finding(measured, naive[1] <= rows.delta[0], proved[1] <= rows.delta[0])


@claim(
    SLIDES,
    "Stopping at log(1/δ)",
    "Stopping when the likelihood ratio passes log(1/δ) is δ-correct.",
    _CRITERION + " Corrected: the full paper's threshold.",
    FIGURE,
)
def sketch(runs: Tables) -> Finding:
    naive, proved = (
        _within_delta(select(runs["runs"], stopping=name)) for name in ("naive", "proved")
    )
    return naive._replace(holds_corrected=proved.holds)


@claim(
    SLIDES,
    "Heuristic threshold",
    "The figures' unproved threshold errs at most δ of the time.",
    _CRITERION,
    FIGURE,
)
def heuristic(runs: Tables) -> Finding:
    return _within_delta(select(runs["runs"], stopping="heuristic"))


@claim(SLIDES, "Proved threshold", "The full paper's threshold is δ-correct.", _CRITERION, FIGURE)
def proved(runs: Tables) -> Finding:
    return _within_delta(select(runs["runs"], stopping="proved"))
