"""A campaign under the learned preset, whose stop is advice."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import ndtri

from linbandits.api.campaign import Assessment, Averager
from linbandits.api.journal import Journal, only_failed
from linbandits.api.results import figure
from linbandits.checks import Indices, Mask, Matrix, Vector
from linbandits.learned.advice import expected_gap
from linbandits.learned.factors import Factors
from linbandits.learned.learner import MOST_CELLS, Belief
from linbandits.tables.candidates import Arms


def factors_of(arms: Arms, unlisted: pd.DataFrame | None = None) -> Factors:
    if arms.factors is None:
        return Factors(list(arms.features.T), len(arms.names))
    table = arms.factors if unlisted is None else pd.concat([arms.factors, unlisted])
    columns = [
        pd.factorize(table[name])[0] if kind == "category" else table[name].to_numpy(float)
        for name, kind in arms.factors.dtypes.items()
    ]
    return Factors(columns, len(table))


def candidate_rows(arms: Arms) -> Indices:
    """Each row's candidate: the first row with its factors, unless the rows have names."""
    if arms.factors is None or arms.factors.columns.empty or not arms.numbered:
        return np.arange(len(arms.names))
    groups = arms.factors.groupby(list(arms.factors), sort=False, observed=True).ngroup().to_numpy()
    return np.unique(groups, return_index=True)[1][groups]


def _intervals(belief: Belief, sign: int, delta: float, means: Vector, variances: Vector) -> Matrix:
    centre, scale = sign * belief.cells.centre, belief.cells.scale
    if not scale:
        return np.outer([centre, np.nan, np.nan], np.ones(len(means)))
    reach = -ndtri(delta / 2) * belief.caution * np.sqrt(variances)
    return centre + scale * (sign * means + np.outer([0, -1, 1], reach))


def _averages(belief: Belief, sign: int, delta: float, items: Indices, shares: Matrix) -> Matrix:
    variances = (shares @ belief.model.covariance(items, items) * shares).sum(axis=1)
    return _intervals(belief, sign, delta, shares @ belief.model.means[items], variances.clip(0))


