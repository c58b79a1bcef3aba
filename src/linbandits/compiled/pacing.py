"""Compiled code cannot hear Ctrl-C, so a long loop returns to Python several times a second."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")
_SECONDS = 0.2


class Pace:
    """How many steps to take in one call, learned from the calls so far."""

    def __init__(self) -> None:
        self.steps = 4

    def timed(self, steps: int, call: Callable[..., T], *arguments: Any) -> T:
        """Make a call that takes up to `steps` steps."""
        start = time.perf_counter()
        result = call(*arguments)
        seconds = time.perf_counter() - start
        if seconds > _SECONDS:
            self.steps = max(int(steps * _SECONDS / seconds), 1)
        elif steps == self.steps and seconds < _SECONDS / 8:
            self.steps = min(4 * steps, 2**20)
        return result
