"""Which row is the header. A row that might be data is never dropped without a word."""

from collections import Counter

from linbandits.checks import InputError
from linbandits.tables.numerals import is_number
from linbandits.tables.sheet import Sheet

Row = tuple[int, list[str]]  # with its number, as a spreadsheet shows it

_MOST_TITLES, _SAMPLE_ROWS = 30, 200
SKIP_HINT = "If lines stand above the header, count them with --skip-rows"


def _numeric_places(rows: list[Row]) -> set[int]:
    """The columns in which most of these rows have a number."""
    found = Counter(p for _, cells in rows for p, cell in enumerate(cells) if is_number(cell))
    return {place for place, count in found.items() if 2 * count > len(rows)}


def _has_known(cells: list[str], known: set[str]) -> bool:
    return not known.isdisjoint(cell.casefold() for cell in cells)


def _is_title(above: list[str], cells: list[str], below: list[Row], known: set[str]) -> bool:
    """Whether a later row is the header in place of an earlier one."""
    if len(above) < len(cells):
        return not any(map(is_number, cells)) and (
            _has_known(cells, known) or bool(_numeric_places(below)) or len(above) + 1 < len(cells)
        )
    return _has_known(cells, known) and not any(map(is_number, cells))


def _either(source: str, first: Row, second: Row) -> InputError:
    return InputError(
        f"{source}: row {first[0]} or row {second[0]} could be the header. Say how many rows stand "
        "above it with --skip-rows"
    )


def header_place(source: str, rows: list[Row], known: set[str]) -> int:
    """The first row of several cells, unless a later one is plainly the header and not data."""
    width = Counter(len(cells) for _, cells in rows[:_SAMPLE_ROWS]).most_common(1)[0][0]
    wide = [place for place, (_, cells) in enumerate(rows[:_SAMPLE_ROWS]) if len(cells) > 1]
    if not wide or (width == 1 and not any(_has_known(rows[p][1], known) for p in wide)):
        labelled = (
            p for p, (_, cells) in enumerate(rows[:_MOST_TITLES]) if _has_known(cells, known)
        )
        if later := next(labelled, 0):  # In one column, a title looks just like data.
            raise _either(source, rows[0], rows[later])
        wide = [0]
    place = wide[0]
    for later in wide[1:_MOST_TITLES]:
        above, cells, below = rows[place][1], rows[later][1], rows[later + 1 : _SAMPLE_ROWS]
        if len(above) >= len(cells) and _has_known(above, known):
            break
        if not _is_title(above, cells, below, known):
            continue
        if len(above) < len(cells) or _numeric_places(below) or not below:
            place = later
        elif later == place + 1:
            raise _either(source, rows[place], rows[later])
    _refuse_data(source, rows, place, known)
    return place


def _refuse_data(source: str, rows: list[Row], place: int, known: set[str]) -> None:
    (number, header), below = rows[place], rows[place + 1 : _SAMPLE_ROWS]
    numeric = _numeric_places(below)
    for earlier, cells in rows[:place]:
        if len(cells) == len(header) and numeric and all(is_number(cells[p]) for p in numeric):
            raise InputError(
                f"{source}, row {earlier}: it looks like data, but the header is in row {number}. "
                "Move it below the header, or leave it out with --skip-rows"
            )
    if _has_known(header, known) and len(header) > 1:
        return
    levels = [
        name
        for p, name in enumerate(header)
        if any(cells[p : p + 1] == [name] for _, cells in below if cells != header)
    ]
    numbers = list(filter(is_number, header))
    if numbers or (len(levels) == len(header) > 1):
        what = f"{numbers[0]!r} is a number" if numbers else f"{levels[0]!r} is also a value below"
        raise InputError(
            f"{source}, row {number}: a header should name the columns, but {what}. Add a header, "
            "or say how the file is laid out with --separator or --skip-rows"
        )


def aligned(source: str, rows: list[Row], place: int, separator: str) -> Sheet:
    header, folded = rows[place][1], [name.casefold() for name in rows[place][1]]
    warnings = [
        f"{source}, row {number} is taken for a title, and left out: {separator.join(cells)!r}."
        for number, cells in rows[:place]
        if len(cells) > 1
    ]
    data = [  # A header that stands again comes from files that were joined.
        (number, cells)
        for number, cells in rows[place + 1 :]
        if cells[0].casefold() != folded[0] or [cell.casefold() for cell in cells] != folded
    ]
    for number, cells in data:
        if len(cells) > len(header):
            raise InputError(
                f"{source}, row {number}: {len(cells)} cells, but the header has {len(header)}. "
                f"Quote any cell that holds {separator!r}, or give --separator. {SKIP_HINT}"
            )
        cells += [""] * (len(header) - len(cells))
    columns: dict[str, list[str]] = {}
    for at, name in enumerate(header):
        cells = [row[at] for _, row in data]
        if name in columns:
            raise InputError(f"{source}: two columns are called {name!r}")
        if name or any(cells):
            columns[name or f"unnamed {at + 1}"] = cells
    return Sheet(source, [number for number, _ in data], columns, separator, tuple(warnings))
