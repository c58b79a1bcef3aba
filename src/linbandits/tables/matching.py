"""Which candidate a row of a log means: by its name, by its factors, or by both."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np
import pandas as pd

from linbandits.checks import Indices, InputError
from linbandits.tables.candidates import Arms
from linbandits.tables.columns import plainly, read_numbers
from linbandits.tables.sheet import Sheet, matches
from linbandits.tables.writing import defused


class Matched(NamedTuple):
    """`places` are rows of the table, or past its end for `unlisted`, or -1 if nothing is known."""

    places: Indices
    unlisted: pd.DataFrame | None  # the factors of rows that are no candidate
    first_stray: InputError | None
    roles: dict[str, str]


def _loosely(cell: str) -> str:
    """A name may be typed in another letter case, or come back from a spreadsheet as 100.0."""
    whole, _, decimals = cell.replace(",", ".").partition(".")
    if decimals.isdigit() and whole.lstrip("-").isdigit():
        return f"{whole}.{decimals}".rstrip("0").rstrip(".")
    return plainly(cell)


def _looked_up(sheet: Sheet, column: str, names: Sequence[str]) -> Indices:
    exact = {str(defused(name)): at for at, name in enumerate(names)}
    exact |= {name: at for at, name in enumerate(names)}
    if strays := [cell for cell in dict.fromkeys(sheet.filled(column)) if cell not in exact]:
        loose = defaultdict(list)
        for at, name in enumerate(names):
            loose[_loosely(name)].append(at)
        for cell in strays:
            if len(found := loose[_loosely(cell)] or [-1]) > 1:
                problem = f"{cell!r} could be any of {[names[at] for at in found]}"
                raise sheet.fault(sheet.columns[column].index(cell), column, problem)
            exact[cell] = found[0]
    return np.array([exact[cell] for cell in sheet.columns[column]], dtype=np.int64)


def _hint(cell: str, names: Sequence[str]) -> str:
    if all(name == str(number) for number, name in enumerate(names, 1)):
        return f". The arms are numbered 1 to {len(names)}, unless a column arm or name names them"
    near = get_close_matches(cell, names[:20_000], n=1)
    return f". Is it {near[0]!r}?" if near else f". The first is called {names[0]!r}"


def _factors(
    sheet: Sheet, table: pd.DataFrame, columns: dict[str, str], decimal: str | None
) -> pd.DataFrame:
    """The log's factors, spelled as the table's are where they can be."""
    numeric = [columns[name] for name in table.select_dtypes("number")]
    numbers, found = read_numbers(sheet, numeric, decimal, numeric), {}
    for name, column in columns.items():
        if column in numbers:
            levels, values = np.unique(table[name]), numbers[column]
            nearest = levels[np.searchsorted((levels[1:] + levels[:-1]) / 2, values)]
            # A spreadsheet keeps 15 digits, and a CSV from one often 10.
            found[name] = np.where(np.isclose(values, nearest, rtol=1e-9, atol=0), nearest, values)
        else:
            known = list(table[name].cat.categories)
            places = _looked_up(sheet, column, known)
            found[name] = np.where(places < 0, sheet.columns[column], np.array(known)[places])
    return pd.DataFrame(found)


def _rows(frame: pd.DataFrame) -> list[tuple[Hashable, ...]]:
    return list(zip(*(frame[name].tolist() for name in frame), strict=True))


def _not_listed(sheet: Sheet, index: int, table: pd.DataFrame, log: pd.DataFrame) -> InputError:
    for name in log.select_dtypes(exclude="number"):
        if (cell := log[name][index]) not in (levels := list(table[name].cat.categories)):
            return sheet.fault(index, name, f"no candidate has {cell!r}{_hint(cell, levels)}")
    values = ", ".join(f"{name} = {log[name][index]}" for name in log)
    return InputError(f"{sheet.source}, row {sheet.rows[index]}: no candidate has {values}")


def _refuse_mismatch(sheet: Sheet, arms: Arms, places: Indices, log: pd.DataFrame) -> None:
    assert arms.factors is not None
    for name in log:
        listed = arms.factors[name].to_numpy()[places]
        if (differ := (places >= 0) & (listed != log[name].to_numpy())).any():
            index = int(differ.argmax())
            problem = (
                f"it is {log[name][index]}, but {listed[index]} in {arms.source}. If that table "
                "was sorted or changed, delete the log's column of arms, and the factors will "
                "say which is meant"
            )
            raise sheet.fault(index, name, problem)


def match(sheet: Sheet, arms: Arms, reserved: Sequence[str], decimal: str | None) -> Matched:
    """`reserved` are the log's columns that have other uses."""
    free, table = [c for c in sheet.columns if c not in reserved], arms.factors
    table = pd.DataFrame() if table is None else table
    present = {name: found[0] for name in table if (found := matches(name, free))}
    whole = len(present) == table.shape[1] > 0
    labels = [c for c in sheet.name_columns() if c in free and c not in present.values()]
    if whole and not arms.named_by:  # Beside factors, a name or an id may be a sample's own.
        labels = matches("arm", labels)
    if not labels and not whole:
        wanted = f", or the columns {', '.join(table)}" * bool(table.shape[1])
        raise InputError(f"{sheet.source} needs a header with a column arm{wanted}")
    if labels:  # Then a factor that is not filled in is only a note.
        present = {name: c for name, c in present.items() if all(sheet.columns[c])}
    log = _factors(sheet, table[list(present)], present, decimal)
    roles = dict.fromkeys(present.values(), "a factor")
    stray = None
    if labels:
        column, names = min(labels, key=str.casefold), list(map(str, arms.names))
        places, roles[column] = _looked_up(sheet, column, names), "names"
        if present:
            _refuse_mismatch(sheet, arms, places, log)
        for index in np.flatnonzero(places < 0)[:1]:
            cell = sheet.columns[column][index]
            stray = sheet.fault(index, column, f"{cell!r} is not an arm{_hint(cell, names)}")
    else:
        places = _by_factors(sheet, arms, table, log)
        for index in np.flatnonzero(places < 0)[:1]:
            stray = _not_listed(sheet, index, table, log)
    if not stray or len(present) < table.shape[1] or not present:
        return Matched(places, None, stray, roles)
    others = log[places < 0]
    places[places < 0] = len(table) + others.groupby(list(others), sort=False).ngroup().to_numpy()
    return Matched(places, others.drop_duplicates(), stray, roles)


def _by_factors(sheet: Sheet, arms: Arms, table: pd.DataFrame, log: pd.DataFrame) -> Indices:
    """Rows of the table with equal factors are one candidate, unless they have names."""
    rows = _rows(table)
    first = {row: at for at, row in reversed(list(enumerate(rows)))}
    places = np.array([first.get(row, -1) for row in _rows(log)], dtype=np.int64)
    if arms.named_by and len(first) < len(rows):
        shared = table.duplicated(keep=False).to_numpy()[places] & (places >= 0)
        for index in np.flatnonzero(shared)[:1]:
            raise InputError(
                f"{sheet.source}, row {sheet.rows[index]}: several arms have these factors, such "
                f"as {arms.names[places[index]]!r}. Add a column arm to the log"
            )
    return places
