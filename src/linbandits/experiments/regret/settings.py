from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from linbandits.runner.jobs import Instances, Job, Outputs
from linbandits.runner.schema import Count, Dimension, Runs, Section, Shared, Some

Even = Annotated[Dimension, Field(multiple_of=2)]


class Settings(Section):
    horizon: Annotated[Count, Field(ge=1000)] = 10**14
    dimension: Even = 32  # for regret against n
    epsilons: Some[Annotated[float, Field(ge=0, le=0.1)]] = [0, 0.0001, 0.001, 0.01]
    runs: Runs = 10
    slope_dimensions: Some[Even] = [8, 16, 32, 64, 128]  # for the final slope against √d
    slope_epsilon: Annotated[float, Field(gt=0, le=0.1)] = 0.001
    slope_runs: Runs = 3


def jobs(settings: Settings, shared: Shared) -> Iterator[Job]:
    arguments = {"epsilons": settings.epsilons, "horizon": settings.horizon}
    ladders = Instances("ladders", {"dimensions": [settings.dimension]})
    yield Job("curves", "regret_curves", arguments, ladders, settings.runs, 500)
    arguments = {"epsilon": settings.slope_epsilon, "horizon": settings.horizon}
    ladders = Instances("ladders", {"dimensions": settings.slope_dimensions})
    yield Job("slopes", "final_slopes", arguments, ladders, settings.slope_runs, 100)


def outputs(settings: Settings, shared: Shared) -> Outputs:
    caption = (
        "Left: phased elimination's regret grows like √n until misspecification takes over, and "
        "is then linear. Right: on this adversarial instance the final regret of a round grows "
        "like ε√d. With errors of random sign it does not, and the rule for a known ε pays more."
    )
    return Outputs({"regret_vs_n": caption})
