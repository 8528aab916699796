"""Kernel ridge regression, which has a closed form and so needs no more than numpy."""

from collections.abc import Iterator, Sequence

import numpy as np

from da_component.plugin import Floats

MOST_EXAMPLES = 3000
"""The work grows with their cube."""
_UNITS_AT_ONCE = 256


def fit_ridge(kernel: Floats, targets: Floats, noise: Floats) -> tuple[Floats, Floats]:
    """Each example's coefficients, and what the others alone would predict of its targets."""
    inverse = np.linalg.inv(kernel + np.diag(noise))
    coefficients = inverse @ targets
    return coefficients, targets - coefficients / inverse.diagonal()[:, None]


def fairly_sampled(groups: Sequence[object], most: int, seed: int) -> list[int]:
    """The places of at most so many members. The largest groups give way first."""
    seen: dict[object, int] = {}
    ranks = {}
    for place in np.random.default_rng(seed).permutation(len(groups)).tolist():
        ranks[place] = seen[groups[place]] = seen.get(groups[place], 0) + 1
    return sorted(sorted(ranks, key=ranks.__getitem__)[:most])


def in_batches(count: int) -> Iterator[range]:
    """Rows of units, few enough that their kernel stays small."""
    return (range(n, min(n + _UNITS_AT_ONCE, count)) for n in range(0, count, _UNITS_AT_ONCE))
