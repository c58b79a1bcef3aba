"""Tables as CSV, Markdown and LaTeX, in which text stays text."""

import re
from numbers import Real

import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}


def defused(cell: object) -> object:
    """A leading apostrophe stops a spreadsheet from running text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def to_csv(table: pd.DataFrame, digits: int = 7) -> str:
    text = {name: table[name].map(defused) for name in table.select_dtypes(exclude="number")}
    table = table.assign(**text).rename(columns=defused)
    return table.to_csv(index=False, float_format=f"%.{digits}g", lineterminator="\n")


def _cells(table: pd.DataFrame) -> list[list[str]]:
    def text(cell: object) -> str:
        if pd.isna(cell):
            return ""
        if isinstance(cell, Real):
            return f"{cell:.0f}" if abs(float(cell)) >= 100 else f"{cell:.4g}"
        return " ".join(str(cell).split())

    return [list(map(text, row)) for row in (table.columns, *table.itertuples(index=False))]


def to_markdown(table: pd.DataFrame) -> str:
    header, *rows = (
        [re.sub(r"[\\`*_\[|<$&]", r"\\\g<0>", c) for c in row] for row in _cells(table)
    )
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def to_latex(table: pd.DataFrame) -> str:
    def escaped(cell: str) -> str:
        return "{" + re.sub(r"[\\~^&%$#_{}]", lambda m: _LATEX.get(m[0], "\\" + m[0]), cell) + "}"

    header, *rows = (" & ".join(map(escaped, row)) + " \\\\\n" for row in _cells(table))
    columns = "l" + "r" * (table.shape[1] - 1)
    return f"\\begin{{tabular}}{{{columns}}}\n{header}\\hline\n{''.join(rows)}\\end{{tabular}}\n"
