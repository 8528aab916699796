"""Count n-grams, and fit their interpolation weights on held-out data by EM."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from da_builtins.polygrams.table import Hasher, Ints, Keys, Polygram
from da_component.plugin import Floats

# Histories share a weight if they are alike in their count and in their count per successor.
_COUNT_STEPS, _REPEAT_STEPS = 8, 12
_BUCKETS = _COUNT_STEPS * _REPEAT_STEPS
_ROUNDS = 20
_MOST_HELD_OUT = 200_000
# A weight moves halfway to EM's choice if this many held-out events bear on it.
_INERTIA = 100
_HIGHEST_WEIGHT = 0.999


@dataclass
class Events:
    windows: Ints
    """A row for each event: its history, and then its symbol."""
    models: Ints | None = None
    """Whose event each is, if there are several models."""

    def __getitem__(self, rows: Ints | slice) -> "Events":
        return Events(self.windows[rows], None if self.models is None else self.models[rows])

    def keys(self, hasher: Hasher, column: int) -> Keys:
        keys = hasher.columns([column])(self.windows)
        return keys if self.models is None else keys | self.models.astype(np.uint64)


@dataclass
class _Counts:
    """The n-grams of one order."""

    grams: Keys
    frequency: Floats
    history: Ints
    """Each n-gram's place in `histories`."""
    histories: Keys
    bucket: Ints
    shorter: Ints
    """Each n-gram's place in the order below; for unigrams, the symbol."""


def fit_polygram(
    train: Events, held_out: Events, symbols: int, models: int = 1, *, diversity: bool = False
) -> Polygram:
    """With `diversity`, a lower order counts the distinct symbols before an n-gram (Kneser-Ney)."""
    order = train.windows.shape[1]
    hasher = Hasher.of(order, models)
    counts = _count(train, hasher, diversity)
    # What one model has not seen, the others may have.
    pooled = np.bincount(counts[0].shorter, minlength=symbols) + 1.0
    base = pooled / pooled.sum() if models > 1 else np.full(symbols, 1 / symbols)
    held_out = held_out[:: len(held_out.windows) // _MOST_HELD_OUT + 1]
    buckets, frequencies = _look_up(counts, held_out, hasher)
    rounds = em_rounds(buckets, frequencies, base[held_out.windows[:, -1]])
    weights, _ = next(islice(rounds, _ROUNDS, None))
    keys, terms = _unroll(counts, weights, base)
    return Polygram(order, models, np.log(base).astype(np.float32), keys, terms)


def em_rounds(buckets: Ints, frequencies: Floats, base: Floats) -> Iterator[tuple[Floats, float]]:
    """Ever better weights by order and bucket, each with its held-out log likelihood.

    `buckets` and `frequencies` have a row for each order and a column for each event. The bucket of
    a history that training never saw is -1.
    """
    repeats = 2 ** (np.arange(_BUCKETS) % _REPEAT_STEPS / 2)
    weights = np.tile(repeats / (repeats + 1.5), (len(buckets), 1))
    seen = buckets >= 0
    buckets = buckets * seen
    while True:
        trust = np.take_along_axis(weights, buckets, 1) * seen
        levels = [base]
        for weight, frequency in zip(trust, frequencies):
            levels.append(weight * frequency + (1 - weight) * levels[-1])
        yield weights, float(np.log(levels[-1]).sum())
        weights, passed = weights.copy(), 1 / levels[-1]
        for k in reversed(range(len(buckets))):
            reached = np.bincount(buckets[k], passed * levels[k + 1] * seen[k], _BUCKETS)
            used = np.bincount(buckets[k], passed * trust[k] * frequencies[k], _BUCKETS)
            # Any step towards EM's choice gains too, and a short one guards against thin data.
            step = (used + _INERTIA * weights[k]) / (reached + _INERTIA)
            weights[k] = np.minimum(step, _HIGHEST_WEIGHT)
            passed = passed * (1 - trust[k])


def _count(events: Events, hasher: Hasher, diversity: bool) -> list[_Counts]:
    """From unigrams up. Each order is counted on the distinct n-grams of the one above."""
    orders: list[_Counts] = []
    count = None
    for k in reversed(range(events.windows.shape[1])):
        grams, first, gram = np.unique(events.keys(hasher, 2 * k + 1), True, True)
        count = np.bincount(gram, None if diversity else count)
        events = events[first]
        histories, history = np.unique(events.keys(hasher, 2 * k), return_inverse=True)
        total, successors = np.bincount(history, count), np.bincount(history)
        size = np.minimum(np.log2(total).astype(int), _COUNT_STEPS - 1)
        repeats = np.minimum((2 * np.log2(total / successors)).astype(int), _REPEAT_STEPS - 1)
        if orders:
            orders[0].shorter = gram
        bucket, frequency = size * _REPEAT_STEPS + repeats, count / total[history]
        symbols = events.windows[:, -1].copy()
        orders.insert(0, _Counts(grams, frequency, history, histories, bucket, symbols))
    return orders


def _look_up(counts: list[_Counts], events: Events, hasher: Hasher) -> tuple[Ints, Floats]:
    def find(keys: Keys, values: np.ndarray, column: int, missing: int) -> np.ndarray:
        wanted = events.keys(hasher, column)
        places = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
        return np.where(keys[places] == wanted, values[places], missing)

    return (
        np.array([find(c.histories, c.bucket, 2 * k, -1) for k, c in enumerate(counts)]),
        np.array([find(c.grams, c.frequency, 2 * k + 1, 0) for k, c in enumerate(counts)]),
    )


def _unroll(counts: list[_Counts], weights: Floats, base: Floats) -> tuple[Keys, Floats]:
    keys, terms = [], []
    probability = base
    for order, by_bucket in zip(counts, weights):
        weight = by_bucket[order.bucket]
        from_below = (1 - weight[order.history]) * probability[order.shorter]
        probability = weight[order.history] * order.frequency + from_below
        keys += [order.histories, order.grams]
        terms += [np.log1p(-weight), np.log(probability / from_below)]
    joined = np.concatenate(keys)
    ranks = joined.argsort(kind="stable")
    return joined[ranks], np.concatenate(terms, dtype=np.float32)[ranks]
