"""A second table, of what may be chosen, with features made as the arms' are."""

from dataclasses import replace

import numpy as np
import pandas as pd

from linbandits.checks import Indices, InputError, Matrix
from linbandits.span import twins
from linbandits.tables.candidates import Arms, Model
from linbandits.tables.features import plain_features
from linbandits.tables.formulas import formula_columns, formula_features
from linbandits.tables.sheet import matches


def model_for_items(arms: Arms, columns: list[str]) -> Model:
    """Read only the arms' factors, and any true means. `columns` are the items' own."""
    if arms.factors is None:
        return Model(intercept=arms.model.intercept)
    means = arms.model.means if arms.model.means and matches(arms.model.means, columns) else None
    wanted = [*arms.factors, "arm", "name", "id", means or ""]
    ignored = [column for column in columns if not any(matches(name, [column]) for name in wanted)]
    if missing := [name for name in arms.factors if not matches(name, columns)]:
        raise InputError(f"the items need the arms' columns, and lack {missing[0]!r}")
    return Model(means, ignored, list(arms.factors.select_dtypes("category")))


def _features(arms: Arms, items: Arms) -> Matrix:
    if arms.factors is None or items.factors is None:
        if items.features.shape[1] != arms.features.shape[1] or arms.model.formula:
            raise InputError(f"{items.source} must have the same columns as {arms.source}")
        return items.features
    if arms.factors.columns.empty:
        if unknown := [name for name in items.names if name not in arms.names]:
            raise InputError(f"{items.source}: with no features, {unknown[0]!r} must be an arm")
        return arms.features[[arms.names.index(name) for name in items.names]]
    frame = pd.DataFrame(index=items.factors.index)
    for name, column in arms.factors.items():
        own = items.factors[matches(name, list(items.factors))[0]]
        if column.dtype == "category":
            if unknown := [level for level in own.unique() if level not in column.cat.categories]:
                raise InputError(f"{items.source}: no arm has {name} = {unknown[0]!r}")
            own = own.cat.set_categories(column.cat.categories)
        elif own.dtype == "category":
            raise InputError(f"{items.source}: {name!r} must hold numbers, as it does for the arms")
        frame[name] = own
    if not (formula := arms.model.formula):
        return plain_features(items.source, frame, bool(arms.model.intercept))[1]
    words = formula_columns(formula, list(frame))
    like, rows = (pd.DataFrame({w: t[c] for w, c in words.items()}) for t in (arms.factors, frame))
    return formula_features(items.source, like, formula, rows)[1]


def featured(arms: Arms, items: Arms) -> Arms:
    features = _features(arms, items)
    if not np.isfinite(features).all():
        raise InputError(f"{items.source}: the formula's value is not a finite number")
    arms.span.coordinates("items", features)
    return replace(items, features=features, columns=arms.columns)


def arms_among(arms: Arms, items: Arms) -> Indices:
    """The arm that each item is, or -1: one with its features and, if both have names, its name."""
    group = twins(np.vstack([arms.features, items.features]))[1].tolist()
    named = not (arms.numbered or items.numbered)
    keys = list(zip(group, [*arms.names, *items.names], strict=True)) if named else group
    rows: dict[object, int] = {}
    for row, key in enumerate(keys[: len(arms.names)]):
        rows[key] = -1 if key in rows else row
    return np.array([rows.get(key, -1) for key in keys[len(arms.names) :]], dtype=np.int64)
