import math
from collections.abc import Iterator
from typing import Any

from linbandits.runner.contests.describe import built, case, characteristic_times, contest
from linbandits.runner.jobs import Job, Outputs
from linbandits.runner.schema import (
    Algorithm,
    Angle,
    Count,
    Fraction,
    Runs,
    Section,
    Shared,
    Some,
)


class Settings(Section):
    algorithms: Some[Algorithm] = ["lingame", "lingame-c", "oracle", "uniform"]
    other_algorithms: list[Algorithm] = [
        "lingame",
        "lingame-c",
    ]  # as stated, and on other questions
    angle: Angle = math.pi / 6
    deltas: Some[Fraction] = [0.1, 0.001, 1e-10, 1e-30, 1e-100]
    runs: Runs = 100
    stated_runs: Runs = 10  # a round with bounded alternatives is far dearer
    max_samples: Count = 1_000_000


def jobs(settings: Settings, shared: Shared) -> Iterator[Job]:
    instances = built(case("three arms", "three_arms", settings.angle))
    best: list[dict[str, Any]] = [{"preset": "paper"}]
    # The means are 1, 0 and cos(angle). M = 2 leaves the closest alternative within the bound.
    others: list[dict[str, Any]] = [
        {"preset": "paper", "question": "any-below", "level": 0.2},
        {"preset": "paper", "question": "which-above", "level": 0.6},
    ]
    stated: list[dict[str, Any]] = [{"preset": "stated", "norm_bound": 2.0}]
    yield characteristic_times("times", instances, best + others)
    for algorithms, kinds, runs in (
        (settings.algorithms, best, settings.runs),
        (settings.other_algorithms, others, settings.runs),
        (settings.other_algorithms, stated, settings.stated_runs),
    ):
        cells = [kind | {"delta": delta} for kind in kinds for delta in settings.deltas]
        for algorithm in algorithms:
            yield contest(
                "runs", algorithm, instances, cells, runs, settings.max_samples, shared, 1000
            )


def outputs(settings: Settings, shared: Shared) -> Outputs:
    caption = (
        "Pulls over T* log(1/δ) fall towards 1 as δ falls to 1e-100, for the best arm and for two "
        "other questions, and the shares of the pulls approach the optimal weights. The "
        "algorithms as stated, with their proved threshold, get there far more slowly."
    )
    return Outputs({"asymptotic_optimality": caption})
