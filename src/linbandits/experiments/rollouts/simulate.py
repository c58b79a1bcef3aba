from linbandits.instances import mdps
from linbandits.planning import exact
from linbandits.planning.budget import Budget, loss_bound, theorem_budget
from linbandits.planning.loop import core_estimator, iterate_policies
from linbandits.planning.policy_iteration import PolicyIteration
from linbandits.planning.simulator import SimulatorRollouts, ToyText
from linbandits.planning.tabular import CountRollouts
from linbandits.runner.jobs import Rows
from linbandits.seeds import Seeds

_DIMENSION, _EPSILON, _ITERATIONS = 8, 5e-4, 5


def budgets(_: None, seeds: Seeds, states: list[int], rollouts: list[int], gamma: float) -> Rows:
    iterations, _rollouts, length = theorem_budget(_EPSILON, gamma, _DIMENSION, _DIMENSION, 0.05)
    bound = loss_bound(_EPSILON, gamma, _DIMENSION, iterations) / _EPSILON
    for size in states:
        for run, rng in seeds.each("budgets"):
            task = mdps.benign(_DIMENSION, gamma, _EPSILON, size, rng)
            estimator, optimal = (
                core_estimator(task.features),
                exact.optimal_values(task.model, gamma),
            )
            for budget in (Budget(_ITERATIONS, number, length) for number in rollouts):
                *_earlier, last = iterate_policies(
                    PolicyIteration(),
                    estimator,
                    CountRollouts(task.model),
                    task.start,
                    budget,
                    gamma,
                    rng,
                )
                yield {
                    "states": size, "run": run, "rollouts": budget.rollouts, "bound": bound,
                    "samples": budget.samples(len(estimator.core)),
                    "loss": exact.loss(task.model, last.improved, gamma, optimal) / _EPSILON,
                }  # fmt: skip


def lake(_: None, seeds: Seeds, rollouts: list[int], gamma: float) -> Rows:
    import gymnasium

    task = mdps.frozen_lake(gamma)
    estimator, optimal = core_estimator(task.features), exact.optimal_values(task.model, gamma)
    for number in rollouts:
        budget = Budget(_ITERATIONS, number, round(4 / (1 - gamma)))
        for run, rng in seeds.each("lake", number):
            simulator = SimulatorRollouts(ToyText(gymnasium.make("FrozenLake-v1")))
            *_earlier, last = iterate_policies(
                PolicyIteration(), estimator, simulator, task.start, budget, gamma, rng
            )
            yield {
                "rollouts": number, "run": run, "samples": simulator.samples,
                "loss": exact.loss(task.model, last.improved, gamma, optimal),
                "first_loss": exact.loss(task.model, task.start, gamma, optimal),
            }  # fmt: skip
