"""Leave stopping to a sampling rule that was published with a test of its own."""

from typing import NamedTuple

from linbandits.compiled.jit import method
from linbandits.identification.problem import Problem
from linbandits.identification.protocols import Answer, Estimator, Question, StoppingRule


class Own(NamedTuple):
    delta: float

    @method
    def test(self, question: Question, answer: Answer, fit: Estimator) -> bool:
        return False


def start(problem: Problem) -> StoppingRule:
    return Own(problem.delta)
