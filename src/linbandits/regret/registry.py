"""The names of the regret algorithms. A new one is one module, and one line here."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import NamedTuple

from linbandits.regret.protocols import PhasedLearner, RoundLearner, Setting


class Algorithm(NamedTuple):
    label: str
    start: str  # "module:function", under linbandits.regret

    @property
    def module(self) -> str:
        return f"linbandits.regret.{self.start.partition(':')[0]}"

    def load(self) -> Callable[[Setting], RoundLearner | PhasedLearner]:
        return resolve_name(f"linbandits.regret.{self.start}")


ALGORITHMS = {
    "elimination": Algorithm("Phased elimination", "elimination:start"),
    "elimination-known": Algorithm("Phased elimination, told ε", "elimination:start_known"),
    "linucb": Algorithm("LinUCB", "linucb:start"),
    "linucb-known": Algorithm("LinUCB, told ε", "linucb:start_known"),
}
