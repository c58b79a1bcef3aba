"""Results that read well in a terminal and in a notebook."""

import html
import math
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

SHOWN_ROWS = 15


def _plain(value: Any) -> Any:
    if isinstance(value, pd.Series | dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value


def figure(value: float) -> str:
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e12 else f"{value:.4g}"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result:
    """What every result has.

    Attributes:
        model: The model, in words.
        reading: How many rows were read, and what each column was taken for.
        warnings: Anything that may make the result mislead.
        table: A DataFrame of the details, with the rows that matter most first.
    """

    model: str
    reading: str = ""
    warnings: tuple[str, ...]
    table: pd.DataFrame

    def _findings(self) -> list[str]:
        raise NotImplementedError

    def _sentences(self) -> list[str]:
        return [
            f"Model: {self.model}",
            *self._findings(),
            *[f"Read: {self.reading}"] * bool(self.reading),
            *(f"Warning: {w}" for w in self.warnings),
        ]

    def _shown(self) -> pd.DataFrame:
        return self.table.head(SHOWN_ROWS)

    def _rest(self) -> str:
        hidden = len(self.table) - len(self._shown())
        return f"The whole table has {hidden:,} more row{'s' * (hidden > 1)}." if hidden else ""

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        values = {
            field.name: getattr(self, field.name) for field in fields(self) if field.name[0] != "_"
        }
        return _plain({k: v for k, v in values.items() if not isinstance(v, pd.DataFrame)})

    def __repr__(self) -> str:
        table = self._shown().to_string(index=False, float_format=figure, na_rep="")
        return "\n".join([*self._sentences(), "", table, self._rest()]).rstrip()

    def _repr_html_(self) -> str:
        table = self._shown().to_html(index=False, float_format=figure, na_rep="", border=0)
        text = "<br>".join(map(html.escape, self._sentences()))
        body = f"<p>{text}</p>{table}<p>{self._rest()}</p>"
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def heaviest_first(*columns: pd.Series) -> pd.DataFrame:
    """A table of arms, by the last column and then the one before it."""
    order = np.lexsort([-np.round(column.to_numpy(), 9) for column in columns])
    table = pd.DataFrame({"arm": columns[0].index, **{c.name: c.to_numpy() for c in columns}})
    return table.iloc[order].reset_index(drop=True)
