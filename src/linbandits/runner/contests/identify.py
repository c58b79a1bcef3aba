"""The runs of every identification experiment."""

from itertools import product
from typing import Any

from linbandits.checks import Declined
from linbandits.identification.options import Options
from linbandits.identification.setup import Setup
from linbandits.identification.trial import Trial, distinct_means, trials
from linbandits.own_code import load_own
from linbandits.runner.contests.cases import Case
from linbandits.runner.jobs import Rows
from linbandits.seeds import Seeds


def identify(
    instances: list[Case], seeds: Seeds, algorithm: str, label: str, cells: list[dict[str, Any]],
    cap: int, batch: int, source: dict[str, str] | None = None,
    threshold: dict[str, str] | None = None,
) -> Rows:  # fmt: skip
    """All algorithms and cells meet the same noise on an instance, which sharpens comparisons."""
    rule = load_own(source["file"], source["rule"]) if source else algorithm
    own = {"stopping": load_own(threshold["file"], threshold["name"])} if threshold else {}
    for case, cell in product(instances, cells):
        options, declined, stopping = Options(**case.options | cell | own), "", ""
        try:
            setup = Setup(case.arms, options, rule, case.items)
            generators = (rng for _, rng in seeds.each(case.name))
            results = list(trials(setup, case.means, generators, cap, batch, case.noise))
            stopping = threshold["label"] if threshold else setup.stopping
        except Declined as reason:
            declined = str(reason)
            results = [Trial(0, False, False, (), 0 * case.means.astype(int))] * len(seeds.runs)
        shared = {
            "instance": case.name, **case.tags, "algorithm": label, "preset": options.preset,
            "stopping": stopping, "question": options.question, "delta": options.delta,
            "declined": declined, "noise": "estimated" if options.estimate_sigma else options.noise,
        }  # fmt: skip
        for run, trial in zip(seeds.runs, results, strict=True):
            outcome = {"samples": trial.samples, "capped": trial.capped, "wrong": trial.wrong}
            yield shared | {"run": run, **outcome, "counts": trial.counts}


def times(instances: list[Case], seeds: Seeds, cells: list[dict[str, Any]]) -> Rows:
    for case, cell in product(instances, cells):
        setup = Setup(case.arms, Options(**case.options | cell), "uniform", case.items)
        problem, means = setup.problem, distinct_means(setup, case.means)
        design = setup.start_question(problem).complexity(problem, means, 1e-6)
        shared = {"instance": case.name, **case.tags, "question": problem.options.question}
        yield shared | {"time": design.value, "weights": design.weights}
