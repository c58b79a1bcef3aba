import math
from collections.abc import Iterator

from linbandits.runner.contests.describe import built, case, contest
from linbandits.runner.jobs import Job, Outputs
from linbandits.runner.schema import (
    Count,
    Dimension,
    Fraction,
    Runs,
    Section,
    Shared,
    Some,
)


class Settings(Section):
    deltas: Some[Fraction] = [0.3, 0.05]
    runs: Runs = 2000
    near_tie_runs: Runs = 500
    dimensions: Some[Dimension] = [2, 3, 4, 6, 12]  # for the concentration inequality
    concentration_delta: Fraction = 0.1
    max_samples: Count = 1_000_000


def jobs(settings: Settings, shared: Shared) -> Iterator[Job]:
    kinds: list[dict[str, object]] = [
        {"preset": "paper", "stopping": "naive"},
        {"preset": "paper", "stopping": "heuristic"},
        {"preset": "paper", "stopping": "proved", "norm_bound": 1.0},
        {"preset": "safe"},
    ]
    usual = built(case("Three arms at π/6", "three_arms", math.pi / 6))
    near_tie = built(case("Two arms 0.05 apart (adversarial)", "orthogonal", [0, 0.05]))
    # Long runs test a threshold hardest. The two with proofs would take longest, and need it least.
    for instances, tried, runs in (
        (usual, kinds, settings.runs),
        (near_tie, kinds[:2], settings.near_tie_runs),
    ):
        cells = [kind | {"delta": delta} for kind in tried for delta in settings.deltas]
        yield contest(
            "runs", "lingame", instances, cells, runs, settings.max_samples, shared, 20_000
        )
    arguments = {"dimensions": settings.dimensions, "delta": settings.concentration_delta}
    yield Job("concentration", "concentration", arguments, runs=settings.runs, most=200_000)


def outputs(settings: Settings, shared: Shared) -> Outputs:
    caption = (
        "How often LinGame is wrong under each threshold, with exact binomial intervals, and what "
        "each costs. The last panel shows that log(1/δ), the slides' sketch of a threshold, does "
        "not bound the estimate's error beyond two dimensions."
    )
    return Outputs({"error_rates": caption})
