"""Numbers as they are written, with a decimal point or a decimal comma."""

import re
from collections.abc import Iterable


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands} \u00a0\u202f]\d{{3}})+)"
    return re.compile(
        rf"[-+−]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?", re.ASCII
    )


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_PLAIN = {
    mark: str.maketrans(mark + "−", ".-", other + " \u00a0\u202f") for mark, other in (".,", ",.")
}


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in PATTERNS.values())


def possible_marks(cells: Iterable[str]) -> list[str]:
    """The decimal marks under which all these numbers can be read."""
    marked = {cell for cell in cells if "." in cell or "," in cell}
    return [mark for mark, pattern in PATTERNS.items() if all(map(pattern.fullmatch, marked))]


def value(cell: str, mark: str) -> float:
    return float(cell.translate(_PLAIN[mark]))
