from collections.abc import Iterator

from linbandits.experiments.leaderboard.suite import SUITE
from linbandits.identification.registry import RULES
from linbandits.runner.contests.describe import built, contest, own_instances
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
    runs: Runs = 30
    max_samples: Count = 100_000


def jobs(settings: Settings, shared: Shared) -> Iterator[Job]:
    names = dict.fromkeys(["oracle", *(settings.algorithms or RULES), *shared.own_algorithms])
    groups = [("suite", built(*SUITE[: settings.instances]))]
    groups += [("own", instances) for _, instances in own_instances(shared)]
    cells = [{"preset": "safe", "delta": settings.delta}]
    for table, instances in groups:
        for name in names:
            yield contest(
                table, name, instances, cells, settings.runs, settings.max_samples, shared, 1000
            )


def outputs(settings: Settings, shared: Shared) -> Outputs:
    caption = (
        "Each sampling rule's mean pulls over those of the oracle allocation, all under the safe "
        "stopping rule. The oracle's weights are optimal only as δ falls, so at a usual δ an "
        "adaptive rule can beat it. A cell with capped runs is a lower bound."
    )
    return Outputs({"leaderboard": caption})
