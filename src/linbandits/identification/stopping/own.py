"""Leave stopping to a sampling rule that was published with a test of its own."""

from typing import Any, NamedTuple

from linbandits.compiled.jit import method
from linbandits.identification.fit import Fit
from linbandits.identification.problem import Problem


class Own(NamedTuple):
    delta: float

    @method
    def test(self, question: Any, answer: int, fit: Fit) -> bool:
        return False


def start(problem: Problem) -> Own:
    return Own(problem.delta)
