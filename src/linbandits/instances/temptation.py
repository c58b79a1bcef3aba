"""What the wrong action costs in the adversarial MDPs, and how large ε may then be."""

import math

from linbandits.checks import InputError

PROBE_WEIGHT = 2 / 3
_TEMPTATION = 0.9  # the share of least squares' bias that staying costs
_MOST_COST = 0.23  # keeps features no longer than 1, and rewards in [0, 1]


def step_cost(probes: int, epsilon: float, gamma: float) -> float:
    cost = _TEMPTATION * 2 * epsilon * (1 + PROBE_WEIGHT * math.sqrt(probes))
    if cost / (1 - gamma) > _MOST_COST:
        raise InputError(
            f"epsilon = {epsilon} is too large for gamma = {gamma} in this dimension: rewards "
            f"leave [0, 1] above {epsilon * _MOST_COST * (1 - gamma) / cost:.2g}"
        )
    return cost