class Advised:
    guaranteed = False
    _belief: Belief | None

    def __init__(
        self, arms: Arms, journal: Journal, sign: int, delta: float, tolerance: float, seed: int
    ) -> None:
        self.arms, self.journal, self.sign, self.seed = arms, journal, sign, seed
        self.delta, self.tolerance = delta, tolerance
        self.rows = candidate_rows(arms)
        self.widen(None)

    def widen(self, unlisted: pd.DataFrame | None) -> None:
        """Let the model also learn from things that were measured but cannot be chosen."""
        self.factors, self._belief = factors_of(self.arms, unlisted), None
        self._merged = np.append(self.rows, np.arange(len(self.rows), self.factors.count))

    def absorb(self, places: Indices, rewards: Vector, times: Vector) -> None:
        self._belief = None

    def _allowed(self) -> tuple[Mask, Mask]:
        """The candidates, and those set aside because they only ever fail."""
        listed = np.isin(np.arange(self.factors.count), self.rows)
        failing = listed & only_failed(self.journal, self._merged)
        failing &= (listed & ~failing).any()
        return listed & ~failing, failing

    @property
    def belief(self) -> Belief:
        journal = self.journal
        self._belief = self._belief or Belief(
            self.factors, self._merged[journal.places], self.sign * journal.rewards,
            journal.blocks, self._allowed()[0], self.seed, journal.times,
        )  # fmt: skip
        return self._belief

    @property
    def leader(self) -> int | None:
        return self.belief.leader

    @property
    def settled(self) -> bool:
        return self.belief.advises_stop(self.tolerance, self.delta)

    def ask(self) -> int:
        return next(iter(self.ask_batch(1, self.journal.pending[self.journal.pending >= 0])))

    def ask_batch(self, size: int, pending: Indices) -> dict[int, int]:
        arms, counts, _ = self.belief.batch(size, self._merged[pending])
        return dict(zip(arms.tolist(), counts.tolist(), strict=True))

    def set_aside(self) -> list[str]:
        failing = np.flatnonzero(self._allowed()[1])
        return [
            f"Arms that failed twice and never gave a result are set aside: {len(failing):,}, "
            f"such as {self.arms.names[first]}. To try one again, delete its rows."
            for first in failing[:1]
        ]

    def _warnings(self) -> list[str]:
        belief, names, warnings = self.belief, self.arms.names, []
        if len(belief.arms) > 1 and not belief.cells.scale:
            warnings.append("Every outcome so far is the same, so the search is still blind.")
        if belief.little_but_noise:
            warnings.append(
                "The measurements so far show little but noise. A rare good arm may be anywhere, "
                "and no model can rule that out, so no stop is advised."
            )
        if outlier := belief.outlier:
            place, value = self.journal.places[outlier.row], self.journal.rewards[outlier.row]
            arm = f"arm {names[place]}" if place < len(names) else "a withdrawn arm"
            fate = (
                "Its repeats disagree, so it is left out"
                if outlier.repeated
                else "Until it is repeated, it counts as just past them"
            )
            warnings.append(
                f"The outcome {value:g} of {arm} is an outlier, far from all others. {fate}. If it "
                "is a slip, correct it or mark it failed."
            )
        warnings += self.set_aside()
        if len(belief.cells.arms) > MOST_CELLS:
            warnings.append(
                f"The model uses {MOST_CELLS:,} of the measured arms: the highest half of that "
                "number, and an even spread of the rest."
            )
        return warnings

    def assess(self, batch: int, pending: Indices) -> Assessment:
        belief, model, scale = self.belief, self.belief.model, self.belief.cells.scale
        estimates = _intervals(belief, self.sign, self.delta, model.means, model.variances)
        estimates[:, ~self._allowed()[0] | (not len(belief.arms))] = np.nan
        verdict = "This is a learned model's advice, and no proof."
        found = Assessment(estimates[:, self.rows], verdict, [], self._warnings(), None)
        if (leader := belief.leader) is None or not (contest := belief.contest):
            return found
        rng, (estimate, low, high) = np.random.default_rng(self.seed), estimates[:, leader]
        nearest = contest.rivals[np.argsort(contest.leads / contest.spreads, kind="stable")[:3]]
        rivals = tuple(self.arms.names[rival] for rival in nearest)
        gap, sigma = (
            scale * expected_gap(model, belief.candidates, leader, belief.caution, rng),
            scale * model.sizes.noise**0.5,
        )
        gain = scale * belief.batch(batch, self._merged[pending]).gain if batch else None
        behind = scale * contest.shortfall(self.delta)
        found.findings.append(
            f"Its mean is about {figure(estimate)}, with a {100 - 100 * self.delta:.4g}% interval "
            f"of {figure(low)} to {figure(high)}. The noise is about σ = {sigma:.3g}."
        )
        if rivals:
            wanted = (
                f"A stop is advised once that is below {self.tolerance:g}."
                if self.tolerance
                else "Give a tolerance, and a stop is advised once that is below it."
            )
            doubt = (
                f"Another arm may still be better by {behind:.3g}. {wanted * (not self.settled)}"
                if behind > 0
                else "None is likely to be better."
            )
            found.findings.append(
                f"Its nearest rivals are {', '.join(map(str, rivals))}. {doubt}".rstrip()
            )
            soon = "" if gain is None else f", and the next {batch:,} about {max(gain, 0):.2g}"
            found.findings.append(f"Measuring without end is likely to gain about {gap:.2g}{soon}.")
        return found._replace(
            sigma=sigma, shortfall=behind, rivals=rivals, expected_gap=gap, expected_gain=gain
        )

    def averager(self, estimates: Matrix) -> Averager:
        return partial(_averages, self.belief, self.sign, self.delta)
