"""The names of the planners. A new one is one module, and one line here."""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import NamedTuple

from linbandits.checks import entry
from linbandits.planning.own import Checked
from linbandits.planning.protocols import Planner, Setting


class Entry(NamedTuple):
    label: str
    module: str  # which has a function `start`

    def load(self) -> Callable[[Setting], Planner]:
        return resolve_name(f"{self.module}:start")


PLANNERS = {
    "policy-iteration": Entry("Policy iteration", "linbandits.planning.policy_iteration"),
    "capi": Entry("CAPI", "linbandits.planning.capi"),
    "politex": Entry("Politex", "linbandits.planning.politex"),
}


def starter(planner: str | Callable[[Setting], Planner]) -> Callable[[Setting], Planner]:
    """The start of a built-in, or of a user's class."""
    return (
        partial(Checked, planner)
        if callable(planner)
        else entry("planner", PLANNERS, planner).load()
    )
