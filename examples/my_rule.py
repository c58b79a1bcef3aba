"""A sampling rule of your own: challenge the leader, and measure what best tells the two apart."""

import numpy as np


def choose(seen):
    """`seen` is a `linbandits.Observations`. Return the number of a row of `seen.arms`."""
    differences = seen.arms[seen.leader] - seen.arms
    solved = differences @ seen.inverse
    widths = np.sqrt(np.maximum((solved * differences).sum(axis=1), 0))
    threats = seen.means + np.sqrt(2 * np.log(seen.counts.sum() / seen.delta)) * widths
    threats[seen.leader] = -np.inf
    rival = threats.argmax()
    leverages = ((seen.arms @ seen.inverse) * seen.arms).sum(axis=1)
    return int(((seen.arms @ solved[rival]) ** 2 / (1 + leverages)).argmax())
