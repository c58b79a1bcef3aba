"""From typed columns to a feature matrix, by an R-style formula."""

import math
import re
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from linbandits.checks import InputError, Matrix
from linbandits.span import span_of
from linbandits.tables import limits
from linbandits.tables.numerals import is_number
from linbandits.tables.sheet import matches

_MOST_DEGREE, _MOST_PARSED = 50, 1_000_000


def _words(formula: str) -> set[str]:
    return {
        word.strip("`")
        for word in re.findall(r"`[^`]*`|(?<![\w.])(?:[^\W\d][\w.]*|\.(?!\w))", formula)
    }


def formula_columns(formula: str, columns: Sequence[str]) -> dict[str, str]:
    """The columns that a formula may read, by the names that it calls them."""
    words = _words(formula)
    found = {
        word: matches(word, columns)
        for word in sorted(words)
        if f"{word}(" not in formula or word in columns
    }
    named = {word: names[0] for word, names in found.items() if len(names) == 1}
    return {column: column for column in columns} | named if "." in words else named


def _check_terms(source: str, formula: str, columns: int) -> None:
    """Parsing a formula lists all its terms, so count them first."""
    variables = columns if "." in _words(formula) else min(columns, len(_words(formula)))
    powers = [int(power) for power in re.findall(r"[).]\s*(?:\*\*|\^)\s*(\d+)", formula)]
    terms = [math.comb(variables, min(power, variables // 2)) for power in powers]
    terms += [2 ** len(re.findall(r"(?<!\*)\*(?!\*)", part)) for part in formula.split("+")]
    limits.at_most(source, max(terms), limits.MOST_FEATURES, "terms of the formula")
    for degree in re.findall(r"(?:\bpoly\([^,]*,\s*(?:degree\s*=)?|\bdf\s*=)\s*(\d+)", formula):
        limits.at_most(source, int(degree), _MOST_DEGREE, "features of one curve")


def _with_powers_checked(source: str, formula: str, columns: int) -> str:
    """In a formula x**2 is x crossed with itself, which is x, so the square would silently go.

    Crossing more often than there are factors adds nothing, and the parser would try every way.
    """
    from formulaic.parser.algos.tokenize import tokenize

    tokens = list(tokenize(formula))
    factors = sum(columns if t.token == "." else t.kind.value in ("name", "python") for t in tokens)
    for base, operator, power in reversed(list(zip(tokens, tokens[1:], tokens[2:], strict=False))):
        if operator.token not in ("**", "^"):
            continue
        if base.token not in (")", "."):
            raise InputError(
                f"{source}: in a formula, {operator.token} crosses terms and leaves "
                f"{base.token!r} as it is. Write a power inside I(), as in I(x**2)"
            )
        if power.token.isdigit():
            times = min(int(power.token), factors)
            limits.at_most(source, factors**times, _MOST_PARSED, "ways to cross the terms")
            formula = f"{formula[: power.source_start]}{times}{formula[power.source_end + 1 :]}"
    return formula


def _renamed(formula: str, frame: pd.DataFrame) -> tuple[str, dict[str, str]]:
    """A column called 1 would be read as the constant, and one called C would hide C(...)."""
    from formulaic.transforms import TRANSFORMS

    names = {
        column: f"column_{place}_"
        for place, column in enumerate(frame)
        if column in TRANSFORMS or is_number(column)
    }
    for column, name in names.items():
        formula = formula.replace(f"`{column}`", name)
        if column.isidentifier():
            formula = re.sub(rf"""(?<![\w.`'"]){column}(?![\w.`'"]|\s*\()""", name, formula)
    return formula, names


def _expanded(specification: Any, frame: pd.DataFrame, output: str = "numpy") -> Any:
    from formulaic import model_matrix
    from formulaic.errors import DataMismatchWarning

    with warnings.catch_warnings():  # A value that is not finite is reported by its row.
        warnings.simplefilter("ignore")
        warnings.simplefilter("error", DataMismatchWarning)
        try:
            return model_matrix(specification, frame, context={}, output=output, na_action="ignore")
        except DataMismatchWarning as found:
            missing = re.search(r"\{.*\}", str(found))
            raise ValueError(f"Its levels leave out {missing[0] if missing else 'some'}.") from None


def formula_features(
    source: str, frame: pd.DataFrame, formula: str, others: pd.DataFrame | None = None
) -> tuple[list[str], Matrix]:
    """The features of `frame`, or those of `others` with the levels and scales that it has."""
    from formulaic import Formula
    from formulaic.errors import FormulaicError

    if "~" in formula.lstrip().removeprefix("~"):
        raise InputError("--formula takes only the right side of a model: leave out all up to ~")
    _check_terms(source, formula, frame.shape[1])
    try:
        text, names = _renamed(_with_powers_checked(source, formula, frame.shape[1]), frame)
        frame = frame.rename(columns=names)
        terms = Formula(text, _context={"__formulaic_variables_available__": list(frame)})
        factors = {factor.expr: factor for term in terms for factor in term.factors}
        widths = {
            name: _expanded(Formula([type(terms[0])([factor])]), frame, "sparse").shape[1] - 1 or 1
            for name, factor in factors.items()
        }
        least = sum(math.prod(widths[factor.expr] for factor in term.factors) for term in terms)
        limits.check_shape(source, len(frame), least)
        matrix = _expanded(terms, frame)
        if others is not None:
            matrix = _expanded(matrix.model_spec, others.rename(columns=names))
    except InputError:
        raise
    except (FormulaicError, SyntaxError, TypeError, ValueError) as error:
        reason = str(error).splitlines()[0]
        if not isinstance(error, ValueError):
            reason += " A name with spaces or signs goes in `backticks`." * ("`" not in formula)
        raise InputError(f"{source}: the formula {formula!r} cannot be used. {reason}") from None
    if not matrix.shape[1]:
        raise InputError(f"{source}: the formula {formula!r} gives no feature")
    limits.check_shape(source, *matrix.shape)
    columns = list(matrix.model_spec.column_names)
    for column, name in names.items():
        columns = [each.replace(name, column) for each in columns]
    return columns, np.array(matrix, dtype=float)


def refuse_lost_terms(source: str, frame: pd.DataFrame, formula: str, features: Matrix) -> None:
    """Far from 0, as dates are, a number's square is a straight line to within rounding."""
    numbers = frame.select_dtypes("number")
    spreads = numbers.max() - numbers.min()
    far = numbers.columns[(numbers.abs().min() > 10 * spreads) & (spreads > 0)]
    if far.empty or (rank := span_of(features).rank) == min(features.shape):
        return
    for name in far:
        near = frame.assign(**{name: frame[name] - frame[name].min() + spreads[name]})
        moved = formula_features(source, near, formula)[1]
        if np.isfinite(moved).all() and span_of(moved).rank > rank:
            raise InputError(
                f"{source}: {name!r} varies so little beside its size that rounding would hide a "
                f"term of the formula. Write center({name}) for it, or subtract its offset"
            )
