"""What `Identifier` needs of a preset: the proved ones, and the learned one."""

from collections.abc import Hashable
from typing import NamedTuple, Protocol

from linbandits.checks import Indices, Matrix, Vector
from linbandits.identification.options import Said


class Assessment(NamedTuple):
    """A preset's view of the log, in the rewards' own units."""

    estimates: Matrix  # rows of estimates, lows and highs, with a column for each arm, then item
    verdict: str  # what a stop rests on
    findings: list[str]
    warnings: list[str]
    sigma: float | None
    shortfall: float | None = None
    samples_to_go: int | None = None
    twins: tuple[Hashable, ...] = ()
    rivals: tuple[Hashable, ...] = ()
    finalists: tuple[Hashable, ...] = ()
    expected_gap: float | None = None
    expected_gain: float | None = None


class Averager(Protocol):
    def __call__(self, items: Indices, shares: Matrix) -> Matrix:
        """Estimates, lows and highs of the averages that each row of `shares` takes of items."""


class Campaign(Protocol):
    @property
    def leader(self) -> Said | None: ...

    @property
    def settled(self) -> bool:
        """Whether the preset would stop, whatever the budget."""

    @property
    def guaranteed(self) -> bool: ...

    def absorb(self, places: Indices, rewards: Vector, times: Vector) -> None:
        """Take in rows that are being added to the journal."""

    def ask(self) -> int: ...

    def ask_batch(self, size: int, pending: Indices) -> dict[int, int]: ...

    def assess(self, batch: int, pending: Indices) -> Assessment: ...

    def averager(self, estimates: Matrix) -> Averager: ...
