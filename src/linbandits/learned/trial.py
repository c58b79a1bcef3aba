"""A simulated campaign of the learned preset. The true means go into the rewards only."""

from collections.abc import Callable, Iterator

import numpy as np

from linbandits.checks import Indices, Mask, Vector
from linbandits.learned.factors import Factors
from linbandits.learned.learner import Belief


def campaign(
    factors: Factors, measure: Callable[[Indices], Vector], batch: int, most: int, seed: int,
    allowed: Mask | None = None,
) -> Iterator[Belief]:  # fmt: skip
    """The belief before each batch, and after the last of `most` measurements."""
    arms, rewards = np.zeros(0, dtype=np.int64), np.zeros(0)
    while True:
        yield (belief := Belief(factors, arms, rewards, allowed=allowed, seed=seed))
        if len(arms) >= most:
            return
        asked = np.repeat(*belief.batch(min(batch, most - len(arms)))[:2])
        arms, rewards = np.append(arms, asked), np.append(rewards, measure(asked))
