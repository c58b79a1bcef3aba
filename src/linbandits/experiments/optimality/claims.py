import pandas as pd

from linbandits.experiments.optimality.summarise import against_optimum
from linbandits.reporting.estimates import Tables, mean_interval, pulls_interval, quoted
from linbandits.reporting.verdicts import SLIDES, Finding, Untestable, claim, select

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
)
def lower_bound(runs: Tables) -> Finding:
    cells = _limit(runs).groupby(["algorithm", "preset", "question"]).ratio
    least = min((ratios for _, ratios in cells), key=pd.Series.mean)
    reached = all(mean_interval(ratios, 0.999)[2] >= 1 for _, ratios in cells)
    return Finding(f"The least ratio is {quoted(mean_interval(least))}.", reached)


@claim(
    SLIDES,
    "Asymptotic optimality of LinGame",
    "Its pulls over log(1/δ) tend to T*.",
    _CRITERION,
    FIGURE,
)
def lingame(runs: Tables) -> Finding:
    return _optimal(
        {"LinGame": _limit(runs, algorithm="LinGame", preset="paper", question="best-arm")}
    )


@claim(SLIDES, "Algorithm 1", "LinGame-C's pulls over log(1/δ) tend to T*.", _CRITERION, FIGURE)
def lingame_c(runs: Tables) -> Finding:
    return _optimal(
        {"LinGame-C": _limit(runs, algorithm="LinGame-C", preset="paper", question="best-arm")}
    )


@claim(
    SLIDES,
    "General questions",
    "Both games are optimal for other finite questions too.",
    _CRITERION,
    FIGURE,
)
def questions(runs: Tables) -> Finding:
    pairs = ((game, question) for question in ("any-below", "which-above") for game in _GAMES)
    return _optimal({f"{g}, {q}": _limit(runs, algorithm=g, question=q) for g, q in pairs})


@claim(
    SLIDES,
    "Saddle-point property",
    "The games' shares of pulls approach the optimal weights.",
    "At δ ≤ 1e-50 the mean total variation between them is below 0.1.",
    FIGURE,
)
def shares(runs: Tables) -> Finding:
    cells = {g: _limit(runs, algorithm=g, preset="paper", question="best-arm") for g in _GAMES}
    distances = {game: mean_interval(rows.distance) for game, rows in cells.items()}
    each = "; ".join(f"{game} {quoted(distance, 2)}" for game, distance in distances.items())
    return Finding(f"{each}.", all(distance[2] < 0.1 for distance in distances.values()))


@claim(
    SLIDES,
    "Algorithms as stated",
    "With the proved threshold, both are δ-correct and optimal in the limit.",
    "No run is wrong or capped, and pulls over T* log(1/δ) fall at every step of δ.",
    FIGURE,
)
def stated(runs: Tables) -> Finding:
    rows = select(against_optimum(runs), preset="stated")
    means = rows.pivot_table("ratio", "digits", "algorithm")
    if len(means) < 2:
        raise Untestable("This config has one δ only.")
    measured = (
        f"The ratio falls from {means.iloc[0].max():.0f} to {means.iloc[-1].max():.1f} at "
        f"δ = {rows.delta.min():g}, so the limit itself is out of reach."
    )
    return Finding(
        measured, (means.diff().dropna() < 0).all().all() and not (rows.wrong | rows.capped).any()
    )
