"""The experiments. A new one is one line here: docs/architecture.md says what it must define."""

from importlib import import_module
from types import ModuleType

EXPERIMENTS = (
    "query_complexity",
    "lower_bounds",
    "estimation",
    "regret",
    "linucb",
    "planning",
    "rollouts",
    "timings",
    "identification",
    "complexities",
    "optimality",
    "error_rates",
    "misspecification",
    "leaderboard",
)


def module_name(experiment: str, stage: str) -> str:
    """An experiment is a package with a module for each stage, or one module with all of them."""
    name = f"linbandits.experiments.{experiment}"
    return f"{name}.{stage}" if hasattr(import_module(name), "__path__") else name


def load(experiment: str, stage: str) -> ModuleType:
    return import_module(module_name(experiment, stage))
