"""The measurements of named arms, in the order told and in the rewards' own units."""

from array import array
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from linbandits.checks import Indices, InputError, Mask, Vector


class Journal:
    def __init__(self, names: Sequence[Hashable]) -> None:
        self._place_of = {name: place for place, name in enumerate(names)}
        self._block_of: dict[Hashable, int] = {}
        self._places, self._rewards, self._blocks = array("q"), array("d"), array("q")
        self._times = array("d")  # how many measurements each row stands for
        self._count = 0
        self.failed: Indices = np.zeros(0, dtype=np.int64)  # a place for each failure
        self.pending: Indices = np.zeros(0, dtype=np.int64)
        self.unplaced = 0  # measurements of something that is unknown

    def __len__(self) -> int:
        return self._count

    def place(self, arm: Hashable) -> int:
        if not isinstance(arm, Hashable) or arm not in self._place_of:
            first = next(iter(self._place_of))
            raise InputError(f"{arm!r} is not an arm; the first is called {first!r}")
        return self._place_of[arm]

    def places_of(self, arms: Iterable[Hashable]) -> Indices:
        return np.array([self.place(arm) for arm in arms], dtype=np.int64)

    def add(
        self,
        places: list[int],
        rewards: list[float],
        times: list[float],
        blocks: Sequence[Hashable],
    ) -> None:
        self._blocks.extend([self._block_of.setdefault(b, len(self._block_of)) for b in blocks])
        self._places.extend(places)
        self._rewards.extend(rewards)
        self._times.extend(times)
        self._count += int(sum(times))

    @property
    def places(self) -> Indices:
        return np.array(self._places, dtype=np.int64)

    @property
    def rewards(self) -> Vector:
        return np.array(self._rewards)

    @property
    def times(self) -> Vector:
        return np.array(self._times)

    def outcomes(self, binary: bool) -> Vector:
        """For a plot: the rewards, or for 0/1 outcomes the arms' trials over their shares of 1s."""
        if not binary:
            return self.rewards
        counts, shares, _ = tallies(self.places, self.rewards, self.times, 0)
        return np.array([counts, shares])[:, counts > 0]

    @property
    def blocks(self) -> Indices:
        return np.array(self._blocks, dtype=np.int64)


def only_failed(journal: Journal, merged: Indices) -> Mask:
    """For each arm that `merged` maps rows to, whether it failed twice and never gave a result."""
    failures, results = (
        np.bincount(merged[places[places >= 0]], minlength=len(merged))
        for places in (journal.failed, journal.places)
    )
    return (failures >= 2) & (results == 0)


def tallies(
    places: Indices, rewards: Vector, times: Vector, count: int
) -> tuple[Vector, Vector, float]:
    """Each arm's count and average, and the sum of squares of repeats about their averages."""
    counts = np.bincount(places, times, count) * 1.0
    averages = np.bincount(places, times * rewards, count) / np.maximum(counts, 1)
    return counts, averages, float(times @ (rewards - averages[places]) ** 2)
