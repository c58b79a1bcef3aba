"""From a log to what the model is fitted to: an average for each candidate and block."""

from typing import NamedTuple

import numpy as np

from linbandits.checks import Indices, Vector

_OUTLYING = 100  # standard deviations of all the other measurements
_FEWEST_OTHERS = 7


class Cells(NamedTuple):
    """Outcomes here are standardised: the real one is `centre + scale * outcome`."""

    arms: Indices
    blocks: Indices
    counts: Vector
    averages: Vector
    scatter: float  # the sum of squares of repeats about their averages
    freedom: int  # the number of repeats
    centre: float
    scale: float  # 0 if all outcomes are equal

    def at_most(self, size: int) -> "Cells":
        """The highest half, where the answer is, and an even spread of the rest."""
        if len(self.arms) <= size:
            return self
        order = np.argsort(-self.averages, kind="stable")
        spread = np.linspace(size // 2, len(order) - 1, size - size // 2).astype(np.int64)
        kept = order[np.append(np.arange(size // 2), spread)]
        return self._replace(
            arms=self.arms[kept], blocks=self.blocks[kept], counts=self.counts[kept],
            averages=self.averages[kept],
        )  # fmt: skip


class Outlier(NamedTuple):
    row: int
    repeated: bool  # Its arm has other measurements, which disagree with it.


def outlier_of(arms: Indices, rewards: Vector) -> Outlier | None:
    """A lone measurement so far from all others that it would flatten them."""
    if len(rewards) <= _FEWEST_OTHERS:
        return None
    row = int(np.abs(rewards - np.median(rewards)).argmax())
    others = np.delete(rewards, row)
    if not np.ptp(others) or abs(rewards[row] - others.mean()) < _OUTLYING * others.std():
        return None
    return Outlier(row, bool(np.count_nonzero(arms == arms[row]) > 1))


def cells_of(
    arms: Indices,
    rewards: Vector,
    blocks: Indices,
    outlier: Outlier | None,
    times: Vector | None = None,
) -> Cells:
    """An outlier counts as just past the others, and not at all once a repeat contradicts it.

    `times` says how many measurements each row stands for.
    """
    times = np.ones(len(arms)) if times is None else times
    if outlier:
        others = np.delete(rewards, outlier.row)
        rewards = np.clip(rewards, others.min() - others.std(), others.max() + 3 * others.std())
        if outlier.repeated:
            kept = np.arange(len(arms)) != outlier.row
            arms, rewards, blocks, times = arms[kept], rewards[kept], blocks[kept], times[kept]
    centre = float(np.median(rewards)) if len(rewards) else 0.0
    scale = float((rewards - centre).std()) if len(rewards) else 0.0
    outcomes = (rewards - centre) / (scale or 1)
    pairs, cell = np.unique(np.array([arms, blocks]), axis=1, return_inverse=True)
    counts = np.bincount(cell := cell.ravel(), times) * 1.0
    averages = np.bincount(cell, times * outcomes) / counts
    scatter, freedom = (
        float(times @ (outcomes - averages[cell]) ** 2),
        int(times.sum()) - len(counts),
    )
    return Cells(pairs[0], pairs[1], counts, averages, scatter, freedom, centre, scale)
