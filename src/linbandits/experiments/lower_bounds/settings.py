from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from linbandits.runner.jobs import Job, Outputs
from linbandits.runner.schema import (
    Dimension,
    KerdockDimension,
    Runs,
    Section,
    Shared,
    Some,
    Whole,
)


class Settings(Section):
    haystacks: Some[Dimension] = [2, 3, 4, 6, 8, 12]  # Lemma 2.2's k
    runs: Runs = 2000
    dimensions: Some[Dimension] = [16, 64, 256, 1024]  # of Lemma 3.1's random features
    arms: Annotated[Whole, Field(ge=2, le=50_000)] = 2048
    draws: Runs = 5
    bch_terms: Some[Annotated[Whole, Field(ge=2, le=4)]] = [2, 3, 4]  # k = 128^terms, d = 128
    needle_dimension: KerdockDimension = 64  # of Theorem F.1's instance
    needle_runs: Runs = 200


def jobs(settings: Settings, shared: Shared) -> Iterator[Job]:
    yield Job("haystacks", "haystacks", {"sizes": settings.haystacks}, None, settings.runs, 10**5)
    random = {"dimensions": settings.dimensions, "count": settings.arms}
    yield Job("random", "random_features", random, runs=settings.draws, most=250)
    yield Job("codes", "codes", {"terms": settings.bch_terms})
    needles = {"dimension": settings.needle_dimension}
    yield Job("needles", "needle_regret", needles, runs=settings.needle_runs, most=5000)


def outputs(settings: Settings, shared: Shared) -> Outputs:
    caption = (
        "The negative results, on adversarial instances. Searching k arms takes (k + 1)/2 - 1/k "
        "queries. Random features, like codes, are nearly orthogonal, so they hide a needle "
        "within ε "
        "of their span. The codes certify far more queries than Corollary 3.3 does, and a hidden "
        "needle costs regret in every round until it is found."
    )
    return Outputs({"lower_bounds": caption})
