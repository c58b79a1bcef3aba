import math
from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from linbandits.runner.contests.describe import built, case, contest, own_instances, own_sweeps
from linbandits.runner.jobs import Job, Outputs
from linbandits.runner.schema import (
    Algorithm,
    Angle,
    Count,
    Dimension,
    Fraction,
    Runs,
    Section,
    Shared,
    Some,
)


class Settings(Section):
    algorithms: Some[Algorithm] = [
        "lingame", "lingame-c", "dkm", "lingape", "xy-static", "g-static", "xy-adaptive",
        "uniform", "fixed",
    ]  # fmt: skip
    angle: Angle = math.pi / 6  # of the three-arm instance in the box plots
    deltas: Some[Fraction] = [0.1, 0.01, 0.0001]
    table_angle: Angle = 0.1  # and in the table of pulls
    delta: Fraction = 0.01  # for the table, the spheres and your own instances
    runs: Runs = 1000
    sphere_dimensions: Some[Dimension] = [6, 8, 10, 12]
    sphere_arms: Annotated[Count, Field(ge=2, le=1000)] = 20
    sphere_draws: Count = 30
    sphere_runs: Runs = 5  # on each draw
    own_runs: Runs = 100  # on your own instances and sweeps
    max_samples: Count = 1_000_000


def jobs(settings: Settings, shared: Shared) -> Iterator[Job]:
    def three_arms(angle: float) -> dict[str, object]:
        return case(f"angle {angle:.4g}", "three_arms", angle, angle=angle)

    spheres = (
        case(f"sphere {d}, draw {draw}", "sphere", d, settings.sphere_arms, dimension=d, draw=draw)
        for d in settings.sphere_dimensions
        for draw in range(1, settings.sphere_draws + 1)
    )
    paper = [{"preset": "paper", "delta": settings.delta}]
    groups = [
        (
            "boxes",
            built(three_arms(settings.angle)),
            [paper[0] | {"delta": d} for d in settings.deltas],
            settings.runs,
        ),
        ("table", built(three_arms(settings.table_angle)), paper, settings.runs),
        ("spheres", built(*spheres), paper, settings.sphere_runs),
    ]
    for name, instances in own_instances(shared):
        preset = "safe" if shared.own_instances[name].epsilon else "paper"
        groups.append(("own", instances, [paper[0] | {"preset": preset}], settings.own_runs))
    for name, instances in own_sweeps(shared):
        preset = "safe" if shared.own_sweeps[name].epsilon else "paper"
        groups.append(("sweeps", instances, [paper[0] | {"preset": preset}], settings.own_runs))
    for table, instances, cells, runs in groups:
        most = 50_000 if table in ("boxes", "table") else 250 if table == "spheres" else 2500
        for algorithm in (*settings.algorithms, *shared.own_algorithms):
            yield contest(
                table, algorithm, instances, cells, runs, settings.max_samples, shared, most
            )


def outputs(settings: Settings, shared: Shared) -> Outputs:
    figures = {
        "identification_hard": (
            "Pulls until each algorithm names the best of three arms, two of them at a small "
            "angle, under the paper's heuristic threshold. Diamonds are the published means."
        ),
        "identification_sphere": (
            "The same on random unit arms. Draws differ greatly in difficulty, so each algorithm's "
            "pulls are divided by LinGame's on the same draw. The published means are of one draw."
        ),
    }
    if shared.own_instances:
        figures["identification_own"] = "The same on your own instances."
    if shared.own_sweeps:
        figures["identification_sweeps"] = "Mean pulls along your own sweeps of named instances."
    return Outputs(figures, ("sphere_draws",), ("pull_counts",))
