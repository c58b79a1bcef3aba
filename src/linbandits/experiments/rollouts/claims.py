import numpy as np

from linbandits.reporting.estimates import Tables, mean_interval, quoted, slope
from linbandits.reporting.verdicts import OURS, THEORY, Finding, claim, decided, growth, select

FIGURE = "planning_samples.png"
_TABULAR = "The same samples, spread over all pairs without features"


@claim(
    THEORY,
    "Section 6, sample complexity",
    "The samples that the guarantee needs do not grow with the number of states.",
    "On one budget, the loss's interval is below the proof's error of one evaluation, "
    "ε(1 + 3√(2d)), for every number of states.",
    FIGURE,
    control=_TABULAR,
)
def samples(runs: Tables, control: bool) -> Finding:
    most = select(runs["budgets"].query("rollouts == rollouts.max()"), features=not control)
    losses = {states: mean_interval(loss) for states, loss in most.groupby("states").loss}
    each = "; ".join(f"{quoted(loss, 2)} with {states:,} states" for states, loss in losses.items())
    return Finding(
        f"The loss over ε is {each}.",
        max(loss[2] for loss in losses.values()) < most.accuracy.max(),
    )


@claim(
    OURS,
    "The loss ignores the states",
    "At a fixed budget, the loss itself hardly grows with the number of states.",
    "At the largest m, its log-log slope against the states is below 0.25, by a bootstrap "
    "interval.",
    FIGURE,
    control=_TABULAR,
)
def floor(runs: Tables, control: bool) -> Finding:
    most = select(runs["budgets"].query("rollouts == rollouts.max()"), features=not control)
    rise, losses = growth(most, "states", "loss"), most.pivot_table("loss", "run", "states")
    draws = np.random.default_rng(0).integers(len(losses), size=(1000, len(losses)))
    slopes = [slope(losses.columns, losses.to_numpy()[draw].mean(axis=0)) for draw in draws]
    low, high = np.quantile(slopes, [0.025, 0.975])
    return Finding(f"Slope {quoted((rise, low, high), 2)}.", decided(high < 0.25, low > 0.25))


@claim(
    THEORY,
    "Section 6, any generative model",
    "Sampling rewards and next states is enough to plan.",
    "On FrozenLake, at the largest m, the loss's interval is below half the first policy's loss.",
    FIGURE,
    control="Rollouts of one step",
)
def simulator(runs: Tables, control: bool) -> Finding:
    most = select(runs["lake"].query("rollouts == rollouts.max()"), myopic=control)
    loss, first = mean_interval(most.loss), most.first_loss.max()
    return Finding(f"The loss goes from {first:.3f} to {quoted(loss, 2)}.", loss[2] < first / 2)
