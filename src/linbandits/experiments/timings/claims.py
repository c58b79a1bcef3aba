import numpy as np

from linbandits.reporting.estimates import Tables
from linbandits.reporting.verdicts import THEORY, Finding, claim, untestable


@claim(
    THEORY,
    "Appendix G, designs",
    "A near-optimal design costs O(kd² log log d).",
    "It takes at most 4d log log d steps, each of cost kd.",
    "timings.csv",
)
def designs(runs: Tables) -> Finding:
    rows = runs["steps"]
    share = (rows.steps / (rows.dimension * np.log(np.log(rows.dimension)))).max()
    return Finding(f"At most {share:.2f} d log log d steps.", share <= 4)


@claim(
    THEORY,
    "Appendix G, bandits",
    "Algorithm 1 needs O(log n) designs.",
    "It has at most log₂ n phases.",
    "timings.csv",
)
def phases(runs: Tables) -> Finding:
    share = runs["steps"].eval("phases / doublings").max()
    return Finding(f"At most {share:.2f} log₂ n phases.", share <= 1)


planning = untestable(
    THEORY,
    "Appendix G, planning",
    "Planning costs time linear in the rollouts and in the states.",
    "Seconds differ between runs, so they decide no verdict. The table gives the measured "
    "exponents.",
    "timings.csv",
)
