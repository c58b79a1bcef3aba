"""The round-by-round loop. It runs compiled, or as plain Python around a user's own rule."""

import math

from linbandits.checks import Vector
from linbandits.compiled.jit import kernel
from linbandits.identification.protocols import (
    OUT_OF_NOISE,
    STOPPED,
    Estimator,
    Question,
    SamplingRule,
    StoppingRule,
)


@kernel
def play_rounds(
    rule: SamplingRule, stopping: StoppingRule, question: Question, fit: Estimator, means: Vector,
    noise: Vector, binary: bool,
) -> int:  # fmt: skip
    """Pull arms, with one draw of noise each, and return the signal that ended it.

    The true means go into the rewards and nowhere else. For 0/1 outcomes the draws are uniform,
    and a success is ±2, since σ is 1/2.
    """
    for draw in noise:
        answer = question.answer(fit)
        if stopping.test(question, answer, fit):
            return STOPPED
        arm = rule.choose(question, answer, fit)
        if arm < 0:
            return arm
        mean = means[arm]
        reward = math.copysign(2.0, mean) * (2 * draw < abs(mean)) if binary else mean + draw
        fit.observe(arm, reward, 1.0, 1.0)
    return OUT_OF_NOISE


@kernel
def imagine_rounds(
    rule: SamplingRule, question: Question, fit: Estimator, steps: int, pulls: float
) -> None:
    """Spread `pulls` over the arms in `steps` choices, as if each reward met its estimate."""
    answer = question.answer(fit)
    for _ in range(steps):
        arm = rule.choose(question, answer, fit)
        fit.expect(arm, pulls / steps)
