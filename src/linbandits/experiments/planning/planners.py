"""Each planner's worst loss over a family of two-rung problems, against the horizon."""

import numpy as np

from linbandits.instances import mdps
from linbandits.instances.temptation import largest_epsilon, step_cost
from linbandits.own_code import load_own
from linbandits.planning import exact
from linbandits.planning.budget import evaluation_error, theorem_budget
from linbandits.planning.gaussian import GaussianRollouts
from linbandits.planning.loop import core_estimator, iterate_policies
from linbandits.planning.protocols import Setting
from linbandits.planning.registry import starter
from linbandits.runner.jobs import Rows
from linbandits.seeds import Seeds

DIMENSION = 16
_COSTS = 2 ** np.arange(0, 3.1, 0.5)  # of staying, over the cost that least squares just hides


def worst_losses(
    _: None,
    seeds: Seeds,
    label: str,
    planner: str,
    gammas: list[float],
    alpha: float,
    file: str = "",
) -> Rows:
    """All planners get the same problems, and Theorem 6.1's iterations, rollouts and length."""
    start, probes = starter(load_own(file, planner) if file else planner), DIMENSION - 6
    epsilon = largest_epsilon(probes, max(*gammas, 0.9)) / 2
    for gamma in gammas:
        unit, multiples = step_cost(probes, epsilon, gamma), np.append(_COSTS, 1 / (1 - gamma))
        tasks = [mdps.two_rungs(DIMENSION, gamma, epsilon, True, cost=unit * m) for m in multiples]
        budget = theorem_budget(epsilon, gamma, DIMENSION, DIMENSION, alpha)
        setting = Setting(gamma, budget.iterations, evaluation_error(epsilon, DIMENSION))
        scored = [
            (t, core_estimator(t.features), exact.optimal_values(t.model, gamma)) for t in tasks
        ]
        for run, rng in seeds.each("planners", gamma):
            losses = []
            for task, estimator, optimal in scored:
                made, rollouts = start(setting), GaussianRollouts(task.model)
                iterates = iterate_policies(
                    made, estimator, rollouts, task.start, budget, gamma, rng
                )
                policies = [iterate.improved for iterate in iterates]
                losses.append(
                    exact.plan_loss(task.model, policies[0 if made.mixes else -1 :], gamma, optimal)
                )
            yield {
                "planner": label, "gamma": gamma, "horizon": 1 / (1 - gamma), "run": run,
                "loss": max(losses) / epsilon, "accuracy": setting.accuracy / epsilon,
                "iterations": budget.iterations,
            }  # fmt: skip
