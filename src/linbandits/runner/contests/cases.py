"""The instances of identification experiments."""

import inspect
from collections.abc import Sequence
from typing import Any, NamedTuple

from linbandits.checks import Matrix, Vector
from linbandits.instances import best_arm
from linbandits.seeds import Seeds


class Case(NamedTuple):
    name: str
    arms: Matrix
    means: Vector
    options: dict[str, Any]  # what every learner is told
    tags: dict[str, Any]  # columns for the results
    noise: str = "gaussian"


def build(
    seeds: Seeds, name: str, family: str, arguments: Sequence[Any], offset: float = 0,
    scale: float = 1, noise: str = "gaussian", options: dict[str, Any] | None = None, **tags: Any,
) -> Case:  # fmt: skip
    """`offset` is added to the means, and `scale` multiplies the features."""
    function = getattr(best_arm, family)
    random = {"rng": seeds.one(name)} if "rng" in inspect.signature(function).parameters else {}
    arms, means = function(*arguments, **random)
    return Case(name, scale * arms, means + offset, options or {}, tags, noise)


def bandits(seeds: Seeds, cases: list[dict[str, Any]]) -> list[Case]:
    return [build(seeds, **case) for case in cases]
