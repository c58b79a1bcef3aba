import numpy as np

from linbandits.instances.features import sphere
from linbandits.instances.regret import linucb_trap, random_signs
from linbandits.regret import linucb
from linbandits.regret.loop import play_rounds
from linbandits.regret.protocols import Setting
from linbandits.runner.jobs import Rows
from linbandits.seeds import Seeds

_CATALOGUE, _ON_OFFER = 32, 5


def trap(_: None, seeds: Seeds, epsilons: list[float], lengths: list[float]) -> Rows:
    for epsilon in epsilons:
        for length in lengths:
            horizon = 4 * round(length / epsilon**2 / 4)
            # The printed arm (2, 1) is longer than the appendix assumes, so try it at length 1 too.
            for scale in (1.0, 5**-0.5) if length == max(lengths) else (1.0,):
                (arms, means), offers = linucb_trap(epsilon, horizon, scale)
                for modified in (False, True):
                    learner = linucb.start_known(Setting(arms, horizon, modified * epsilon))
                    regret = play_rounds(learner, offers, means, np.zeros(horizon))
                    cell = {"epsilon": epsilon, "length": length, "scale": scale}
                    yield cell | {"modified": modified, "share": regret.mean()}


def contexts(_: None, seeds: Seeds, dimension: int, epsilons: list[float], horizon: int) -> Rows:
    times = np.geomspace(100, horizon, 12).round().astype(int)
    for epsilon in epsilons:
        for run, rng in seeds.each("contexts", dimension):
            arms = sphere(dimension, _CATALOGUE, rng)
            means = arms @ sphere(dimension, 1, rng)[0] + random_signs(_CATALOGUE, epsilon, rng)
            offers = rng.integers(_CATALOGUE, size=(horizon, _ON_OFFER))
            noise = rng.standard_normal(horizon)
            for modified in (False, True) if epsilon else (True,):  # At ε = 0 they are the same.
                learner = linucb.start_known(Setting(arms, horizon, modified * epsilon))
                regret = play_rounds(learner, offers, means, noise).cumsum()
                cell = {
                    "dimension": dimension,
                    "epsilon": epsilon,
                    "modified": modified,
                    "run": run,
                }
                yield from (cell | {"rounds": n, "regret": regret[n - 1]} for n in times)
