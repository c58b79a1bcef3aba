"""A log as a lab keeps it: a row for each measurement, which may have failed or be pending."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from linbandits.checks import Indices, InputError, Mask, Vector
from linbandits.tables.candidates import Arms, reading_of
from linbandits.tables.cells import Dialect, read_sheet
from linbandits.tables.columns import read_numbers
from linbandits.tables.matching import match
from linbandits.tables.numerals import is_number
from linbandits.tables.sheet import Sheet, matches

PENDING = {"", "pending", "running", "tbd", "todo", "?"}
FAILED = {"failed", "fail", "error", "na", "n/a", "nan", "#n/a", "null", "none", "-", "–", "—", "x"}


class Log(NamedTuple):
    places: Indices  # as in `Matched`
    rewards: Vector  # NaN if failed or pending
    failed: Mask
    blocks: list[str] | None = None
    unlisted: pd.DataFrame | None = None
    first_stray: InputError | None = None  # the first row that is no candidate
    reading: str = ""
    warnings: tuple[str, ...] = ()
    trials: Indices | None = None  # If it is a log of counts, `rewards` are its successes.


def _outcome_column(sheet: Sheet, arms: Arms, reward: str | None) -> str:
    factors = [] if arms.factors is None else list(arms.factors)
    if not reward and not matches("reward", list(sheet.columns)):
        others = [
            c for c in sheet.columns if c not in sheet.name_columns() and not matches(c, factors)
        ]
        others.sort(key=lambda column: not any(map(is_number, sheet.columns[column])))
        if matches("trials", others):
            raise InputError(f"{sheet.source} seems to hold counts. If so, give --noise bernoulli")
        listed = f", such as {' or '.join(map(repr, others[:3]))}" * bool(others)
        raise InputError(
            f"{sheet.source} needs a header with a column reward, or --reward to name the "
            f"outcome's column{listed}"
        )
    if matches(column := sheet.find(reward or "reward"), factors):
        raise InputError(
            f"{arms.source} has a column {column!r} too, so the outcome would be a factor. Leave "
            "it out with --ignore"
        )
    return column


def _spilled(sheet: Sheet, column: str, roles: dict[str, str], cells: list[str]) -> list[str]:
    """In a file parted by commas, 1,5 is a 1 and a 5."""
    names = list(sheet.columns)
    for after in names[names.index(column) + 1 :][:1]:
        beside = [cell for cell in sheet.columns[after] if cell]
        whole = all(cell.lstrip("-").isdigit() for cell in cells)
        suspect = sheet.separator == "," and after not in roles and cells and whole
        if suspect and 2 * sum(map(str.isdigit, beside)) > len(beside):
            return [
                f"Every {column!r} is a whole number, and {after!r} beside it holds digits. If a "
                "decimal comma has split them, the decimals are lost: write decimal points."
            ]
    return []


def _trials(
    sheet: Sheet, column: str, outcome: str, rewards: Vector, decimal: str | None
) -> Indices:
    trials = read_numbers(sheet, [column], decimal, [column])[column]
    for index in np.flatnonzero((trials % 1 > 0) | (trials < 0) | (trials > 1e15))[:1]:
        raise sheet.fault(index, column, "it must be a whole number of trials")
    for index in np.flatnonzero((rewards % 1 > 0) | (rewards < 0) | (rewards > trials))[:1]:
        raise sheet.fault(index, outcome, "it must be a whole number, from 0 to the row's trials")
    return trials.astype(np.int64)


def load_observations(
    path: str | Path, arms: Arms, dialect: Dialect, reward: str | None = None,
    block: str | None = None, binary: bool = False,
) -> Log:  # fmt: skip
    known = [reward or "reward", "trials", *([] if arms.factors is None else arms.factors)]
    sheet = read_sheet(path, dialect, known, "--observations-encoding")
    if not sheet.columns:
        nothing = np.zeros(0, dtype=np.int64)
        return Log(nothing, 1.0 * nothing, nothing > 0, reading=f"{path}: no rows.")
    counted = matches("trials", list(sheet.columns)) if binary else []
    successes = matches("successes", list(sheet.columns)) if counted else []
    column = _outcome_column(sheet, arms, reward or next(iter(successes), None))
    roles = {column: "the outcome"} | ({sheet.find(block): "blocks"} if block else {})
    roles |= dict.fromkeys(counted, "trials")
    matched = match(sheet, arms, list(roles), dialect.decimal)
    words = [cell.casefold() for cell in sheet.columns[column]]
    failed = np.array([word in FAILED for word in words], dtype=bool)
    done = np.flatnonzero([word not in FAILED and word not in PENDING for word in words])
    kept = {name: [cells[i] for i in done] for name, cells in sheet.columns.items()}
    measured = replace(sheet, rows=[sheet.rows[i] for i in done], columns=kept)
    for index, cell in enumerate(kept[column]):
        if not is_number(cell):
            problem = f"{cell!r} is not a number. Write failed if it failed, or nothing if pending"
            raise measured.fault(index, column, problem)
    rewards = np.full(len(words), np.nan)
    rewards[done] = read_numbers(measured, [column], dialect.decimal, [column])[column]
    trials = _trials(sheet, counted[0], column, rewards, dialect.decimal) if counted else None
    if binary and not counted:
        for index in np.flatnonzero(~np.isin(rewards[done], (0, 1)))[:1]:
            problem = "it must be 0 or 1. A log of counts needs the columns successes and trials"
            raise measured.fault(index, column, problem)
    blocks = None
    if block:
        measured.filled(sheet.find(block))
        blocks = [cell.casefold() for cell in sheet.columns[sheet.find(block)]]
    roles |= matched.roles
    warnings = *sheet.warnings, *_spilled(sheet, column, roles, [] if binary else kept[column])
    return Log(
        matched.places, rewards, failed, blocks, matched.unlisted, matched.first_stray,
        reading_of(sheet, roles), warnings, trials,
    )  # fmt: skip
