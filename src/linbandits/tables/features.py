"""From typed columns to a feature matrix, with one feature for each level."""

import numpy as np
import pandas as pd

from linbandits.checks import Matrix
from linbandits.tables import limits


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
