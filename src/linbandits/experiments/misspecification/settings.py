import math
from collections.abc import Iterator
from typing import Any

from linbandits.experiments.misspecification.cases import BEST_ARM, OTHERS, lifted
from linbandits.identification.presets import PRESETS
from linbandits.identification.registry import QUESTIONS, module_of
from linbandits.runner.contests.describe import built, case, characteristic_times, contest
from linbandits.runner.jobs import Job, Outputs
from linbandits.runner.schema import (
    Count,
    Fraction,
    NonNegative,
    Runs,
    Section,
    Shared,
    Some,
)


class Settings(Section):
    delta: Fraction = 0.05
    epsilons: Some[NonNegative] = [0, 0.01, 0.02, 0.03, 0.04, 0.1, 0.15]  # at angle π/6
    runs: Runs = 100
    narrow_epsilons: Some[NonNegative] = [0, 0.001, 0.002, 0.0025, 0.005]  # at angle 0.1
    narrow_runs: Runs = 20
    narrow_batch: Count = 20_000
    adversarial_runs: Runs = 2000
    price_runs: Runs = 200  # for the safe preset's price at ε = 0 and δ = 0.01
    mislid_runs: Runs = 10
    max_samples: Count = 50_000_000


def jobs(settings: Settings, shared: Shared) -> Iterator[Job]:
    delta, default, cap = {"delta": settings.delta}, PRESETS["safe"].algorithm, settings.max_samples
    rules: dict[str, list[dict[str, Any]]] = {
        "lingame": [delta | {"preset": "paper", "epsilon": 0}],
        default: [delta | {"preset": "safe"}],
        "featureless": [delta | {"preset": "safe", "stopping": "featureless"}],
    }
    exact = [lifted(math.pi / 6, e, 0, panel="exact") for e in settings.epsilons]
    worst = [lifted(math.pi / 6, e, e, panel="worst") for e in settings.epsilons]
    narrow = [lifted(0.1, e, 0, panel="narrow") for e in settings.narrow_epsilons]
    yield characteristic_times("times", built(*exact, *worst, *narrow), [{}])
    for rule, cells in rules.items():
        batch = 1 if rule == "lingame" else settings.narrow_batch
        yield contest(
            "sweeps", rule, built(*exact, *worst), cells, settings.runs, cap, shared, 5000
        )
        yield contest(
            "sweeps", rule, built(*narrow), cells, settings.narrow_runs, cap, shared, 1000, batch
        )
    lost = built(lifted(math.pi / 6, 0.1, 0))  # Here the features cannot settle the question.
    yield contest(
        "no_fallback", "lingape", lost, rules[default], 10, min(cap, 50_000), shared, 1000
    )
    yield from _adversarial_jobs(settings, shared)
    yield from _cost_jobs(settings, shared)


def _adversarial_jobs(settings: Settings, shared: Shared) -> Iterator[Job]:
    delta, runs, cap = {"delta": settings.delta}, settings.adversarial_runs, settings.max_samples
    default, safe, tenth = (
        PRESETS["safe"].algorithm,
        [delta | {"preset": "safe"}],
        max(runs // 10, 2),
    )
    first = built(*(each | {"guarantee": "best arm"} for each in BEST_ARM))
    others = built(
        *(each | {"guarantee": name} for name, cases in OTHERS.items() for each in cases)
    )
    asked = tuple(module_of("questions", start) for start in QUESTIONS.values())
    for instances in (first, others):
        job = contest("adversarial", default, instances, safe, runs, cap, shared, 20_000)
        yield job._replace(modules=(modules := (*job.modules, *asked)))
    # The paper preset is there for contrast, and on some cases would never stop.
    paper = [delta | {"preset": "paper", "epsilon": 0}]
    yield contest("adversarial", "lingame", first, paper, tenth, min(cap, 20_000), shared, 20_000)
    yield Job(
        "adversarial", "logs", delta | {"control": False}, None, runs, 20_000, modules=modules
    )
    modules += module_of("stopping", "likelihood_ratio"), module_of("rules", "tracking")
    yield Job("hasty", "hasty", delta, others, tenth, modules=modules)
    yield Job("hasty", "logs", delta | {"control": True}, None, tenth, modules=modules)


def _cost_jobs(settings: Settings, shared: Shared) -> Iterator[Job]:
    default, cap, strict = PRESETS["safe"].algorithm, settings.max_samples, {"delta": 0.01}
    priced = built(case("angle 0.1", "three_arms", 0.1), case("sphere, d = 12", "sphere", 12))
    presets: list[dict[str, Any]] = [
        {"preset": "paper"}, {"preset": "safe"},
        {"preset": "paper", "stopping": "proved", "norm_bound": 1.0},
    ]  # fmt: skip
    cells = [strict | preset for preset in presets]
    yield contest("price", "lingame", priced, cells, settings.price_runs, cap, shared, 20_000)

    safe = [{"preset": "safe", "delta": settings.delta}]
    many = built(case("10,000 arms", "sphere", 10, 10_000, options={"tolerance": 0.3}))
    yield contest("many", default, many, safe, settings.narrow_runs, cap, shared, 500)
    alone = [safe[0] | {"stopping": "featureless"}]
    yield contest("many", "featureless", many, alone, 2, min(cap, 10_000), shared, 500)

    worst, safe = built(lifted(math.pi / 6, 0.04, 0.04)), [strict | {"preset": "safe"}]
    yield characteristic_times("tight_time", worst, [{}])
    for rule, stopping, runs in (
        (default, "safe", settings.price_runs),
        ("featureless", "featureless", settings.narrow_runs),
        ("mislid", "mislid", settings.mislid_runs),
    ):
        yield contest(
            "tight", rule, worst, [safe[0] | {"stopping": stopping}], runs, cap, shared, 200
        )


def outputs(settings: Settings, shared: Shared) -> Outputs:
    caption = (
        "Three arms whose means are within ε of the features' span. Under the worst errors (an "
        "adversarial instance) the paper preset becomes confidently wrong, and the safe preset "
        "does not. The safe preset uses the features while they help, and then costs about as "
        "much as a rule with no features. The last panel has MisLid with its proved threshold."
    )
    return Outputs({"misspecified_identification": caption}, ("adversarial_cases",))
