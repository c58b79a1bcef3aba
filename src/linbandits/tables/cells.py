"""A CSV as people save it, read into a header and rows of text."""

import csv
import io
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from linbandits.checks import InputError
from linbandits.tables import limits
from linbandits.tables.numerals import is_number

NAME_COLUMNS = ("arm", "name")
_SAMPLE_ROWS = 200
_SKIP_HINT = "If lines stand above the header, count them with --skip-rows"

Row = tuple[int, list[str]]  # with its number, as a spreadsheet shows it


class Dialect(NamedTuple):
    """What to assume where the file itself is ambiguous."""

    separator: str | None = None
    decimal: str | None = None
    skip_rows: int | None = None
    encoding: str = "utf-8-sig"


def matches(wanted: str, names: Sequence[str]) -> list[str]:
    """The name itself, or else those that differ from it in letter case only."""
    wanted = unicodedata.normalize("NFC", wanted.strip())
    return [wanted] if wanted in names else [n for n in names if n.casefold() == wanted.casefold()]


@dataclass(frozen=True)
class Sheet:
    source: str
    rows: list[int]
    columns: dict[str, list[str]]
    separator: str = ","

    def find(self, name: str) -> str:
        found = matches(name, list(self.columns))
        if len(found) != 1:
            listed = ", ".join(map(repr, islice(self.columns, 12)))
            raise InputError(
                f"{self.source}: no single column is called {name!r}; there are {listed}"
            )
        return found[0]

    def name_columns(self) -> list[str]:
        return [column for column in self.columns if column.casefold() in NAME_COLUMNS]

    def fault(self, index: int, column: str, problem: str) -> InputError:
        names = [self.columns[c][index] for c in self.name_columns() if c != column]
        arm = f" (arm {names[0]!r})" if names and names[0] else ""
        return InputError(
            f"{self.source}, row {self.rows[index]}{arm}, column {column!r}: {problem}"
        )

    def filled(self, column: str) -> list[str]:
        cells = self.columns[column]
        if "" in cells:
            raise self.fault(cells.index(""), column, "the cell is empty")
        return cells


def _text(path: str | Path, encoding: str, option: str) -> str:
    try:
        limits.at_most(str(path), Path(path).stat().st_size, limits.MOST_BYTES, "bytes")
        text = Path(path).read_text(encoding=encoding)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except LookupError:
        raise InputError(f"{option}: {encoding!r} is not a known encoding") from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(
            f"{path} is not {encoding.removesuffix('-sig')} text. Save it as CSV in UTF-8, or name "
            f"its encoding with {option}, such as cp1252 or utf-16"
        )
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff"))


def _rows(text: str, separator: str, skip: int) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    for number, row in islice(enumerate(reader, 1), skip, None):
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _separator(text: str, skip: int) -> str:
    """The one that splits the most rows. Commas come last, since they may be decimal marks."""

    def split(separator: str) -> int:
        return sum(
            len(cells) > 1 for _, cells in islice(_rows(text, separator, skip), _SAMPLE_ROWS)
        )

    best = max("\t;|,", key=split)
    return best if split(best) else ","


def _header_place(source: str, rows: list[Row], known: set[str]) -> int:
    """The first row that names a known column, or else the first that is not a title."""
    for place, (_, cells) in enumerate(rows[:_SAMPLE_ROWS]):
        labelled = known & {cell.casefold() for cell in cells}
        if labelled and len(cells) > 1 and not (place and any(map(is_number, cells))):
            return place
    width = Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
    place = next(place for place, (_, cells) in enumerate(rows) if len(cells) > 1 or width == 1)
    if numbers := list(filter(is_number, rows[place][1])):
        raise InputError(
            f"{source}, row {rows[place][0]}: a header should name the columns, but {numbers[0]!r} "
            "is a number. Add a header, or say how the file is laid out with --separator or "
            "--skip-rows"
        )
    return place


def read_sheet(
    path: str | Path, dialect: Dialect, known: Sequence[str] = (), option: str = "--encoding"
) -> Sheet:
    """`known` are columns that the header may have. `option` is the flag for the encoding."""
    source, skip, text = str(path), dialect.skip_rows or 0, _text(path, dialect.encoding, option)
    separator = {"tab": "\t", "\\t": "\t"}.get(dialect.separator or "", dialect.separator)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError(f"--separator must be one character, or tab, not {separator!r}")
    if text.count("\n") > limits.MOST_ROWS:
        lines = sum(1 for line in io.StringIO(text) if line.strip(",;\t \n"))
        limits.at_most(source, lines - 1, limits.MOST_ROWS, "rows")
    try:
        separator = separator or _separator(text, skip)
        rows = list(_rows(text, separator, skip))
    except csv.Error as error:
        raise InputError(
            f"{source} is not a CSV, or leaves a quotation mark open: {error}"
        ) from None
    if not rows:
        return Sheet(source, [], {})
    labels = {*NAME_COLUMNS, *(name.strip().casefold() for name in known)}
    place = _header_place(source, rows, labels) if dialect.skip_rows is None else 0
    return _aligned(source, rows[place][1], rows[place + 1 :], separator)


def _aligned(source: str, header: list[str], rows: list[Row], separator: str) -> Sheet:
    for number, cells in rows:
        if len(cells) > len(header):
            raise InputError(
                f"{source}, row {number}: {len(cells)} cells, but the header has {len(header)}. "
                f"Quote any cell that holds {separator!r}, or give --separator. {_SKIP_HINT}"
            )
        if any(cell.count("\n") and cell.count(separator) >= len(header) - 1 for cell in cells):
            raise InputError(f"{source}, row {number}: a quotation mark is left open")
        cells += [""] * (len(header) - len(cells))
    columns: dict[str, list[str]] = {}
    for place, name in enumerate(header):
        cells = [row[place] for _, row in rows]
        if name in columns:
            raise InputError(f"{source}: two columns are called {name!r}")
        if name or any(cells):
            columns[name or f"unnamed {place + 1}"] = cells
    return Sheet(source, [number for number, _ in rows], columns, separator)
