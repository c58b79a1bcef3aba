import math
from collections.abc import Iterator

from linbandits.runner.contests.describe import built, case, contest
from linbandits.runner.jobs import Job, Outputs
from linbandits.runner.schema import (
    Count,
    Dimension,
    Fraction,
    NonNegative,
    Positive,
    Runs,
    Section,
    Shared,
    Some,
)


class Settings(Section):
    deltas: Some[Fraction] = [0.3, 0.05]
    runs: Runs = 2000
    near_tie_runs: Runs = 400
    gaps: Some[Positive] = [0.3, 0.1, 0.03, 0.01]  # of the near ties, which run at the least δ
    offsets: Some[NonNegative] = [1, 10, 30, 100]  # that are taken from every mean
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
    cap, least, few = settings.max_samples, {"delta": min(settings.deltas)}, settings.near_tie_runs
    cells = [kind | {"delta": delta} for kind in kinds for delta in settings.deltas]
    yield contest("runs", "lingame", usual, cells, settings.runs, cap, shared, 20_000)
    # Long runs test a threshold hardest. On two arms, uniform sampling is optimal.
    ties = built(*(case(f"gap {gap:g}", "orthogonal", [0, gap], gap=gap) for gap in settings.gaps))
    fifth = max(few // 5, 2)
    for kind, runs in zip(kinds[:3], (few, max(few // 2, 2), fifth), strict=True):
        yield contest("ties", "uniform", ties, [kind | least], runs, 30 * cap, shared, 2000)
    for name in shared.own_thresholds:
        own = [{"preset": "paper", "stopping": "threshold", "delta": d} for d in settings.deltas]
        yield contest("runs", "lingame", usual, own, settings.runs, cap, shared, 20_000, 1, name)
        yield contest(
            "ties", "uniform", ties, [own[0] | least], fifth, 30 * cap, shared, 2000, 1, name
        )
    shifted = built(*(
        case(f"means less {offset:g}", "orthogonal", [0, 0, 0.5], offset=-offset, shift=offset)
        for offset in settings.offsets
    ))  # fmt: skip
    cells = [kinds[1] | least, kinds[3] | least]
    yield contest("offsets", "lingame", shifted, cells, few, min(cap, 20_000), shared, 2000)
    arguments = {"dimensions": settings.dimensions, "delta": settings.concentration_delta}
    yield Job("concentration", "concentration", arguments, runs=settings.runs, most=200_000)


def outputs(settings: Settings, shared: Shared) -> Outputs:
    caption = (
        "What each threshold risks, with exact binomial intervals, and what it costs. log(1/δ), "
        "the slides' sketch, errs too often on near ties, and does not bound the estimate's error "
        "beyond two dimensions. The heuristic threshold fails when the means are far from 0."
    )
    return Outputs({"error_rates": caption})
