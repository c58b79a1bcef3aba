from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from linbandits.regret.registry import ALGORITHMS
from linbandits.runner.jobs import Instances, Job, Outputs
from linbandits.runner.schema import Count, Dimension, Runs, Section, Shared, Some, one_of

Even = Annotated[Dimension, Field(multiple_of=2)]


class Settings(Section):
    horizon: Annotated[Count, Field(ge=1000)] = 10**14
    dimension: Even = 32  # for regret against n
    epsilons: Some[Annotated[float, Field(ge=0, le=0.1)]] = [0, 0.0001, 0.001, 0.01]
    runs: Runs = 10
    slope_dimensions: Some[Even] = [8, 16, 32, 64, 128]  # for the final slope against √d
    slope_epsilon: Annotated[float, Field(gt=0, le=0.1)] = 0.001
    slope_runs: Runs = 3
    arm_counts: Some[Annotated[Count, Field(ge=3, le=10**6)]] = [1000, 10_000, 100_000]
    algorithms: Some[Annotated[str, one_of(ALGORITHMS)]] = ["elimination", "linucb", "suplinucb"]
    contest_horizon: Annotated[Count, Field(ge=100, le=10**8)] = 50_000  # for those, and your own


def jobs(settings: Settings, shared: Shared) -> Iterator[Job]:
    arguments = {"epsilons": settings.epsilons, "horizon": settings.horizon}
    ladders = Instances("ladders", {"dimensions": [settings.dimension]})
    yield Job("curves", "regret_curves", arguments, ladders, settings.runs, 500)
    arguments = {"epsilon": settings.slope_epsilon, "horizon": settings.horizon}
    ladders = Instances("ladders", {"dimensions": settings.slope_dimensions})
    yield Job("slopes", "final_slopes", arguments, ladders, settings.slope_runs, 100)
    many = {"counts": settings.arm_counts, "horizon": 10**7}
    yield Job("many", "many_arms", many, None, settings.slope_runs, 100)
    horizon, runs = {"horizon": settings.contest_horizon}, settings.runs
    for name in settings.algorithms:
        label, module = ALGORITHMS[name].label, ALGORITHMS[name].module
        named = horizon | {"label": label, "algorithm": name}
        yield Job("contest", "contest", named, None, runs, 500, name, (), (module,))
    for label, own in shared.own_regret_algorithms.items():
        mine = horizon | {"label": label, "algorithm": own.name or "Learner", "file": str(own.file)}
        yield Job("contest", "contest", mine, None, runs, 10, label, (str(own.file),))


def outputs(settings: Settings, shared: Shared) -> Outputs:
    caption = (
        "Left: phased elimination's regret grows like √n, so a round's falls, until it meets the "
        "floor that ε sets. Right: on this adversarial instance the final regret of a round grows "
        "like ε√d. With errors of random sign it does not, and the rule for a known ε pays more."
    )
    contest = "Regret algorithms on 30 random unit arms in d = 5, without and with errors of ±ε."
    return Outputs({"regret_vs_n": caption, "regret_algorithms": contest})
