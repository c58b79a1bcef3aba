"""What the safe preset's other guarantees cost, each beside its nearest alternative."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from linbandits.reporting.estimates import Tables, pulls_interval, quoted, ratio_interval
from linbandits.reporting.verdicts import OURS, Finding, claim, decided, select
from linbandits.runner.contests.describe import built, case, contest
from linbandits.runner.jobs import Job, Outputs
from linbandits.runner.schema import Count, Dimension, Fraction, Runs, Section, Shared, Some

TABLE = "guarantee_costs.csv"


class Settings(Section):
    delta: Fraction = 0.05
    runs: Runs = 400  # for an unknown σ on few arms
    long_runs: Runs = 40  # for all else
    transductive_dimensions: Some[Dimension] = [20, 40]
    max_samples: Count = 50_000_000


def jobs(settings: Settings, shared: Shared) -> Iterator[Job]:
    def job(table: str, cases: Any, *cells: Any, rule: str = "robust-gap", **more: int) -> Job:
        told = [
            {"preset": "safe", "delta": settings.delta} | cell
            for cell in cells or [dict[str, Any]()]
        ]
        sizes = {"runs": settings.long_runs, "cap": settings.max_samples, "batch": 1} | more
        runs, cap, batch = sizes.values()
        return contest(table, rule, built(*cases), told, runs, cap, shared, 500, batch)

    unknown = {"estimate_sigma": True}
    few = (
        case("two arms", "orthogonal", [0.26, 0]),
        case("three arms", "three_arms", 0.29),
        case("ten arms", "orthogonal", [0.62] + [0] * 9),
    )
    yield job("sigma", few, {}, unknown, runs=settings.runs)
    yield job(
        "guessed", [each | {"noise": "quiet"} for each in few], {"sigma": 1.5}, runs=settings.runs
    )
    many = (
        case("200 unrelated arms", "orthogonal", [1.5] + [0] * 199),
        case("200 arms in d = 5", "gaussian", 5, 200),
    )
    yield job("many", many, {}, unknown, runs=max(settings.long_runs // 2, 2))
    rates = (
        case("2% and 2.4%", "orthogonal", [0.02, 0.024]),
        case("49% and 51%", "orthogonal", [0.49, 0.51]),
    )
    yield job("rates", rates, {"sigma": 0.5}, {"noise": "bernoulli"}, batch=5000)
    top = {"question": "top-m", "top": 10, "sigma": 0.1, "tolerance": 0.1}
    yield job("top", [case("top 10 of 5000", "aimed", 10, 5000)], top)
    alone = top | {"stopping": "featureless"}
    yield job(
        "top",
        [case("top 10 of 5000", "aimed", 10, 5000)],
        alone,
        runs=2,
        cap=5000,
        batch=5000,
        rule="uniform",
    )
    twins = [
        case(f"transductive, d = {d}", "unmeasured_twins", d)
        for d in settings.transductive_dimensions
    ]
    yield job("items", twins)
    yield job("items", twins, {"stopping": "own"}, rule="rage")
    yield job("items", twins[:1], rule="uniform", runs=4)


def outputs(settings: Settings, shared: Shared) -> Outputs:
    return Outputs({}, ("guarantee_costs",))


def summarise(runs: Tables) -> Tables:
    keys = ["instance", "algorithm", "stopping", "noise"]
    rows = [
        (*key, len(cell), cell.wrong.sum(), cell.capped.sum(), *pulls_interval(cell))
        for key, cell in pd.concat(t for name, t in runs.items() if name != "guessed").groupby(
            keys, sort=False
        )
    ]
    columns = [*keys, "runs", "wrong", "capped", "pulls", "low", "high"]
    return {"guarantee_costs": pd.DataFrame(rows, columns=columns)}


def _ratios(rows: pd.DataFrame, noise: str) -> dict[str, Any]:
    pulls = rows.pivot_table("samples", ["instance", "run"], "noise", sort=False)
    cells = pulls.groupby("instance", sort=False)
    return {name: ratio_interval(cell[noise], cell.gaussian) for name, cell in cells}


def _at_most(ratios: dict[str, Any], limit: float, more: str = "") -> Finding:
    each = "; ".join(f"{quoted(ratio)} on {name}" for name, ratio in ratios.items())
    low, high = (max(ratio[end] for ratio in ratios.values()) for end in (1, 2))
    return Finding(f"{each}.{more}", decided(high <= limit, low > limit))


@claim(
    OURS,
    "The cost of an unknown σ",
    "Estimating σ costs little more than being told it.",
    "On up to 10 arms that take about 1000 pulls or more, the ratio's interval is at most 1.35.",
    TABLE,
    control="Guessing a σ that is half too large",
)
def unknown_sigma(runs: Tables, control: bool) -> Finding:
    if control:
        told = select(runs["sigma"], noise="gaussian")
        return _at_most(
            _ratios(pd.concat([told, runs["guessed"].assign(noise="guess")]), "guess"), 1.35
        )
    many = _at_most(_ratios(runs["many"], "estimated"), 1.35).measured
    return _at_most(_ratios(runs["sigma"], "estimated"), 1.35, f" Beside those: {many}")


@claim(
    OURS,
    "Rare successes",
    "With 0/1 outcomes at low rates, the proof gains from their small variance.",
    "At 2% and 2.4%, it needs at most a quarter of the pulls that σ = 0.5 needs.",
    TABLE,
    control="Rates near one half",
)
def rare(runs: Tables, control: bool) -> Finding:
    rows = select(runs["rates"], instance="49% and 51%" if control else "2% and 2.4%")
    return _at_most(_ratios(rows, "bernoulli"), 0.25)


@claim(
    OURS,
    "Top-m on thousands of arms",
    "With good features, it stops after fewer pulls than there are arms.",
    "For the top 10 of 5000 unit arms in d = 10, with σ and the tolerance 0.1, every run does so.",
    TABLE,
    control="No features",
)
def top_ten(runs: Tables, control: bool) -> Finding:
    rows = select(runs["top"], stopping="featureless" if control else "safe")
    measured = (
        f"{quoted(pulls_interval(rows))} pulls; {rows.wrong.sum()} of {len(rows)} runs wrong."
    )
    return Finding(measured, (rows.samples < 5000).all())


@claim(
    OURS,
    "Separate items",
    "On the transductive instances of Fiez et al., the safe preset needs no more pulls than RAGE.",
    "At each d, its interval is below RAGE's, both with proved thresholds.",
    TABLE,
    control="Uniform sampling",
)
def transductive(runs: Tables, control: bool) -> Finding:
    cells = select(runs["items"], algorithm="Uniform" if control else "Robust gap").groupby(
        "instance", sort=False
    )
    pairs = [
        (
            pulls_interval(cell),
            pulls_interval(select(runs["items"], algorithm="RAGE", instance=name)),
        )
        for name, cell in cells
    ]
    each = "; ".join(f"{quoted(ours)} against {quoted(theirs)}" for ours, theirs in pairs)
    return Finding(
        f"{each}.", decided(all(a[2] <= b[1] for a, b in pairs), any(a[1] > b[2] for a, b in pairs))
    )
