"""Check, compare and use linear-bandit algorithms.

The names here are the whole public API: docs/api.md describes them. Each is imported on first
use, so that the command's help and the pipeline start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from linbandits.api.audits import audit
    from linbandits.api.complexities import complexity
    from linbandits.api.conformance import check_rule
    from linbandits.api.designs import optimal_design
    from linbandits.api.identifier import Identifier
    from linbandits.api.inputs import instance, read_arms
    from linbandits.api.plans import plan
    from linbandits.api.regret import LinUCB, PhasedElimination
    from linbandits.api.regret_simulations import simulate_regret
    from linbandits.api.simulations import simulate
    from linbandits.checks import InputError
    from linbandits.identification.rules.plain import Observations
    from linbandits.reporting.storage import read_result

_HOMES = {
    "Identifier": "api.identifier",
    "InputError": "checks",
    "LinUCB": "api.regret",
    "Observations": "identification.rules.plain",
    "PhasedElimination": "api.regret",
    "audit": "api.audits",
    "check_rule": "api.conformance",
    "complexity": "api.complexities",
    "instance": "api.inputs",
    "optimal_design": "api.designs",
    "plan": "api.plans",
    "read_arms": "api.inputs",
    "read_result": "reporting.storage",
    "simulate": "api.simulations",
    "simulate_regret": "api.regret_simulations",
}
__all__ = [
    "Identifier", "InputError", "LinUCB", "Observations", "PhasedElimination", "audit",
    "check_rule", "complexity", "instance", "optimal_design", "plan", "read_arms", "read_result",
    "simulate", "simulate_regret",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'linbandits' has no attribute {name!r}")
    return getattr(import_module(f"linbandits.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
