"""What to measure next.

Each pick is the one whose measurement is expected to raise the best estimate most: the knowledge
gradient, on the candidate's own mean. The model then counts the pick as measured, with a result
that is not yet known, so the next pick goes elsewhere unless a repeat pays.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import erfcx

from linbandits.checks import Indices, Matrix, Vector
from linbandits.design.rounding import apportion
from linbandits.learned.model import Posterior

_POOL, _MOST_STEPS = 400, 1000


class Batch(NamedTuple):
    arms: Indices
    counts: Indices
    gain: float  # how much it is expected to raise the leader's mean


def _log_gains(means: Vector, moves: Vector) -> Vector:
    """log E(move · Z - distance)₊, with the distance to the best other mean."""
    others = np.full(len(means), means.max())
    others[means.argmax()] = np.sort(means)[-2:][0]
    z = np.minimum(np.abs(means - others) / moves, 1e4)
    return (
        np.log(moves * np.maximum(1 - z * np.sqrt(np.pi / 2) * erfcx(z / 2**0.5), 1e-9)) - z**2 / 2
    )


def hopeful(model: Posterior, candidates: Indices, size: int) -> Indices:
    """The leader, and then those that could be highest. Ties keep the candidates' order."""
    hope = model.means[candidates] + 2 * np.sqrt(model.variances[candidates])
    hope[model.means[candidates].argmax()] = np.inf
    return candidates[np.argsort(-hope.round(9), kind="stable")[:size]]


def choose_batch(
    model: Posterior, candidates: Indices, pending: Indices, size: int, opening: int,
    rng: np.random.Generator,
) -> Batch:  # fmt: skip
    """The first `opening` picks are the least known. `candidates` come in a random order."""
    steps, pending = min(size, _MOST_STEPS), pending[-_MOST_STEPS:]
    room = max(_POOL, 3 * steps) + len(pending)
    pool = candidates[:room] if opening >= steps else hopeful(model, candidates, room)
    choosable = len(pool)
    pool = np.append(pool, np.setdiff1d(pending, pool))
    waiting = np.isin(pool, pending)
    barred = np.where(waiting & (not waiting[:choosable].all()), np.inf, 0)[:choosable]
    covariance, means = model.covariance(pool, pool), model.means[pool[:choosable]]
    variances, picks = covariance.diagonal().copy(), np.zeros(choosable)
    moves: Matrix = np.zeros((len(pending) + steps, len(pool)))
    for step in range(len(moves)):
        if step < len(pending):
            pick, noise = int((pool == pending[step]).argmax()), model.sizes.noise
        else:
            noise, unsure = model.sizes.noise * steps / size, variances[:choosable]
            opens = step - len(pending) < opening
            scores = unsure if opens else _log_gains(means, unsure / np.sqrt(unsure + noise))
            pick = int((scores.round(9) - barred).argmax())
            picks[pick] += 1
        left = covariance[pick] - moves[:step, pick] @ moves[:step]
        moves[step] = left / np.sqrt(variances[pick] + noise)
        variances = np.maximum(variances - moves[step] ** 2, 1e-12)
    draws = rng.standard_normal((100, len(moves))) @ moves[:, :choosable]
    gain = (means + np.vstack([draws, -draws])).max(axis=1).mean() - means.max()
    return Batch(pool[:choosable][picks > 0], apportion(picks[picks > 0], size), float(gain))
