from collections.abc import Iterator

from linbandits.runner.jobs import Job, Outputs
from linbandits.runner.schema import Count, Runs, Section, Shared, Some


class Settings(Section):
    scales: Some[Count] = [1, 2, 4, 8]  # multiples of each size that appendix G names
    runs: Runs = 3


def jobs(settings: Settings, shared: Shared) -> Iterator[Job]:
    for table in ("steps", "timings"):
        yield Job(table, table, {"scales": settings.scales}, runs=settings.runs, most=100)


def outputs(settings: Settings, shared: Shared) -> Outputs:
    return Outputs({}, ("timings",))
