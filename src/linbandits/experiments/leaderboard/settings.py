from collections.abc import Iterator

from linbandits.experiments.leaderboard.suite import SUITE
from linbandits.identification.registry import RULES
from linbandits.runner.contests.describe import built, characteristic_times, contest, own_instances
from linbandits.runner.jobs import Job, Outputs
from linbandits.runner.schema import (
    Algorithm,
    Count,
    Fraction,
    Runs,
    Section,
    Shared,
    Some,
)


class Settings(Section):
    algorithms: Some[Algorithm] | None = None  # null: every rule. The oracle always runs.
    instances: Count = len(SUITE)  # the first so many of the suite
    delta: Fraction = 0.01
    runs: Runs = 12
    max_samples: Count = 100_000


def jobs(settings: Settings, shared: Shared) -> Iterator[Job]:
    names = dict.fromkeys(["oracle", *(settings.algorithms or RULES), *shared.own_algorithms])
    groups = [("suite", built(*SUITE[: settings.instances]))]
    groups += [("own", instances) for _, instances in own_instances(shared)]
    cells = [{"preset": "safe", "delta": settings.delta}]
    paper = [{"preset": "paper", "stopping": "heuristic", "delta": settings.delta}]
    for name in (
        name for name in ("robust-gap", "lingape") if {"robust-gap", "lingape"} <= set(names)
    ):
        yield contest(
            "heuristic",
            name,
            groups[0][1],
            paper,
            settings.runs,
            settings.max_samples,
            shared,
            1000,
        )
    for table, instances in groups:
        yield characteristic_times(f"{table}_times", instances, [{}])
        for name in names:
            yield contest(
                table, name, instances, cells, settings.runs, settings.max_samples, shared, 1000
            )


def outputs(settings: Settings, shared: Shared) -> Outputs:
    caption = (
        "Each sampling rule's mean pulls over T* log(1/δ), all under the safe stopping rule. The "
        "oracle tracks the weights that are optimal as δ falls, so at a usual δ an adaptive rule "
        "can beat it. A cell with capped runs is a lower bound."
    )
    return Outputs({"leaderboard": caption})
