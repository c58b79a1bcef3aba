"""Describing identification jobs: instances by their family, and an algorithm on them."""

from collections.abc import Iterator
from typing import Any

from linbandits.identification.presets import PRESETS
from linbandits.identification.registry import QUESTIONS, RULES, STOPPING, module_of
from linbandits.runner.jobs import Instances, Job
from linbandits.runner.schema import Shared

_HERE = "linbandits.runner.contests"


def case(name: str, family: str, *arguments: Any, **more: Any) -> dict[str, Any]:
    """A function of `instances.best_arm` and its arguments. `more` is as in `cases.build`."""
    return {"name": name, "family": family, "arguments": arguments, **more}


def built(*cases: dict[str, Any]) -> Instances:
    return Instances(f"{_HERE}.cases:bandits", {"cases": cases})


def own_instances(shared: Shared) -> Iterator[tuple[str, Instances]]:
    for name, own in shared.own_instances.items():
        arguments = {"name": name, **own.model_dump(mode="json")}
        yield name, Instances(f"{_HERE}.own_cases:table", arguments, (str(own.arms),))


def own_sweeps(shared: Shared) -> Iterator[tuple[str, Instances]]:
    for name, own in shared.own_sweeps.items():
        told = {"epsilon", "tolerance"}
        arguments = {
            "name": name,
            **own.model_dump(exclude=told),
            "options": own.model_dump(include=told),
        }
        yield name, Instances(f"{_HERE}.cases:swept", arguments)


def contest(
    table: str, algorithm: str, instances: Instances, cells: list[dict[str, Any]], runs: int,
    cap: int, shared: Shared, most: int, batch: int = 1, threshold: str | None = None,
) -> Job:  # fmt: skip
    """Runs of one algorithm on each instance, under each cell of options.

    `threshold` names one of the config's own, which then stops the runs.
    """
    arguments = {"algorithm": algorithm, "cells": cells, "cap": cap, "batch": batch}
    files: tuple[str, ...] = ()
    parts, traits = set(), RULES.get(algorithm)
    for cell in cells:
        stopping = cell.get("stopping") or PRESETS[cell["preset"]].stopping
        parts |= {module_of("stopping", STOPPING[name].start) for name in (stopping, "own")}
        parts.add(module_of("questions", QUESTIONS[cell.get("question", "best-arm")]))
    if traits:
        parts.add(module_of("rules", traits.start))
    else:
        own = shared.own_algorithms[algorithm]
        arguments["source"] = own.model_dump(mode="json")
        files, most = (str(own.file),), max(most // 100, 1)
    if threshold:
        mine = shared.own_thresholds[threshold]
        arguments["threshold"] = {
            "file": str(mine.file),
            "name": mine.name or "threshold",
            "label": threshold,
        }
        files += (str(mine.file),)
    label = traits.label if traits else algorithm
    return Job(
        table, f"{_HERE}.identify:identify", arguments | {"label": label}, instances, runs, most,
        threshold or algorithm, files, tuple(sorted(parts)), repr(traits),
    )  # fmt: skip


def characteristic_times(table: str, instances: Instances, cells: list[dict[str, Any]]) -> Job:
    parts = {module_of("questions", QUESTIONS[cell.get("question", "best-arm")]) for cell in cells}
    return Job(
        table, f"{_HERE}.identify:times", {"cells": cells}, instances, modules=tuple(sorted(parts))
    )
