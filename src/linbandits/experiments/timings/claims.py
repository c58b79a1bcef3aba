import numpy as np

from linbandits.reporting.estimates import Tables
from linbandits.reporting.verdicts import THEORY, Finding, claim, untestable


@claim(
    THEORY,
    "Appendix G, designs",
    "A near-optimal design costs O(kd² log log d).",
    "It takes at most 4d log log d steps, each of cost kd.",
    "timings.csv",
    control="√d for d",
)
def designs(runs: Tables, control: bool) -> Finding:
    rows = runs["steps"]
    share = (
        rows.steps / (rows.dimension ** (0.5 if control else 1) * np.log(np.log(rows.dimension)))
    ).max()
    return Finding(f"The constant is at most {share:.2f}.", share <= 4)


@claim(
    THEORY,
    "Appendix G, bandits",
    "Algorithm 1 needs O(log n) designs.",
    "It has at most log₂ n phases.",
    "timings.csv",
    control="Phases that grow by a fifth",
)
def phases(runs: Tables, control: bool) -> Finding:
    share = runs["steps"].eval(f"{'slow_' * control}phases / doublings").max()
    return Finding(f"At most {share:.2f} log₂ n phases.", share <= 1)


planning = untestable(
    THEORY,
    "Appendix G, planning",
    "Planning costs time linear in the rollouts and in the states.",
    "Seconds differ between runs, so they decide no verdict. The table gives the measured "
    "exponents.",
    "timings.csv",
)
