import math

import numpy as np

from linbandits.checks import Matrix, Vector
from linbandits.design.kiefer_wolfowitz import core_set, leverages
from linbandits.instances.bandit import GaussianRewards
from linbandits.instances.regret import ladder, ladder_loss, ladder_means, random_signs
from linbandits.regret.elimination import Elimination
from linbandits.regret.loop import run_by_phase
from linbandits.runner.jobs import Rows
from linbandits.seeds import Seeds


def ladders(seeds: Seeds, dimensions: list[int]) -> list[Matrix]:
    instances = list(map(ladder, dimensions))
    if any(core_set(arms).weights[-1] for arms in instances):
        raise RuntimeError("the design measures the hidden arm, so the instance hides nothing")
    return instances


def _play(
    arms: Matrix, means: Vector, horizon: int, known: float, rng: np.random.Generator
) -> tuple[Elimination, GaussianRewards]:
    learner, rewards = (
        Elimination(arms, 1 / len(arms) / horizon, known),
        GaussianRewards(means, rng),
    )
    run_by_phase(learner, rewards, horizon)
    return learner, rewards


def regret_curves(
    instances: list[Matrix], seeds: Seeds, epsilons: list[float], horizon: int
) -> Rows:
    (arms,), decades = instances, math.log10(horizon)
    count, dimension = arms.shape
    times = np.logspace(2, decades, round(2 * decades) - 3)
    for epsilon in epsilons:
        for run, rng in seeds.each("curves", dimension):
            rewards = _play(arms, ladder_means(arms, epsilon), horizon, 0, rng)[1]
            cell = {"dimension": dimension, "arms": count, "epsilon": epsilon, "run": run}
            for time, regret in zip(
                times, np.interp(times, rewards.rounds, rewards.regret), strict=True
            ):
                yield cell | {"rounds": time, "regret": regret, "predicted": ladder_loss(dimension)}


def final_slopes(instances: list[Matrix], seeds: Seeds, epsilon: float, horizon: int) -> Rows:
    for arms in instances:
        count, dimension = arms.shape
        for case in ("adversarial", "known", "random"):
            for run, rng in seeds.each("slopes", dimension):
                errors = random_signs(count, epsilon, rng) if case == "random" else None
                means = ladder_means(arms, epsilon, errors)
                learner, rewards = _play(arms, means, horizon, epsilon * (case == "known"), rng)
                yield {
                    "case": case, "dimension": dimension, "run": run,
                    "slope": np.diff(rewards.regret)[-1] / np.diff(rewards.rounds)[-1] / epsilon,
                    "predicted": ladder_loss(dimension), "rank": learner.span.rank,
                    "g": leverages(learner.span, learner.weights).max(),
                    "kept_best": means[learner.active].max() == means.max(),
                }  # fmt: skip
