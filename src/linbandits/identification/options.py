"""The settings of a problem, as a user gives them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from linbandits import checks
from linbandits.checks import InputError
from linbandits.identification.presets import PRESETS

Source = Callable[..., Any]  # a user's function of `Observations`, or a class with `choose`
Algorithm = str | Source


@dataclass(frozen=True)
class Options:
    """The settings of a problem, in the rewards' own units."""

    sigma: float = 1.0
    delta: float = 0.05
    epsilon: float = 0.0
    tolerance: float = 0.0
    preset: str = "safe"
    stopping: str | None = None  # None: the preset's
    question: str = "best-arm"
    level: float = 0.0  # for the questions about a level
    norm_bound: float | None = None  # M, the paper's bound on |θ|
    ridge: float | None = None  # η; None: the preset's

    def __post_init__(self) -> None:
        checks.positive("sigma", self.sigma)
        checks.fraction("delta", self.delta)
        checks.non_negative("epsilon", self.epsilon)
        checks.non_negative("tolerance", self.tolerance)
        checks.finite("level", self.level)
        for name in ("norm_bound", "ridge"):
            if getattr(self, name) is not None:
                checks.positive(name, getattr(self, name))
        preset = checks.entry("preset", PRESETS, self.preset)
        if self.epsilon and not preset.robust:
            raise InputError(f"the {self.preset} preset assumes epsilon = 0; use the safe preset")
        if self.ridge is not None and preset.robust:
            raise InputError("the safe preset uses plain least squares, and takes no ridge")

    def sign(self, minimize: bool) -> int:
        """What rewards are multiplied by, so that higher is better."""
        if minimize and self.question != "best-arm":
            raise InputError("minimize applies to the best arm only")
        return -1 if minimize else 1
