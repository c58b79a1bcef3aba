"""The paper preset in plain NumPy, a round at a time, sharing no code with the product."""

from pathlib import Path

import numpy as np


def _variances(vectors, matrix):
    return np.einsum("ij,ji->i", vectors, np.linalg.solve(matrix, vectors.T))


class Hedge:
    def __init__(self, size):
        self.losses, self.gap = np.zeros(size), 0.01

    def weights(self):
        self.rate = np.log(len(self.losses)) / self.gap
        unnormalised = np.exp(self.rate * (self.losses.min() - self.losses))
        return unnormalised / unnormalised.sum()

    def feed(self, weights, gains):
        best = gains.max()
        self.gap += (
            best
            + np.log(weights @ np.exp(self.rate * (gains - best))) / self.rate
            - weights @ gains
        )
        self.losses -= gains


def pull_counts(algorithm, arms, means, delta, noise):
    """LinGame or LinGapE. `noise` is an iterator of draws."""
    count, dimension = arms.shape
    pulls, tracked = np.ones(count), np.ones(count)
    sums = np.array([mean + next(noise) for mean in means])
    learners = [Hedge(count) for _ in arms]
    while True:
        time, gram = pulls.sum(), arms.T @ (arms * pulls[:, None])
        ridged = gram + np.eye(dimension)
        estimate = np.linalg.solve(ridged, arms.T @ sums)
        leader = (arms @ estimate).argmax()
        directions = arms[leader] - np.delete(arms, leader, axis=0)
        gaps, beta = directions @ estimate, np.log((1 + np.log(time)) / delta)
        if algorithm == "lingape":
            threats = np.sqrt(2 * beta * _variances(directions, ridged)) - gaps
            if threats.max() <= 0:
                return pulls
            along = arms @ np.linalg.solve(ridged, directions[threats.argmax()])
            arm = (along**2 / (1 + _variances(arms, ridged))).argmax()
        else:
            if (gaps**2 / _variances(directions, gram)).min() > 2 * beta:
                return pulls
            weights = learners[leader].weights()
            design = arms.T @ (arms * (weights + 1e-14)[:, None])
            variances = _variances(directions, design)
            rival = (gaps**2 / variances).argmin()
            shift = (
                gaps[rival] / variances[rival] * arms @ np.linalg.solve(design, directions[rival])
            )
            reach = np.abs(shift) + np.sqrt(2 * np.log(time) * _variances(arms, ridged))
            learners[leader].feed(weights, np.minimum(reach**2 / 2, np.log(time)))
            tracked += weights
            arm = (pulls - tracked).argmin()
        pulls[arm] += 1
        sums[arm] += means[arm] + next(noise)


def table(text, name="arms.csv"):
    """Save rows that are parted by slashes, in the current folder."""
    Path(name).write_text(text.replace(" / ", "\n") + "\n", encoding="utf-8")
    return name
