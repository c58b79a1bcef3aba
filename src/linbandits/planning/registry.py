"""The names of the planners. A new one is one module, and one line here."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import NamedTuple

from linbandits.planning.protocols import Planner, Setting


class Entry(NamedTuple):
    label: str
    module: str  # which has a function `start`

    def load(self) -> Callable[[Setting], Planner]:
        return resolve_name(f"{self.module}:start")


PLANNERS = {
    "policy-iteration": Entry("Policy iteration", "linbandits.planning.policy_iteration"),
}
