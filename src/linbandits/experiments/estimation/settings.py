from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from linbandits.runner.jobs import Job, Outputs
from linbandits.runner.schema import Dimension, Runs, Section, Shared, Some, Whole


class Settings(Section):
    dimensions: Some[Dimension] = [4, 16, 64, 256]  # for core sets and supervised learning
    exact_dimensions: Some[Annotated[Whole, Field(ge=2, le=30)]] = [2, 4, 8]  # for Theorem 4.3
    small_arms: Annotated[Whole, Field(ge=4, le=14)] = 7  # λ_q exactly, in d = 3
    large_arms: Annotated[Whole, Field(ge=32, le=2000)] = 96  # λ_q bounded, in d = 8
    runs: Runs = 3


def jobs(settings: Settings, shared: Shared) -> Iterator[Job]:
    for table, arguments in (
        ("designs", {"dimensions": settings.dimensions}),
        ("equivalence", {"dimensions": settings.exact_dimensions}),
        ("exact", {"count": settings.small_arms}),
        ("bounded", {"count": settings.large_arms}),
    ):
        yield Job(table, table, arguments, runs=settings.runs, most=100)


def outputs(settings: Settings, shared: Shared) -> Outputs:
    caption = (
        "Core sets stay well within Theorem 4.4's size. Supervised learning, which is judged on "
        "average, escapes the √d that its worst arm pays under adversarial errors. λ_q falls "
        "slowly as queries are added, and Algorithm 2's error is at the top of Proposition 4.6's "
        "range. Weights of least ℓ₁ norm reach its bottom."
    )
    return Outputs({"estimation": caption})
