import numpy as np
import pandas as pd

from linbandits.experiments.optimality.summarise import against_optimum, lingape_limit
from linbandits.reporting.estimates import Tables, mean_interval, pulls_interval, quoted
from linbandits.reporting.verdicts import OURS, SLIDES, Finding, Untestable, claim, decided, select

FIGURE = "asymptotic_optimality.png"
_GAMES = "LinGame", "LinGame-C"
_CRITERION = "At δ ≤ 1e-50, no run is wrong or capped, and pulls are within 15% of T* log(1/δ)."


def _limit(runs: Tables, **cell: str) -> pd.DataFrame:
    rows = select(against_optimum(runs), **cell).query("delta == delta.min()")
    if rows.delta.max() > 1e-50:
        raise Untestable("This config has no δ of 1e-50 or less.")
    return rows


def _optimal(cells: dict[str, pd.DataFrame]) -> Finding:
    ratios = {name: pulls_interval(rows, "ratio") for name, rows in cells.items()}
    right = not any(rows.wrong.any() for rows in cells.values())
    each = "; ".join(f"{name} {quoted(ratio)}" for name, ratio in ratios.items())
    return Finding(
        f"Pulls over T* log(1/δ): {each}.", right and all(r[2] <= 1.15 for r in ratios.values())
    )


@claim(
    SLIDES,
    "Lower bound",
    "No δ-correct algorithm needs fewer than T* log(1/δ) pulls as δ falls.",
    "At δ ≤ 1e-50, no algorithm's 99.9% interval lies below it, for any question.",
    FIGURE,
    control="1.2 T* for T*",
)
def lower_bound(runs: Tables, control: bool) -> Finding:
    cells = (
        _limit(runs)
        .eval(f"ratio = ratio / {1.2 if control else 1}")
        .groupby(["algorithm", "preset", "question"])
        .ratio
    )
    least = min((ratios for _, ratios in cells), key=pd.Series.mean)
    reached = all(mean_interval(ratios, 0.999)[2] >= 1 for _, ratios in cells)
    return Finding(f"The least ratio is {quoted(mean_interval(least))}.", reached)


def _tends_to_optimum(runs: Tables, algorithm: str) -> Finding:
    cells = {"three arms": _limit(runs, algorithm=algorithm, preset="paper", question="best-arm")}
    narrow, hopeful = _optimal(cells), True
    wide = select(against_optimum(runs, "wide", "wide_times"), algorithm=algorithm)
    for name, rows in wide.groupby("instance", sort=False):
        cells[name], excess = (
            rows.query("delta == delta.min()"),
            rows.groupby("delta").ratio.mean() - 1,
        )
        hopeful &= bool(excess.iloc[0] < 0.15 or excess.iloc[0] < 0.8 * excess.iloc[:2].max())
    found = _optimal(cells)
    return found._replace(holds=decided(found.holds, not (narrow.holds and hopeful)))


_WIDE = (
    "At the least δ, on three arms, a sphere and 20 equal gaps, no run is wrong or capped, and "
    "pulls are within 15% of T* log(1/δ). Undecided if the last two are above, but falling."
)


@claim(
    SLIDES,
    "Asymptotic optimality of LinGame",
    "Its pulls over log(1/δ) tend to T*.",
    _WIDE,
    FIGURE,
    "Uniform sampling",
)
def lingame(runs: Tables, control: bool) -> Finding:
    return _tends_to_optimum(runs, "Uniform" if control else "LinGame")


@claim(
    SLIDES,
    "Algorithm 1",
    "LinGame-C's pulls over log(1/δ) tend to T*.",
    _WIDE,
    FIGURE,
    "Uniform sampling",
)
def lingame_c(runs: Tables, control: bool) -> Finding:
    return _tends_to_optimum(runs, "Uniform" if control else "LinGame-C")


@claim(
    OURS,
    "Greedy LinGapE is not asymptotically optimal",
    "On K equal gaps its pulls tend to 2K/(1 + √(K - 1))² times T* log(1/δ), and LinGame's to 1.",
    "At K = 20 and the least δ, the ratio's interval is above 1.15, and within 10% of that limit.",
    "lingape_limit.png",
    control="LinGame",
    headline=7,
)
def greedy(runs: Tables, control: bool) -> Finding:
    wide = against_optimum(runs, "wide", "wide_times").query("arms > 0 and delta == delta.min()")
    rows = select(wide, algorithm="LinGame" if control else "LinGapE")
    (_, low, high) = ratio = pulls_interval(rows, "ratio")
    limit = lingape_limit(rows.arms.max())
    measured = f"{quoted(ratio)} at δ = {rows.delta.max():g}, against a limit of {limit:.2f}."
    return Finding(measured, low > max(1.15, 0.9 * limit) and high < 1.1 * limit)


@claim(
    SLIDES,
    "General questions",
    "Both games are optimal for other finite questions too.",
    _CRITERION,
    FIGURE,
    control="0.8 T* for T*",
)
def questions(runs: Tables, control: bool) -> Finding:
    pairs = ((game, question) for question in ("any-below", "which-above") for game in _GAMES)
    scaled = f"ratio = ratio / {0.8 if control else 1}"
    return _optimal(
        {f"{g}, {q}": _limit(runs, algorithm=g, question=q).eval(scaled) for g, q in pairs}
    )


@claim(
    SLIDES,
    "Saddle-point property",
    "The games' shares of pulls approach the optimal weights.",
    "At δ ≤ 1e-50 the mean total variation between them is below 0.1.",
    "results/runs/optimality",
    control="Uniform sampling",
)
def shares(runs: Tables, control: bool) -> Finding:
    cells = {
        g: _limit(runs, algorithm=g, preset="paper", question="best-arm")
        for g in (["Uniform"] if control else _GAMES)
    }
    distances = {game: mean_interval(rows.distance) for game, rows in cells.items()}
    each = "; ".join(f"{game} {quoted(distance, 2)}" for game, distance in distances.items())
    return Finding(f"{each}.", all(distance[2] < 0.1 for distance in distances.values()))


@claim(
    SLIDES,
    "Algorithms as stated",
    "With the proved threshold, both are δ-correct and optimal in the limit.",
    "At δ ≤ 1e-50, no run is wrong or capped, and pulls are within 15% of T* times the threshold "
    "that they reach. That threshold over log(1/δ) tends to 1.",
    FIGURE,
    control="Uniform sampling",
)
def stated(runs: Tables, control: bool) -> Finding:
    rows = pd.concat(
        _limit(runs, preset="stated", algorithm=a) for a in (["Uniform"] if control else _GAMES)
    )
    # Equation (4), on three unit arms in d = 2, with M = 2 and Theorem 2's least ridge.
    ridge = 6 * (1 + np.log(3)) + 4
    reached = (
        np.sqrt(np.log1p(rows.samples / (2 * ridge)) - np.log(rows.delta)) + np.sqrt(2 * ridge)
    ) ** 2
    ratios = [
        mean_interval(r) for _, r in (rows.samples / rows.time / reached).groupby(rows.algorithm)
    ]
    measured = (
        f"{' and '.join(map(quoted, ratios))} times. The threshold is still "
        f"{(reached / -np.log(rows.delta)).mean():.1f} log(1/δ) at δ = {rows.delta.min():g}."
    )
    return Finding(
        measured, max(r[2] for r in ratios) <= 1.15 and not (rows.wrong | rows.capped).any()
    )
