"""Which of a sheet's columns are numbers and which are categories. None is guessed at."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from linbandits.checks import InputError, Vector
from linbandits.tables import numerals
from linbandits.tables.sheet import Sheet

_MISSING = {"nan", "inf", "-inf", "#n/a", "#value!", "#div/0!", "#ref!", "#num!"}
_CATEGORY_HINT = "If the column holds categories, name it with --categorical"


def is_numeric(sheet: Sheet, column: str) -> bool:
    return any(numerals.is_number(c) or c.casefold() in _MISSING for c in set(sheet.filled(column)))


def plainly(cell: str) -> str:
    """Without its letter case, its spacing or a last full stop."""
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().rstrip(".").split())


def check_levels(sheet: Sheet, column: str) -> None:
    """'Water' and 'water' are probably one level, but 'Co' and 'CO' are two."""
    spellings: dict[str, str] = {}
    for cell in dict.fromkeys(sheet.columns[column]):
        if (first := spellings.setdefault(plainly(cell), cell)) != cell:
            problem = f"{cell!r} and {first!r} differ only in letter case, spacing or a full stop"
            hint = "If they are two levels, name the column with --categorical"
            raise sheet.fault(sheet.columns[column].index(cell), column, f"{problem}. {hint}")


def _decimal_mark(sheet: Sheet, columns: Sequence[str], given: str | None) -> str:
    if given not in (None, ".", ","):
        raise InputError(f"--decimal must be . or , not {given!r}")
    marks = numerals.possible_marks(cell for column in columns for cell in sheet.columns[column])
    if given in marks or (len(marks) == 1 and not given):
        return given or marks[0]
    # Left are files that mix the marks, and those whose only marks could also group thousands.
    cells = (
        (i, column, cell) for column in columns for i, cell in enumerate(sheet.columns[column])
    )
    if given:
        index, column, cell = next(c for c in cells if given not in numerals.possible_marks(c[2:]))
        raise sheet.fault(
            index, column, f"{cell!r} is not a number with the decimal mark {given!r}"
        )
    if not marks:
        kinds: dict[str, list[tuple[int, str, str]]] = {"comma": [], "point": []}
        for place in cells:
            if len(only := numerals.possible_marks([place[2]])) == 1:
                kinds["comma" if only == [","] else "point"].append(place)
        rare, usual = sorted(kinds, key=lambda kind: len(kinds[kind]))
        index, column, cell = kinds[rare][0]
        problem = f"{cell!r} has a decimal {rare}, but other cells have a {usual}"
        raise sheet.fault(index, column, problem)
    for index, column, cell in cells:
        if "," in cell or ("." in cell and sheet.separator == ";"):
            problem = f"{cell!r} may hold decimals or thousands"
            raise sheet.fault(index, column, f"{problem}. Give the decimal mark with --decimal")
    return "."


def read_numbers(
    sheet: Sheet, columns: Sequence[str], decimal: str | None, required: Sequence[str] = ()
) -> dict[str, Vector]:
    """Columns as numbers. Those that are not `required` to be could have been categories."""
    for column in columns:
        for cell in dict.fromkeys(sheet.filled(column)):
            if not numerals.is_number(cell):
                index = sheet.columns[column].index(cell)
                hints = [_CATEGORY_HINT, "If this row is the header, give --skip-rows"]
                hints = [] if column in required else hints[: 1 if index else 2]
                raise sheet.fault(index, column, ". ".join([f"{cell!r} is not a number", *hints]))
    mark, values = _decimal_mark(sheet, columns, decimal), {}
    for column in columns:
        read = {cell: numerals.value(cell, mark) for cell in set(sheet.columns[column])}
        values[column] = np.array([read[cell] for cell in sheet.columns[column]])
        if (huge := np.abs(values[column]) > 1e100).any():
            raise sheet.fault(int(huge.argmax()), column, "the number is past the limit of 1e100")
    return values
