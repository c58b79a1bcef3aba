import pandas as pd

from linbandits.reporting.estimates import Tables, quoted, rate_interval
from linbandits.reporting.verdicts import SLIDES, Finding, claim, decided, select

FIGURE = "error_rates.png"
_CRITERION = "In no cell does the error rate's exact interval lie above δ."


def _within_delta(
    runs: Tables, stopping: str, tables: tuple[str, ...] = ("runs", "ties")
) -> Finding:
    rows = pd.concat(select(runs[table], stopping=stopping) for table in tables)
    cells = rows.groupby(["instance", "delta"]).wrong
    rates = [(name, delta, rate_interval(wrong), len(wrong)) for (name, delta), wrong in cells]
    name, delta, worst, size = max(rates, key=lambda cell: cell[2][0] / cell[1])
    measured = f"The worst: {quoted(worst, 2)} at δ = {delta:g}, on {name}, in {size:,} runs."
    within = all(rate[1] <= delta for _, delta, rate, _ in rates)
    return Finding(measured, decided(within and not rows.capped.any(), not within))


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
    _CRITERION,
    FIGURE,
)
def sketch(runs: Tables) -> Finding:
    return _within_delta(runs, "naive")


@claim(
    SLIDES,
    "Heuristic threshold",
    "The figures' unproved threshold errs at most δ of the time.",
    _CRITERION + " Corrected: only where |θ| is at most 1.",
    FIGURE,
)
def heuristic(runs: Tables) -> Finding:
    small = _within_delta(runs, "heuristic")
    every = _within_delta(runs, "heuristic", ("runs", "ties", "offsets"))
    return Finding(
        f"{every.measured} With a small θ: {small.measured.lower()}", every.holds, small.holds
    )


@claim(
    SLIDES,
    "Proved threshold",
    "The full paper's threshold is δ-correct.",
    _CRITERION,
    FIGURE,
    "log(1/δ)",
)
def proved(runs: Tables, control: bool) -> Finding:
    return _within_delta(runs, "naive" if control else "proved")
