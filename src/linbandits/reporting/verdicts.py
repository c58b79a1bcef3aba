"""Statements, each with a criterion fixed in the code and a verdict computed from the runs."""

import re
from collections.abc import Callable
from types import ModuleType
from typing import Any, NamedTuple

import pandas as pd

from linbandits.reporting.estimates import Tables, slope
from linbandits.tables.writing import to_markdown

THEORY, SLIDES, OURS = PAPERS = "Lattimore et al. 2020", "Degenne et al. 2020", "Ours"
HOLDS, CORRECTED, FAILS, UNTESTABLE = VERDICTS = (
    "holds", "holds as corrected", "does not hold", "not testable here",
)  # fmt: skip
COLUMNS = ["paper", "statement", "prediction", "measured", "criterion", "verdict", "evidence"]


class Finding(NamedTuple):
    measured: str
    holds: Any  # as printed
    holds_corrected: Any = False


class Untestable(Exception):
    """The statement cannot be judged from these runs. The message is the reason."""


Check = Callable[[Tables], Finding]


class Claim(NamedTuple):
    paper: str
    statement: str
    prediction: str
    criterion: str
    evidence: str
    check: Check


def claim(
    paper: str, statement: str, prediction: str, criterion: str, evidence: str
) -> Callable[[Check], Claim]:
    return lambda check: Claim(paper, statement, prediction, criterion, evidence, check)


def untestable(paper: str, statement: str, prediction: str, reason: str, evidence: str) -> Claim:
    def check(runs: Tables) -> Finding:
        raise Untestable(reason)

    return Claim(paper, statement, prediction, "None.", evidence, check)


def select(runs: pd.DataFrame, **values: Any) -> pd.DataFrame:
    """The runs with these values, which a custom config may have left out."""
    for column, value in values.items():
        runs = runs[runs[column] == value]
        if runs.empty:
            raise Untestable(f"This config has no runs with {column} = {value}.")
    return runs


def growth(runs: pd.DataFrame, x: str, y: str) -> float:
    """The log-log slope of the mean of y against x."""
    means = runs.groupby(x)[y].mean()
    if len(means) < 2:
        raise Untestable(f"A slope needs two values of {x}, and this config has fewer.")
    return slope(means.index, means)


def judge(module: ModuleType, runs: Tables) -> pd.DataFrame:
    """The verdict on each claim that a module defines."""
    rows = []
    for item in [value for value in vars(module).values() if isinstance(value, Claim)]:
        try:
            measured, holds, holds_corrected = item.check(runs)
            verdict = HOLDS if holds else CORRECTED if holds_corrected else FAILS
        except Untestable as reason:
            measured, verdict = str(reason), UNTESTABLE
        rows.append((*item[:3], measured, item.criterion, verdict, item.evidence))
    return pd.DataFrame(rows, columns=COLUMNS)


def in_order(claims: pd.DataFrame) -> pd.DataFrame:
    """By paper, with numbered statements first and in the order of their numbers."""

    def place(row: int) -> tuple[int, str]:
        paper, number = claims.paper[row], re.search(r"\b\w\.\d$", claims.statement[row])
        return (*PAPERS, paper).index(paper), number[0] if number else "~"

    return claims.loc[sorted(claims.index, key=place)]


def verdicts_page(claims: pd.DataFrame) -> str:
    page = (
        "# Verdicts\n\nEach verdict is computed from the results, by the criterion beside it. "
        "An experiment illustrates a theorem and does not prove it. Brackets hold 95% intervals. "
        "The project's `docs/errata.md` explains each correction.\n"
    )
    order = ["statement", "verdict", "prediction", "measured", "criterion", "evidence"]
    for paper, rows in claims.groupby("paper", sort=False):
        counts = ", ".join(f"{v}: {n}" for v in VERDICTS if (n := (rows.verdict == v).sum()))
        page += f"\n## {paper}\n\n{counts.capitalize()}.\n\n{to_markdown(rows[order])}"
    return page
