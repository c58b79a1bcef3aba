from linbandits.experiments.linucb.summarise import theorem_bound
from linbandits.reporting.estimates import Tables
from linbandits.reporting.verdicts import THEORY, Finding, claim, select, untestable

FIGURE = "linucb.png"


@claim(
    THEORY,
    "Theorem E.1",
    "The modified LinUCB has regret O(d√n log n + nε√(d log n)).",
    "On random contexts with noise, every run is within the bound with constant 1.",
    FIGURE,
)
def modified_regret(runs: Tables) -> Finding:
    rows = select(runs["contexts"], modified=True)
    share = rows.regret / theorem_bound(rows)
    measured = (
        f"Regret reaches {share.max():.0%} of the bound. These contexts do not exercise its ε√d."
    )
    return Finding(measured, share.max() <= 1)


@claim(
    THEORY,
    "Appendix E, counter-example",
    "LinUCB loses at least n/2 for large n; the modification does not.",
    "At the largest nε², LinUCB loses that much and the modification under n/100. Corrected: n/4.",
    FIGURE,
)
def counter_example(runs: Tables) -> Finding:
    last = runs["trap"].query("length == length.max()")
    printed, short = (
        last[~last.modified & rows].share.min() for rows in (last.scale == 1, last.scale < 1)
    )
    modified = last[last.modified].share.max()
    measured = (
        f"LinUCB loses {printed:.3f}n ({short:.3f}n with the arm cut to length 1), the "
        f"modification {modified:.3f}n."
    )
    return Finding(
        measured, printed >= 0.5 and modified < 0.01, printed >= 0.2499 and modified < 0.01
    )


open_question = untestable(
    THEORY,
    "Remark E.2",
    "No algorithm was known to match Theorem E.1 without knowing ε.",
    "It describes the literature of its day.",
    "",
)
