from linbandits.reporting.estimates import Tables, pulls_interval, quoted, rate_interval
from linbandits.reporting.verdicts import OURS, Finding, Untestable, claim, select

FIGURE = "misspecified_identification.png"


@claim(
    OURS,
    "The paper preset can be misled",
    "An error of ε, or an offset, can make it confidently wrong.",
    "On some adversarial case its error rate's exact interval lies above δ.",
    "adversarial_cases.csv",
)
def misled(runs: Tables) -> Finding:
    rows = select(runs["adversarial"], preset="paper")
    rates = {name: rate_interval(wrong) for name, wrong in rows.groupby("instance").wrong}
    failed = {name: rate for name, rate in rates.items() if rate[1] > rows.delta.max()}
    each = "; ".join(f"{quoted(rate, 2)} on {name}" for name, rate in failed.items())
    return Finding(f"Error rates: {each}." if failed else "No case misleads it.", bool(failed))


@claim(
    OURS,
    "The safe preset is δ-correct",
    "It errs at most δ of the time, for any means within ε of the span.",
    "On every adversarial case, with capped runs counted as errors, the exact interval is below δ.",
    "adversarial_cases.csv",
)
def correct(runs: Tables) -> Finding:
    rows = select(runs["adversarial"], preset="safe")
    cells = (rows.wrong | rows.capped).groupby(rows.instance)
    worst, delta = max(rate_interval(failed) for _, failed in cells), rows.delta.max()
    if not worst[0] and worst[2] >= delta:
        raise Untestable("This config has too few runs to show a rate below δ.")
    measured = (
        f"The worst of {len(cells)} cases, with {cells.size().min():,} runs each: "
        f"{quoted(worst, 2)} at δ = {delta:g}."
    )
    return Finding(measured, worst[2] < delta)


@claim(
    OURS,
    "The price of a proof",
    "At ε = 0 the safe preset costs little more than the paper preset.",
    "At most 1.5 times LinGame's pulls at angle 0.1, and 2.5 times on a sphere with d = 12.",
    "results/runs/misspecification",
)
def price(runs: Tables) -> Finding:
    narrow, sphere = runs["price"].pivot_table("samples", "instance", "preset").eval("safe / paper")
    return Finding(
        f"{narrow:.2f} and {sphere:.2f} times.",
        narrow <= 1.5 and sphere <= 2.5 and not runs["price"].capped.any(),
    )


@claim(
    OURS,
    "Features cost little when they fail",
    "At any ε the safe preset is never much worse than using no features.",
    "At most 1.5 times the featureless rule's pulls in every cell, with none capped.",
    FIGURE,
)
def fallback(runs: Tables) -> Finding:
    ratios = (
        runs["sweeps"].pivot_table("samples", "instance", "stopping").eval("safe / featureless")
    )
    measured = f"{ratios.min():.3f} to {ratios.max():.2f} times, over {len(ratios)} cells."
    return Finding(measured, ratios.max() <= 1.5 and not runs["sweeps"].capped.any())


@claim(
    OURS,
    "Many arms",
    "With good features, it stops after fewer pulls than there are arms.",
    "On 10,000 unit arms in d = 10, at tolerance 0.3, every run does so.",
    "results/runs/misspecification",
)
def many(runs: Tables) -> Finding:
    rows = runs["many"]
    fewer = (rows.samples < rows.counts.map(len)) & ~rows.capped
    return Finding(
        f"{quoted(pulls_interval(rows))} pulls; {rows.wrong.sum()} of {len(rows)} runs wrong.",
        fewer.all(),
    )
