from linbandits.reporting.estimates import Tables, mean_interval, quoted
from linbandits.reporting.verdicts import OURS, THEORY, Finding, claim, growth

FIGURE = "planning_samples.png"


@claim(
    THEORY,
    "Section 6, sample complexity",
    "The samples that the guarantee needs do not grow with the number of states.",
    "At the largest m, every run is within Theorem 6.1's bound, and the log-log slope of the "
    "samples against the states is below 0.1.",
    FIGURE,
)
def samples(runs: Tables) -> Finding:
    most, least = (runs["budgets"].query(f"rollouts == rollouts.{end}()") for end in ("max", "min"))
    rise, share = growth(most, "states", "samples"), (most.loss / most.bound).max()
    measured = (
        f"Slope {rise:.2f}. As m rises the loss over ε falls from "
        f"{quoted(mean_interval(least.loss))} to {quoted(mean_interval(most.loss))}, at most "
        f"{share:.1%} of the bound."
    )
    return Finding(measured, rise < 0.1 and share <= 1)


@claim(
    OURS,
    "The loss ignores the states",
    "At a fixed budget, the loss itself does not grow with the number of states.",
    "At the largest m, its log-log slope against the states is below 0.25.",
    FIGURE,
)
def floor(runs: Tables) -> Finding:
    most = runs["budgets"].query("rollouts == rollouts.max()")
    rise = growth(most, "states", "loss")
    each = "; ".join(
        f"{quoted(mean_interval(loss), 2)} with {s:,}" for s, loss in most.groupby("states").loss
    )
    return Finding(f"Slope {rise:.2f}. The loss over ε is {each}.", rise < 0.25)


@claim(
    THEORY,
    "Section 6, any generative model",
    "Sampling rewards and next states is enough to plan.",
    "On FrozenLake, at the largest m, the loss's interval is below half the first policy's loss.",
    FIGURE,
)
def simulator(runs: Tables) -> Finding:
    most = runs["lake"].query("rollouts == rollouts.max()")
    loss, first = mean_interval(most.loss), most.first_loss.max()
    return Finding(f"The loss falls from {first:.3f} to {quoted(loss, 2)}.", loss[2] < first / 2)
