"""The measurements of named arms, in the rewards' own units."""

from collections.abc import Hashable, Sequence

import numpy as np

from linbandits.checks import InputError


class Tally:
    def __init__(self, names: Sequence[Hashable]) -> None:
        self._places = {name: place for place, name in enumerate(names)}
        self.counts, self.averages = np.zeros(len(names), dtype=np.int64), np.zeros(len(names))
        self.scatter = 0.0  # the sum of squares of replicates about their arms' averages

    def place(self, arm: Hashable) -> int:
        if not isinstance(arm, Hashable) or arm not in self._places:
            raise InputError(
                f"{arm!r} is not an arm; the first is called {next(iter(self._places))!r}"
            )
        return self._places[arm]

    def add(self, place: int, reward: float) -> None:
        """Welford's update, which a large offset does not disturb."""
        self.counts[place] += 1
        step = reward - self.averages[place]
        self.averages[place] += step / self.counts[place]
        self.scatter += step * (reward - self.averages[place])
