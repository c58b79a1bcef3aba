"""A user's table of arms as an instance."""

from typing import Any

from linbandits.runner.contests.cases import Case
from linbandits.seeds import Seeds
from linbandits.tables.candidates import Model, load_arms
from linbandits.tables.cells import Dialect


def table(
    seeds: Seeds, name: str, arms: str, theta: Any, minimize: bool, **keys: Any
) -> list[Case]:
    model = Model(*(keys[key] for key in Model._fields))
    loaded = load_arms(arms, model, Dialect(*(keys[key] for key in Dialect._fields)))
    options = {key: keys[key] for key in ("sigma", "epsilon", "tolerance")}
    means = loaded.true_means(theta) * (-1 if minimize else 1)
    return [Case(name, loaded.features, means, options, {})]
