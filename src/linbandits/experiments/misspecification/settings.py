import math
from collections.abc import Iterator
from typing import Any

from linbandits.identification.presets import PRESETS
from linbandits.runner.contests.describe import built, case, characteristic_times, contest
from linbandits.runner.jobs import Instances, Job, Outputs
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
    price_runs: Runs = 400  # for the safe preset's price at ε = 0 and δ = 0.01
    max_samples: Count = 50_000_000


def _lifted(angle: float, epsilon: float, lift: float, **more: Any) -> dict[str, Any]:
    name = f"angle {angle:.3g}, ε = {epsilon:g}" + (", worst errors" if lift else "")
    return case(
        name, "three_arms", angle, 2, lift, options={"epsilon": epsilon}, epsilon=epsilon, **more
    )


def _adversarial() -> Instances:
    wide, easy = math.pi / 6, [0, 0, 0.5]
    return built(
        _lifted(wide, 0.01, 0.01),
        _lifted(wide, 0.15, 0.15),
        case("means less 100", "orthogonal", easy, offset=-100),
        case("a curve plus 1e6", "polynomial", 2, 5, 0.3, offset=1e6),
        case("features times 1e-6", "three_arms", wide, scale=1e-6),
        case("features times 1e6", "three_arms", wide, scale=1e6),
        case("gap just over the tolerance", "orthogonal", [0, 0.201], options={"tolerance": 0.2}),
        case("a tie, and a near tie", "orthogonal", [0, 0.301, 0.301], options={"tolerance": 0.3}),
        case("uniform noise", "three_arms", wide, noise="uniform"),
        case("noise of ±1", "three_arms", wide, noise="sign"),
    )


def jobs(settings: Settings, shared: Shared) -> Iterator[Job]:
    delta, default, cap = {"delta": settings.delta}, PRESETS["safe"].algorithm, settings.max_samples
    rules: dict[str, list[dict[str, Any]]] = {
        "lingame": [delta | {"preset": "paper", "epsilon": 0}],
        default: [delta | {"preset": "safe"}],
        "featureless": [delta | {"preset": "safe", "stopping": "featureless"}],
    }
    exact = [_lifted(math.pi / 6, e, 0, panel="exact") for e in settings.epsilons]
    worst = [_lifted(math.pi / 6, e, e, panel="worst") for e in settings.epsilons]
    narrow = [_lifted(0.1, e, 0, panel="narrow") for e in settings.narrow_epsilons]
    yield characteristic_times("times", built(*exact, *worst, *narrow), [{}])
    for rule, cells in rules.items():
        batch = 1 if rule == "lingame" else settings.narrow_batch
        yield contest(
            "sweeps", rule, built(*exact, *worst), cells, settings.runs, cap, shared, 5000
        )
        yield contest(
            "sweeps", rule, built(*narrow), cells, settings.narrow_runs, cap, shared, 1000, batch
        )
    yield contest(
        "adversarial",
        default,
        _adversarial(),
        rules[default],
        settings.adversarial_runs,
        cap,
        shared,
        50_000,
    )
    # The paper preset is there for contrast, and on some cases would never stop.
    contrast = max(settings.adversarial_runs // 10, 2)
    yield contest(
        "adversarial",
        "lingame",
        _adversarial(),
        rules["lingame"],
        contrast,
        min(cap, 20_000),
        shared,
        20_000,
    )
    priced = built(case("angle 0.1", "three_arms", 0.1), case("sphere, d = 12", "sphere", 12))
    for rule, preset in (("lingame", "paper"), (default, "safe")):
        yield contest(
            "price",
            rule,
            priced,
            [{"preset": preset, "delta": 0.01}],
            settings.price_runs,
            cap,
            shared,
            20_000,
        )
    many = built(case("10,000 arms", "sphere", 10, 10_000, options={"tolerance": 0.3}))
    yield contest("many", default, many, rules[default], settings.narrow_runs, cap, shared, 500)


def outputs(settings: Settings, shared: Shared) -> Outputs:
    caption = (
        "Three arms whose means are within ε of the features' span. Under the worst errors (an "
        "adversarial instance) the paper preset becomes confidently wrong, and the safe preset "
        "does not. The safe preset uses the features while they help, and then costs about as "
        "much as a rule with no features."
    )
    return Outputs({"misspecified_identification": caption}, ("adversarial_cases",))
