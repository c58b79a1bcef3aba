from linbandits.experiments.common.estimates import Tables, mean_interval, quoted
from linbandits.experiments.common.verdicts import THEORY, Finding, claim, growth

FIGURE = "planning_samples.png"


@claim(
    THEORY, "Section 6, sample complexity", "The samples needed do not grow with the number of states.",
    "At the largest m, the log-log slopes against the states are below 0.1 for samples and 0.25 "
    "for the loss, which is under a tenth of the smallest m's.", FIGURE,
)  # fmt: skip
def states(runs: Tables) -> Finding:
    most, least = (runs["budgets"].query(f"rollouts == rollouts.{end}()") for end in ("max", "min"))
    samples, loss = growth(most, "states", "samples"), growth(most, "states", "loss")
    measured = (
        f"Slopes {samples:.2f} and {loss:.2f}. The loss over ε falls from "
        f"{quoted(mean_interval(least.loss))} to {quoted(mean_interval(most.loss))}."
    )
    return Finding(
        measured, samples < 0.1 and loss < 0.25 and most.loss.mean() < least.loss.mean() / 10
    )


@claim(
    THEORY, "Section 6, any generative model", "Sampling rewards and next states is enough to plan.",
    "On FrozenLake, at the largest m, the loss's interval is below half the first policy's loss.", FIGURE,
)  # fmt: skip
def simulator(runs: Tables) -> Finding:
    most = runs["lake"].query("rollouts == rollouts.max()")
    loss, first = mean_interval(most.loss), most.first_loss.max()
    return Finding(f"The loss falls from {first:.3f} to {quoted(loss, 2)}.", loss[2] < first / 2)
