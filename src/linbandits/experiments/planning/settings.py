from collections.abc import Iterator
from typing import Annotated

from pydantic import Field, model_validator

from linbandits.instances.temptation import step_cost
from linbandits.planning.registry import PLANNERS
from linbandits.runner.jobs import Instances, Job, Outputs
from linbandits.runner.schema import (
    Count,
    Dimension,
    Fraction,
    Runs,
    Section,
    Shared,
    Some,
    one_of,
)

Size = Annotated[Dimension, Field(ge=12, multiple_of=4)]


class Settings(Section):
    epsilon: Annotated[float, Field(ge=1e-6)] = 0.0005
    alpha: Fraction = 0.05  # the chance of failure that the budget allows
    dimensions: Some[Size] = [48, 64, 96, 128, 256]  # for loss against d
    gamma: Fraction = 0.8
    gammas: Some[Fraction] = [0.5, 0.7, 0.8, 0.9]  # for loss against 1/(1 - γ)
    dimension: Size = 256
    benign_dimension: Size = 16
    states: Annotated[Count, Field(ge=4, le=10**5)] = 1024  # of the benign family
    runs: Runs = 3  # of the adversarial families
    benign_runs: Runs = 3  # each on a new draw of the family
    proof_dimension: Annotated[Size, Field(le=256)] = 64  # for the steps of the proof
    proof_gamma: Fraction = 0.9
    planners: Some[Annotated[str, one_of(PLANNERS)]] = ["policy-iteration", "capi", "politex"]
    planner_gammas: Some[Annotated[Fraction, Field(le=0.999)]] = [0.5, 0.8, 0.9, 0.95, 0.98, 0.99]

    @model_validator(mode="after")
    def _rewards_stay_in_range(self) -> "Settings":
        step_cost(max(self.dimensions) // 2, self.epsilon, self.gamma)
        step_cost(self.dimension - 6, self.epsilon, max(self.gammas))
        step_cost(self.proof_dimension - 6, self.epsilon, self.proof_gamma)
        return self


def jobs(settings: Settings, shared: Shared) -> Iterator[Job]:
    def tasks(cells: list[tuple[str, int, float]]) -> Instances:
        return Instances("tasks", {"cells": cells, "epsilon": settings.epsilon})

    alpha, wide, small = {"alpha": settings.alpha}, settings.dimension, settings.benign_dimension
    by_dimension = [(dimension, settings.gamma) for dimension in settings.dimensions]
    by_gamma = {size: [(size, gamma) for gamma in settings.gammas] for size in (wide, small)}
    for table, families, hard, benign in (
        ("dimensions", ["chain"], by_dimension, by_dimension),
        ("horizons", ["chain", "fixed"], by_gamma[wide], by_gamma[small]),
    ):
        cells = [(family, *cell) for family in families for cell in hard]
        yield Job(table, "losses", alpha, tasks(cells), settings.runs, 30)
        arguments = settings.model_dump(include={"alpha", "epsilon", "states"}) | {"cells": benign}
        yield Job(table, "benign_losses", arguments, None, settings.benign_runs, 30, "benign")
    cells = [(f, settings.proof_dimension, settings.proof_gamma) for f in ("chain", "cycle")]
    yield Job("proof", "proof_steps", alpha, tasks(cells), 2)
    function, sweep = (
        f"{__package__}.planners:worst_losses",
        alpha | {"gammas": settings.planner_gammas},
    )
    for name in settings.planners:
        named, module = {"label": PLANNERS[name].label, "planner": name}, PLANNERS[name].module
        yield Job("planners", function, sweep | named, None, settings.runs, 30, name, (), (module,))
    for label, own in shared.own_planners.items():
        mine = {"label": label, "planner": own.name or "Planner", "file": str(own.file)}
        yield Job(
            "planners", function, sweep | mine, None, settings.runs, 30, label, (str(own.file),)
        )


def outputs(settings: Settings, shared: Shared) -> Outputs:
    loss = (
        "The loss of approximate policy iteration, run with Theorem 6.1's budget. On an "
        "adversarial chain it grows like ε√d/(1 - γ)², parallel to the bound. On the benign "
        "family it stays at a few ε. Right: each planner's worst loss over a family of adversarial "
        "problems, on the same budget. CAPI's grows only like 1/(1 - γ)."
    )
    proof = (
        "Left: on the adversarial chain, each iteration makes the optimal policy worse, until it "
        "cycles just under the closed form. Right: Lemma 6.3 holds on a cycling run, but a step "
        "of Theorem 6.1's proof does not."
    )
    return Outputs({"planning_error": loss, "planning_proof": proof})
