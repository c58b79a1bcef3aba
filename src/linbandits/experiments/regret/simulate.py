import math

import numpy as np

from linbandits.checks import Matrix, Vector
from linbandits.design.kiefer_wolfowitz import core_set, leverages
from linbandits.design.rounding import apportion
from linbandits.instances.best_arm import aimed
from linbandits.instances.regret import ladder, ladder_loss, ladder_means, random_signs
from linbandits.own_code import load_own
from linbandits.regret.elimination import Elimination
from linbandits.regret.environment import GaussianRewards
from linbandits.regret.loop import checkpoints, regret_curve, run_by_phase
from linbandits.regret.protocols import Setting
from linbandits.regret.registry import starter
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
                    "design_rank": np.linalg.matrix_rank(arms[learner.active][learner.weights > 0]),
                    "kept_best": means[learner.active].max() == means.max(),
                }  # fmt: skip


def _without_features(means: Vector, horizon: int, rng: np.random.Generator) -> float:
    """The regret of phased elimination when each arm stands alone."""
    rewards, active, size = GaussianRewards(means, rng), np.ones(len(means)), 1
    while (left := horizon - rewards.rounds[-1]) > 0:
        averages = rewards.pull(apportion(active, min(left, size * int(active.sum())))) / size
        width = math.sqrt(2 * math.log(len(means) * horizon) / size)
        active, size = active * (averages >= averages[active > 0].max() - 2 * width), 2 * size
    return rewards.regret[-1]


def many_arms(_: None, seeds: Seeds, counts: list[int], horizon: int) -> Rows:
    """Ever more arms on the sphere in d = 3. α is a covering's, whatever their number."""
    for count in counts:
        for run, rng in seeds.each("many arms", count):
            arms, means = aimed(3, count, rng)
            run_by_phase(
                Elimination(arms, horizon**-4.0), rewards := GaussianRewards(means, rng), horizon
            )
            yield {
                "arms": count, "run": run, "regret": rewards.regret[-1],
                "featureless": _without_features(means, horizon, rng),
                "bound": 3 * math.sqrt(horizon * math.log(horizon)),
            }  # fmt: skip


def contest(
    _: None, seeds: Seeds, label: str, algorithm: str, horizon: int, file: str = ""
) -> Rows:
    start, times = (
        starter(load_own(file, algorithm) if file else algorithm)[1],
        checkpoints(horizon),
    )
    arms, means = aimed(5, 30, seeds.one("contest"))
    for epsilon in (0, 0.2):
        errors = random_signs(len(arms), epsilon, seeds.one("contest errors"))
        for run, rng in seeds.each("contest"):
            regrets = regret_curve(
                start, Setting(arms, horizon, epsilon), means + errors, times, rng
            )
            cell = {"algorithm": label, "epsilon": epsilon, "run": run}
            yield from (
                cell | {"rounds": n, "regret": r} for n, r in zip(times, regrets, strict=True)
            )
