import numpy as np

from linbandits.experiments.complexities.summarise import PUBLISHED
from linbandits.reporting.estimates import Tables
from linbandits.reporting.verdicts import SLIDES, Finding, claim, select

FIGURE = "complexities.png"


@claim(
    SLIDES,
    "Ordering",
    "T* = 2 AB* ≤ 2 AB_dir/Δ² ≤ 8 AA/Δ².",
    "It is so on every instance, with each design's duality gap at most 1e-6.",
    FIGURE,
)
def ordering(runs: Tables) -> Finding:
    times = runs["designs"].pivot_table("time", "instance", "design")
    first, second = times.AB_dir / times["AB*"], times.AA / times.AB_dir
    measured = (
        f"The two steps are factors of {first.min():.1f} to {first.max():.0f}, and "
        f"{second.min():.1f} to {second.max():.1f}."
    )
    return Finding(
        measured, min(first.min(), second.min()) >= 1 - 2e-6 and runs["designs"].gap.max() <= 1e-6
    )


@claim(
    SLIDES,
    "Pure exploration as a game",
    "1/T* is the value of the game of weights against alternatives.",
    "The game, solved by cutting planes, gives the design solver's 1/T* to 1e-4.",
    "results/runs/complexities",
)
def game(runs: Tables) -> Finding:
    off = (runs["games"].eval("game * time") - 1).abs().max()
    return Finding(
        f"They differ by at most {off:.0e} on {len(runs['games'])} instances.", off <= 1e-4
    )


@claim(
    SLIDES,
    "Convexified game",
    "Playing over pairs of an answer and an arm leaves the value 1/T*.",
    "The two games' values agree to 1e-4.",
    "results/runs/complexities",
)
def convexified(runs: Tables) -> Finding:
    off = (runs["games"].eval("convexified / game") - 1).abs().max()
    return Finding(f"They differ by at most {off:.0e}.", off <= 1e-4)


@claim(
    SLIDES,
    "Saddle Frank-Wolfe",
    "The full paper's heuristic converges to each optimal design.",
    "After the most steps it is within 1% of the certified value, for each design and instance.",
    FIGURE,
)
def saddle(runs: Tables) -> Finding:
    last = runs["designs"].query("steps == steps.max()")
    return Finding(
        f"At most {last.excess.max():.2%} above, after {last.steps.max():,} steps.",
        last.excess.max() <= 0.01,
    )


@claim(
    SLIDES,
    "Table of optimal weights",
    "The full paper's Table 2 gives three designs and their complexities.",
    "At angle 0.1 the weights agree to 0.001 and the complexities to 1%. Corrected: the weights "
    "only.",
    "optimal_weights.csv",
)
def weights(runs: Tables) -> Finding:
    rows = select(runs["designs"], angle=0.1).drop_duplicates("design")
    theirs = np.array([PUBLISHED[design] for design in rows.design])
    off = np.abs(np.stack(rows.weights) - theirs[:, :3]).max()
    times = "; ".join(
        f"{ours:,.1f} against {printed:g}"
        for ours, printed in zip(rows.time, theirs[:, 3], strict=True)
    )
    same = np.allclose(rows.time, theirs[:, 3], rtol=0.01)
    return Finding(
        f"Weights differ by at most {off:.0e}. Complexities: {times}.",
        off <= 1e-3 and same,
        off <= 1e-3,
    )
