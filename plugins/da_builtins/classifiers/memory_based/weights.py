"""How much a feature says about the class, by TiMBL's measures."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from da_component.plugin import Floats

Weighting = Literal["gain-ratio", "information-gain", "chi-squared", "none"]
Integers = NDArray[np.integer[Any]]


def feature_weight(
    values: Integers, classes: Integers, counts: Floats, weighting: Weighting
) -> float:
    """Each example has a value of the feature and a class, and occurs `counts` times."""
    if weighting == "none":
        return 1.0
    width = int(classes.max()) + 1
    cells, cell_of = np.unique(values.astype(np.int64) * width + classes, return_inverse=True)
    joint = np.bincount(cell_of, counts)
    by_value, by_class = np.bincount(values, counts), np.bincount(classes, counts)
    if np.count_nonzero(by_value) == 1 or np.count_nonzero(by_class) == 1:
        return 0.0
    total = counts.sum()
    expected = by_value[cells // width] * by_class[cells % width] / total
    if weighting == "chi-squared":
        return max(0.0, float((joint**2 / expected).sum() - total))
    gain = max(0.0, float(joint @ np.log2(joint / expected) / total))
    if weighting == "information-gain":
        return gain
    shares = by_value[by_value > 0] / total
    return gain / float(-shares @ np.log2(shares))
