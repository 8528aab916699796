"""Bootstrap intervals, by resampling whole dialogs."""

from collections.abc import Mapping, Sequence

import numpy as np

_RESAMPLES = 1000

Shares = Mapping[str, tuple[int, int]]
"""One dialog's numerator and denominator for each group, such as an act."""


def interval(dialogs: Sequence[Shares]) -> list[float] | None:
    """The 95% interval of the mean over groups of each group's pooled share."""
    counted = [shares for shares in dialogs if any(whole for _, whole in shares.values())]
    if len(counted) < 2:
        return None
    numbers: dict[str, int] = {}
    dialog, group, part, whole = np.array(
        [
            (place, numbers.setdefault(name, len(numbers)), *pair)
            for place, shares in enumerate(counted)
            for name, pair in shares.items()
        ]
    ).T
    draw, means = np.random.default_rng(0).integers, []
    for _ in range(_RESAMPLES):
        times = np.bincount(draw(len(counted), size=len(counted)), minlength=len(counted))[dialog]
        parts, wholes = np.bincount(group, times * part), np.bincount(group, times * whole)
        means.append((parts[wholes > 0] / wholes[wholes > 0]).mean())
    bounds: list[float] = np.percentile(means, [2.5, 97.5]).tolist()
    return bounds
