from collections.abc import Iterator

from linbandits.runner.jobs import Instances, Job, Outputs
from linbandits.runner.schema import (
    Dimension,
    KerdockDimension,
    NonNegative,
    Positive,
    Runs,
    Section,
    Shared,
    Some,
)


class Settings(Section):
    kerdock_dimensions: Some[KerdockDimension] = [16, 64, 256]
    tolerances: Some[Positive] = [
        0.5,
        0.7,
        0.9,
        1,
        1.05,
        1.1,
        1.2,
        1.3,
        1.6,
        2,
        2.6,
        3.4,
    ]  # over ε√d
    runs: Runs = 200  # a tenth as many at d = 256
    error_dimensions: Some[Dimension] = [4, 16, 36, 64, 144, 256]
    error_runs: Runs = 3
    beta: NonNegative = 1.0  # Proposition 4.5's bound on the noise, over ε


def jobs(settings: Settings, shared: Shared) -> Iterator[Job]:
    for dimension in settings.kerdock_dimensions:
        features, fewer = (
            Instances("kerdock", {"dimension": dimension}),
            10 if dimension > 64 else 1,
        )
        runs, arguments = max(settings.runs // fewer, 2), {"tolerances": settings.tolerances}
        yield Job("queries", "search", arguments, features, runs, 4000 // fewer, f"d{dimension}")
    yield Job("picks", "picks", {}, runs=5 * settings.runs, most=50_000)
    sizes = {"dimensions": settings.error_dimensions, "beta": settings.beta}
    yield Job("errors", "worst_errors", sizes, runs=settings.error_runs, most=60)


def outputs(settings: Settings, shared: Shared) -> Outputs:
    caption = (
        "Left: queries that a sound learner needs to find an arm within a tolerance of the best. "
        "On adversarial Kerdock features with a hidden needle they fall from about k/2 to d once "
        "the tolerance passes ε(1 + √d). Middle: for a random θ they fall gradually. "
        "Right: the worst error of least squares on a core set "
        "grows like ε√d for adversarial errors, and not for random ones."
    )
    return Outputs({"query_complexity": caption})
