import numpy as np

from linbandits.design.games import game_value
from linbandits.design.kiefer_wolfowitz import g_optimal
from linbandits.design.oracle import best_arm_design
from linbandits.design.saddle import saddle_frank_wolfe
from linbandits.design.transductive import transductive, xy_optimal
from linbandits.runner.contests.cases import Case
from linbandits.runner.jobs import Rows
from linbandits.seeds import Seeds


def designs(instances: list[Case], seeds: Seeds, steps: list[int]) -> Rows:
    for name, arms, means, _, tags, _ in instances:
        best, rivals = means.argmax(), means < means.max()
        gaps = means[best] - means[rivals]
        first, second = np.triu_indices(len(arms), 1)
        weighted = (arms[best] - arms[rivals]) / gaps[:, None]
        for design, targets, solved, factor in (
            ("AB*", weighted, transductive(arms, weighted), 2),
            ("AB_dir", arms[first] - arms[second], xy_optimal(arms), 2 / gaps.min() ** 2),
            ("AA", arms, g_optimal(arms), 8 / gaps.min() ** 2),
        ):
            for number in steps:
                weights = saddle_frank_wolfe(arms, targets, number)
                inverse = np.linalg.inv(arms.T @ (arms * (weights + 1e-12)[:, None]))
                worst = ((targets @ inverse) * targets).sum(axis=1).max()
                yield {
                    "instance": name, "angle": tags.get("angle", np.nan), "design": design,
                    "time": factor * solved.value, "gap": solved.gap, "weights": solved.weights,
                    "steps": number, "saddle_weights": weights,
                    "excess": worst / solved.lower_bound - 1,
                }  # fmt: skip


def games(instances: list[Case], seeds: Seeds) -> Rows:
    """Cutting planes are slow in many dimensions, so only the small instances are played."""
    for name, arms, means, *_ in (case for case in instances if case.arms.shape[1] <= 3):
        yield {
            "instance": name, "time": best_arm_design(arms, means).value,
            "game": game_value(arms, means, [int(means.argmax())]),
            "convexified": game_value(arms, means, range(len(arms))),
        }  # fmt: skip
