"""The instances of identification experiments."""

import inspect
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from linbandits.checks import Matrix, Vector
from linbandits.identification.options import Items
from linbandits.instances import best_arm
from linbandits.instances.bandit import Bandit
from linbandits.instances.named import named
from linbandits.seeds import Seeds


class Case(NamedTuple):
    name: str
    arms: Matrix
    means: Vector
    options: dict[str, Any]  # what every learner is told
    tags: dict[str, Any]  # columns for the results
    noise: str = "gaussian"
    items: Items | None = None  # Then their means follow the arms'.


def build(
    seeds: Seeds, name: str, family: str, arguments: Sequence[Any], offset: float = 0,
    scale: float = 1, noise: str = "gaussian", options: dict[str, Any] | None = None, **tags: Any,
) -> Case:  # fmt: skip
    """`offset` is added to the means, and `scale` multiplies the features."""
    function = getattr(best_arm, family)
    random = {"rng": seeds.one(name)} if "rng" in inspect.signature(function).parameters else {}
    arms, means = function(*arguments, **random)
    if isinstance(arms, Bandit):
        items = Items(means.arms, np.full(len(means.arms), -1))
        return Case(
            name, arms.arms, np.append(arms.means, means.means), options or {}, tags, noise, items
        )
    return Case(name, scale * arms, means + offset, options or {}, tags, noise)


def bandits(seeds: Seeds, cases: list[dict[str, Any]]) -> list[Case]:
    return [build(seeds, **case) for case in cases]


def swept(
    seeds: Seeds, name: str, family: str, vary: str, values: list[float], fixed: dict[str, float],
    options: dict[str, Any],
) -> list[Case]:  # fmt: skip
    """A named instance at each value of one of its parameters."""
    return [
        Case(
            f"{name}, {vary} = {value:g}", *named(family, fixed | {vary: value}, seeds.one(name)),
            options, {"sweep": name, "parameter": vary, "value": value},
        )
        for value in values
    ]  # fmt: skip
