"""The round-by-round loop. It runs compiled, or as plain Python around a user's own rule."""

from typing import Any

from linbandits.checks import Vector
from linbandits.compiled.jit import kernel
from linbandits.identification.fit import Fit, observe
from linbandits.identification.signals import OUT_OF_NOISE, STOPPED


@kernel
def play_rounds(
    rule: Any, stopping: Any, question: Any, fit: Fit, means: Vector, noise: Vector
) -> int:
    """Pull arms, with one draw of noise each, and return the signal that ended it.

    The true means go into the rewards and nowhere else.
    """
    for draw in noise:
        answer = question.answer(fit)
        if stopping.test(question, answer, fit):
            return STOPPED
        arm = rule.choose(question, answer, fit)
        if arm < 0:
            return arm
        observe(fit, arm, means[arm] + draw, 1.0)
    return OUT_OF_NOISE


@kernel
def imagine_rounds(rule: Any, question: Any, fit: Fit, steps: int, pulls: float) -> None:
    """Spread `pulls` over the arms in `steps` choices, as if each reward met its estimate."""
    answer = question.answer(fit)
    for _ in range(steps):
        arm = rule.choose(question, answer, fit)
        observe(fit, arm, fit.estimates[arm], pulls / steps)
