"""A user's table of arms as an instance."""

from typing import Any

from linbandits.experiments.common.cases import Case
from linbandits.experiments.common.seeds import Seeds
from linbandits.tables.arms import Model, load_arms
from linbandits.tables.cells import Dialect


def table(
    seeds: Seeds, name: str, arms: str, theta: Any, minimize: bool, **keys: Any
) -> list[Case]:
    dialect, model = (kind(*(keys[key] for key in kind._fields)) for kind in (Dialect, Model))
    loaded = load_arms(arms, model, dialect)
    options = {key: keys[key] for key in ("sigma", "epsilon", "tolerance")}
    means = loaded.true_means(theta) * (-1 if minimize else 1)
    return [Case(name, loaded.features, means, options, {})]
