"""A user's table as a header and columns of text, whatever kind of file it came from."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from linbandits.checks import InputError

NAME_COLUMNS = ("arm", "name")


def matches(wanted: str, names: Sequence[str]) -> list[str]:
    """The name itself, or else those that differ from it in letter case only."""
    wanted = unicodedata.normalize("NFC", wanted.strip())
    spellings = wanted.casefold(), f"'{wanted.casefold()}"  # A CSV of ours may have defused it.
    return [wanted] if wanted in names else [n for n in names if n.casefold() in spellings]


@dataclass(frozen=True)
class Sheet:
    source: str
    rows: list[int]
    columns: dict[str, list[str]]
    separator: str = ","
    warnings: tuple[str, ...] = ()

    def find(self, name: str) -> str:
        found = matches(name, list(self.columns))
        if len(found) != 1:
            listed = ", ".join(map(repr, islice(self.columns, 12)))
            raise InputError(
                f"{self.source}: no single column is called {name!r}; there are {listed}"
            )
        return found[0]

    def name_columns(self) -> list[str]:
        """A column called id names the arms only if no other does."""
        named = [column for column in self.columns if column.casefold() in NAME_COLUMNS]
        return named or matches("id", list(self.columns))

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
