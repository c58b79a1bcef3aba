"""The learned preset's ask and tell. Higher rewards are better, and the log is its only state."""

from functools import cached_property

import numpy as np

from linbandits.checks import Indices, Mask, Vector
from linbandits.learned.advice import Contest, caution_for
from linbandits.learned.batches import Batch, choose_batch
from linbandits.learned.data import cells_of, outlier_of
from linbandits.learned.factors import Factors
from linbandits.learned.fit import fit
from linbandits.learned.model import Posterior

MOST_CELLS = 3000
_OPENING = 10  # candidates that are spread out before any result steers
_FEWEST_FOR_ADVICE = 24
_NOTHING: Indices = np.zeros(0, dtype=np.int64)


class Belief:
    """All that follows from one log. `allowed` are the rows that may be measured and chosen."""

    def __init__(
        self, factors: Factors, arms: Indices, rewards: Vector, blocks: Indices | None = None,
        allowed: Mask | None = None, seed: int = 0, times: Vector | None = None,
    ) -> None:  # fmt: skip
        self.arms, self.seed, self.outlier = arms, seed, outlier_of(arms, rewards)
        blocks = 0 * arms if blocks is None else blocks
        self.cells = cells_of(arms, rewards, blocks, self.outlier, times)
        self.model = Posterior(factors, fit(factors, self.cells), self.cells.at_most(MOST_CELLS))
        order = np.random.default_rng(seed).permutation(factors.count)  # Row order breaks no tie.
        self.candidates = order if allowed is None else order[allowed[order]]
        self.measured = np.bincount(arms, minlength=factors.count)[self.candidates] > 0
        self.caution = caution_for(len(arms), 1 - self.measured.mean())
        # A high outlier may be the best arm or a slip of the pen, and only a repeat can tell.
        self.doubted = _NOTHING
        if (
            (found := self.outlier)
            and not found.repeated
            and rewards[found.row] > self.cells.centre
        ):
            self.doubted = np.intersect1d(arms[found.row], self.candidates)

    @cached_property
    def leader(self) -> int | None:
        if not len(self.arms) and len(self.candidates) > 1:
            return None
        known = self.candidates[np.argsort(~self.measured, kind="stable")]
        return int(known[self.model.means[known].argmax()])

    @cached_property
    def contest(self) -> Contest | None:
        if self.leader is None or not self.cells.scale:
            return None
        return Contest(self.model, self.candidates, self.leader, self.caution)

    @property
    def little_but_noise(self) -> bool:
        """Whether most of what was measured looks alike, while much is still unmeasured."""
        cells = self.cells
        if len(cells.arms) < _FEWEST_FOR_ADVICE or self.measured.mean() > 0.5:
            return False
        return bool(self.model.means[cells.arms].var() < self.model.sizes.noise)

    def advises_stop(self, tolerance: float, delta: float) -> bool:
        if len(self.candidates) == 1:
            return True
        if not self.contest or len(self.doubted) or self.little_but_noise:
            return False
        if len(self.arms) < min(_FEWEST_FOR_ADVICE, 4 * len(self.candidates)):
            return False
        return bool(self.contest.chances(tolerance / self.cells.scale).sum() <= delta)

    def batch(self, size: int, pending: Indices = _NOTHING) -> Batch:
        doubted = np.setdiff1d(self.doubted, pending)
        if size == len(doubted):
            return Batch(doubted, np.ones(size, dtype=np.int64), 0.0)
        opening = min(_OPENING, len(self.candidates)) - len(np.union1d(self.arms, pending))
        arms, counts, gain = choose_batch(
            self.model, self.candidates, np.append(pending, doubted), size - len(doubted),
            opening if self.cells.scale else size, np.random.default_rng(self.seed),
        )  # fmt: skip
        return Batch(np.append(doubted, arms), np.append(0 * doubted + 1, counts), gain)
