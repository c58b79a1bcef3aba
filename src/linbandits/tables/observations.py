"""A user's log of measurements: a column `arm`, a column `reward`, and any others."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from linbandits.checks import InputError
from linbandits.tables.cells import Dialect, read_sheet
from linbandits.tables.columns import read_numbers
from linbandits.tables.writing import defused


def _hint(cell: str, names: Sequence[str]) -> str:
    if all(name == str(number) for number, name in enumerate(names, 1)):
        return f". The arms are numbered 1 to {len(names)}, unless a column arm or name names them"
    near = get_close_matches(cell, names, n=1)
    return f". Is it {near[0]!r}?" if near else f". The first arm is called {names[0]!r}"


def load_observations(
    path: str | Path, names: Sequence[str], dialect: Dialect
) -> tuple[list[str], list[float]]:
    sheet = read_sheet(path, dialect, ["reward"], "--observations-encoding")
    if not sheet.columns:
        return [], []
    if not sheet.name_columns():
        raise InputError(f"{path} needs a header with the columns arm and reward")
    column, reward = min(sheet.name_columns(), key=str.casefold), sheet.find("reward")
    # A name may come back from a table that we wrote, or be typed in another letter case.
    exact, loose = (
        {str(defused(name)): name for name in names} | {n: n for n in names},
        defaultdict(list),
    )
    for name in names:
        loose[name.casefold()].append(name)
    arms = []
    for index, cell in enumerate(sheet.filled(column)):
        found = [exact[cell]] if cell in exact else loose[cell.casefold()]
        if len(found) != 1:
            problem = f"could be any of {found}" if found else f"is not an arm{_hint(cell, names)}"
            raise sheet.fault(index, column, f"{cell!r} {problem}")
        arms.append(found[0])
    return arms, read_numbers(sheet, [reward], dialect.decimal, [reward])[reward].tolist()
