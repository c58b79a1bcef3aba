from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from linbandits.runner.jobs import Job, Outputs
from linbandits.runner.schema import (
    Count,
    Dimension,
    NonNegative,
    Runs,
    Section,
    Shared,
    Some,
)


class Settings(Section):
    trap_epsilons: Some[Annotated[float, Field(ge=0.03, le=1)]] = [0.3, 0.1]
    trap_lengths: Some[Annotated[float, Field(ge=10, le=30_000)]] = [
        300,
        1000,
        3000,
        5000,
        6000,
        10_000,
    ]  # nε²
    dimension: Dimension = 8  # of the contextual problem with noise
    epsilons: Some[NonNegative] = [0, 0.1]
    horizon: Annotated[Count, Field(ge=1000, le=10**7)] = 100_000
    runs: Runs = 5


def jobs(settings: Settings, shared: Shared) -> Iterator[Job]:
    yield Job(
        "trap", "trap", {"epsilons": settings.trap_epsilons, "lengths": settings.trap_lengths}
    )
    arguments = settings.model_dump(include={"dimension", "epsilons", "horizon"})
    yield Job("contexts", "contexts", arguments, runs=settings.runs, most=100)


def outputs(settings: Settings, shared: Shared) -> Outputs:
    caption = (
        "Left: on appendix E's adversarial example, LinUCB loses n/4 once nε² is large enough, "
        "and the modified LinUCB loses nothing. Right: on random contexts with noise and errors "
        "of random sign, both stay far below Theorem E.1's bound."
    )
    return Outputs({"linucb": caption})
