"""A CSV or a workbook as people save it, read into rows of text."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from linbandits.checks import InputError
from linbandits.tables import limits
from linbandits.tables.header import Row, aligned, header_place
from linbandits.tables.numerals import is_number
from linbandits.tables.sheet import NAME_COLUMNS, Sheet
from linbandits.tables.workbooks import is_workbook, workbook_cells

_SAMPLE_ROWS = 200


class Dialect(NamedTuple):
    """What to assume where the file itself is ambiguous."""

    separator: str | None = None
    decimal: str | None = None
    skip_rows: int | None = None
    encoding: str = "utf-8-sig"


def _text(path: str | Path, encoding: str, option: str) -> str:
    try:
        text = Path(path).read_text(encoding=encoding)
    except LookupError:
        raise InputError(f"{option}: {encoding!r} is not a known encoding") from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(
            f"{path} is not {encoding.removesuffix('-sig')} text. Save it as CSV in UTF-8, or name "
            f"its encoding with {option}, such as cp1252 or utf-16"
        )
    return unicodedata.normalize("NFC", text.replace("\ufeff", ""))


def _tidied(rows: Iterable[list[str]], skip: int) -> Iterator[Row]:
    for number, row in islice(enumerate(rows, 1), skip, None):
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _split(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def _separator(source: str, text: str, skip: int) -> str:
    """The one that splits the most rows. Commas come last, since they may be decimal marks."""

    def sample(separator: str) -> list[list[str]]:
        return [cells for _, cells in islice(_tidied(_split(text, separator), skip), _SAMPLE_ROWS)]

    splits = {mark: sum(len(cells) > 1 for cells in sample(mark)) for mark in "\t;|,"}
    if any(splits.values()):
        return max(splits, key=splits.__getitem__)
    words = sample(" ")
    regular = len(words) > 1 and {len(cells) for cells in words} == {len(words[0])} != {1}
    if regular and all(any(map(is_number, cells)) for cells in words[1:]):
        raise InputError(
            f"{source}: its columns seem to be parted by spaces. If so, give --separator ' '. "
            "If it has one column, give --separator ,"
        )
    return ","


def _refuse_open_quotes(source: str, rows: list[list[str]], separator: str) -> None:
    """A lone quotation mark, such as a ditto, swallows the rows below it."""
    width = max(map(len, rows), default=0)
    for number, row in enumerate(rows, 1):
        for lines in (cell.split("\n")[1:] for cell in row if "\n" in cell):
            if any(line.count(separator) >= max(width - 1, 1) for line in lines):
                raise InputError(
                    f"{source}, row {number}: a quotation mark is left open, and takes in the next "
                    'row. Delete it, or write a ditto mark as """"'
                )


def _csv_cells(path: str | Path, dialect: Dialect, option: str) -> tuple[list[list[str]], str]:
    source, text = str(path), _text(path, dialect.encoding, option)
    separator = {"tab": "\t", "\\t": "\t"}.get(dialect.separator or "", dialect.separator)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError(f"--separator must be one character, or tab, not {separator!r}")
    if text.count("\n") > limits.MOST_ROWS:
        lines = sum(1 for line in io.StringIO(text) if line.strip(",;\t \n"))
        limits.at_most(source, lines - 1, limits.MOST_ROWS, "rows")
    try:
        separator = separator or _separator(source, text, dialect.skip_rows or 0)
        rows = list(_split(text, separator))
    except csv.Error as error:
        raise InputError(
            f"{source} is not a CSV, or leaves a quotation mark open: {error}"
        ) from None
    if '"' in text:
        _refuse_open_quotes(source, rows, separator)
    return rows, separator


def read_sheet(
    path: str | Path, dialect: Dialect, known: Sequence[str] = (), option: str = "--encoding"
) -> Sheet:
    """`known` are columns that the header may have. `option` is the flag for the encoding."""
    source = str(path)
    try:
        limits.at_most(source, Path(path).stat().st_size, limits.MOST_BYTES, "bytes")
        if is_workbook(path):
            cells, separator = workbook_cells(path, dialect.decimal or "."), ","
        else:
            cells, separator = _csv_cells(path, dialect, option)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if not (rows := list(_tidied(cells, dialect.skip_rows or 0))):
        return Sheet(source, [], {})
    labels = {*NAME_COLUMNS, *(name.strip().casefold() for name in known)}
    place = header_place(source, rows, labels) if dialect.skip_rows is None else 0
    return aligned(source, rows, place, separator)
