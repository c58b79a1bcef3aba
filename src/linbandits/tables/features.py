"""From typed columns to a feature matrix: one feature for each level, or by a formula."""

import math
import re
import warnings
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from linbandits.checks import InputError, Matrix
from linbandits.tables import limits
from linbandits.tables.sheet import matches


def plain_features(source: str, frame: pd.DataFrame, intercept: bool) -> tuple[list[str], Matrix]:
    levels = {name: list(frame[name].cat.categories) for name in frame.select_dtypes("category")}
    limits.check_shape(
        source, len(frame), intercept + sum(len(levels.get(name, "1")) for name in frame)
    )
    names, blocks = (["constant"], [np.ones(len(frame))]) if intercept else ([], [])
    for name, column in frame.items():
        names += [f"{name}={level}" for level in levels[name]] if name in levels else [name]
        blocks.append(np.eye(len(levels[name]))[column.cat.codes] if name in levels else column)
    return names, np.column_stack(blocks).astype(float, copy=False)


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


def _check_powers(source: str, formula: str) -> None:
    """In a formula x**2 is x crossed with itself, which is x, so the square would silently go."""
    from formulaic.parser.algos.tokenize import tokenize

    for base, operator in pairwise(tokenize(formula)):
        if operator.token in ("**", "^") and base.token not in (")", "."):
            raise InputError(
                f"{source}: in a formula, {operator.token} crosses terms and leaves "
                f"{base.token!r} as it is. Write a power inside I(), as in I(x**2)"
            )


def formula_features(source: str, frame: pd.DataFrame, formula: str) -> tuple[list[str], Matrix]:
    from formulaic import Formula, model_matrix
    from formulaic.errors import FormulaicError

    def expanded(specification: Any, output: str) -> Any:
        with warnings.catch_warnings():  # A value that is not finite is reported by its row.
            warnings.simplefilter("ignore")
            return model_matrix(specification, frame, context={}, output=output, na_action="ignore")

    if "~" in formula.lstrip().removeprefix("~"):
        raise InputError("--formula takes only the right side of a model: leave out all up to ~")
    _check_terms(source, formula, frame.shape[1])
    try:
        _check_powers(source, formula)
        terms = Formula(formula, _context={"__formulaic_variables_available__": list(frame)})
        factors = {factor.expr: factor for term in terms for factor in term.factors}
        widths = {
            name: expanded(Formula([type(terms[0])([factor])]), "sparse").shape[1] - 1 or 1
            for name, factor in factors.items()
        }
        least = sum(math.prod(widths[factor.expr] for factor in term.factors) for term in terms)
        limits.check_shape(source, len(frame), least)
        matrix = expanded(terms, "numpy")
    except InputError:
        raise
    except (FormulaicError, SyntaxError, TypeError, ValueError) as error:
        reason = str(error).splitlines()[0]
        reason += " A name with spaces or signs goes in `backticks`." * ("`" not in formula)
        raise InputError(f"{source}: the formula {formula!r} cannot be used. {reason}") from None
    if not matrix.shape[1]:
        raise InputError(f"{source}: the formula {formula!r} gives no feature")
    limits.check_shape(source, *matrix.shape)
    return list(matrix.model_spec.column_names), np.array(matrix, dtype=float)
