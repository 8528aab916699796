"""Bootstrap intervals, by resampling whole dialogs."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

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
    means = []
    for times in _resampled(dialog):
        parts, wholes = np.bincount(group, times * part), np.bincount(group, times * whole)
        means.append((parts[wholes > 0] / wholes[wholes > 0]).mean())
    bounds: list[float] = np.percentile(means, [2.5, 97.5]).tolist()
    return bounds


def kappa_interval(dialogs: Sequence[Mapping[tuple[str, str], int]]) -> list[float] | None:
    """The 95% interval of Cohen's kappa, from each dialog's counts of pairs of labels."""
    counted = [counts for counts in dialogs if counts]
    if len(counted) < 2:
        return None
    numbers: dict[str, int] = {}
    dialog, one, other, count = np.array(
        [
            (place, *(numbers.setdefault(label, len(numbers)) for label in pair), count)
            for place, counts in enumerate(counted)
            for pair, count in counts.items()
        ]
    ).T
    kappas = []
    for times in _resampled(dialog):
        shares = times * count / (times @ count)
        chance = np.bincount(one, shares, len(numbers)) @ np.bincount(other, shares, len(numbers))
        if chance < 1 - 1e-9:
            kappas.append((shares[one == other].sum() - chance) / (1 - chance))
    return np.percentile(kappas, [2.5, 97.5]).tolist() if kappas else None


def _resampled(dialog: NDArray[np.int_]) -> Iterator[NDArray[np.int_]]:
    """In each resample, how often each row's dialog was drawn."""
    draw, count = np.random.default_rng(0).integers, dialog.max() + 1
    for _ in range(_RESAMPLES):
        yield np.bincount(draw(count, size=count), minlength=count)[dialog]
