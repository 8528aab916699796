"""A trained polygram, or several of one vocabulary side by side.

With f the relative frequency after a history h, and h' that history less its oldest symbol,

    P(w | h) = weight(h) f(w | h) + (1 - weight(h)) P(w | h')

Its logarithm unrolls into a sum: a base term for w, a term for each history that training saw, and
a term for each n-gram that it saw. The table holds those terms under sorted hashes, so that one
look-up finds those of every order and every model.
"""

from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from da_component.plugin import Floats, PartFiles

Ints = NDArray[np.intp]
Keys = NDArray[np.uint64]

# Keeps the working arrays small, however long the input.
_CHUNK = 1024


@dataclass
class Hasher:
    """Multiply-add-shift keys for windows, which hold a history and then the symbol after it.

    Column 2k of the result is the history of k symbols, and column 2k + 1 is its n-gram. The low
    bits of a key are left clear for the number of a model.
    """

    factors: Keys
    offsets: Keys
    mask: np.uint64

    @classmethod
    def of(cls, order: int, models: int) -> "Hasher":
        factors = np.zeros((order, 2 * order), np.uint64)
        for column in range(2 * order):
            for back in range(1 - column % 2, column // 2 + 1):
                factors[-1 - back, column] = _constant(f"factor {back}")
        offsets = np.array([_constant(f"offset {c}") for c in range(2 * order)], np.uint64)
        return cls(factors, offsets, np.uint64(2**64 - 2 ** (models - 1).bit_length()))

    def columns(self, chosen: Ints | list[int]) -> "Hasher":
        return Hasher(self.factors[:, chosen], self.offsets[chosen], self.mask)

    def __call__(self, windows: Ints) -> Keys:
        """Row after row."""
        keys: Keys = windows.astype(np.uint64).dot(self.factors)
        keys += self.offsets
        keys &= self.mask
        return keys.ravel()


@dataclass
class Polygram:
    order: int
    models: int
    base: Floats
    """The log probability of each symbol where nothing else is known."""
    keys: Keys
    terms: Floats

    def __post_init__(self) -> None:
        self.hasher = Hasher.of(self.order, self.models)
        self._model_bits = ~self.hasher.mask
        # Hashes spread evenly, so a key's top bits lead straight to a short run of the table.
        bits = len(self.keys).bit_length() - 1
        self._shift = np.uint64(64 - bits)
        sizes = np.bincount((self.keys >> self._shift).view(np.int64), minlength=2**bits)
        self._starts = np.zeros(2**bits + 1, np.int32)
        self._stops = sizes.cumsum(out=self._starts[1:])

    @classmethod
    def read(cls, files: PartFiles, name: str) -> "Polygram":
        arrays = files.read_arrays(f"{name}.safetensors")
        order, models = arrays["shape"].tolist()
        return cls(order, models, arrays["base"], arrays["keys"], arrays["terms"])

    def write(self, files: PartFiles, name: str) -> None:
        shape = np.array([self.order, self.models])
        arrays = {"shape": shape, "base": self.base, "keys": self.keys, "terms": self.terms}
        files.write_arrays(f"{name}.safetensors", arrays)

    def log_probabilities(self, windows: Ints) -> Floats:
        """Of each window's last symbol after the others: a row a window, and a column a model."""
        sums = self.weighted_sums(windows, np.ones(windows.shape), np.arange(len(windows)))
        total: Floats = sums + self.base.take(windows[:, -1:])
        return total

    def weighted_sums(self, windows: Ints, weights: Floats, owners: Ints) -> Floats:
        """By owner and model, the sum of the windows' terms, without the base that all share.

        `weights` is by window and order. `owners` numbers runs of windows, rising from 0.
        """
        if len(windows) <= _CHUNK:
            return self._sum_terms(windows, weights, owners)
        sums = np.zeros((owners[-1] + 1, self.models))
        for first in range(0, len(windows), _CHUNK):
            rows, owner = slice(first, first + _CHUNK), owners[first]
            part = self._sum_terms(windows[rows], weights[rows], owners[rows] - owner)
            sums[owner : owner + len(part)] += part
        return sums

    def find(self, wanted: Keys) -> tuple[Ints, Floats, Ints]:
        """For every term under one of the keys: the key's place, the term, and its model."""
        runs = (wanted >> self._shift).view(np.int64)
        stops = self._stops.take(runs)
        counts = stops - self._starts.take(runs)
        queries = np.arange(len(wanted)).repeat(counts)
        places = (stops - counts.cumsum()).take(queries) + np.arange(len(queries))
        # Where the hashes agree, all that remains is the number of the model.
        models = self.keys.take(places) ^ wanted.take(queries)
        (found,) = (models <= self._model_bits).nonzero()
        terms = self.terms.take(places.take(found))
        return queries.take(found), terms, models.take(found).view(np.int64)

    def _sum_terms(self, windows: Ints, weights: Floats, owners: Ints) -> Floats:
        queries, terms, models = self.find(self.hasher(windows))
        cells = (owners * self.models).repeat(2 * self.order).take(queries)
        cells += models
        size = (owners.item(-1) + 1) * self.models if len(owners) else 0
        sums = np.bincount(cells, weights.take(queries >> 1) * terms, size)
        return sums.astype(float, copy=False).reshape(-1, self.models)


class Variants:
    """A single polygram's probabilities for several variants of each window at once.

    A variant lists the window's columns in a new order, with None where `inserted` stands. Variants
    share most of their n-grams, and each of those is looked up once. The base must be uniform.
    """

    def __init__(self, polygram: Polygram, variants: list[list[int | None]], inserted: int) -> None:
        plain, order = polygram.hasher, polygram.order
        # The hash is linear, so a variant's is that of the window under other constants.
        picks = np.array([[[c == k for c in v] for k in range(order)] for v in variants], np.uint64)
        fixed = np.array([[inserted * (c is None) for c in v] for v in variants], np.uint64)
        factors = np.hstack(list(picks @ plain.factors))
        offsets = (fixed @ plain.factors + plain.offsets).ravel()
        _, first, same = np.unique(factors.sum(0) + offsets, return_index=True, return_inverse=True)
        self._hasher = Hasher(factors, offsets, plain.mask).columns(first)
        self._sums = np.zeros((len(first), len(variants)))
        self._sums[same, np.arange(len(same)) // (2 * order)] = 1
        self._polygram, self._base = polygram, float(polygram.base[0])

    def probabilities(self, windows: Ints) -> Floats:
        """A row for each window and a column for each variant."""
        if len(windows) > _CHUNK:
            starts = range(0, len(windows), _CHUNK)
            return np.concatenate([self.probabilities(windows[i : i + _CHUNK]) for i in starts])
        queries, found, _ = self._polygram.find(self._hasher(windows))
        terms = np.zeros((len(windows), len(self._sums)))
        terms.put(queries, found)
        probabilities: Floats = np.exp(terms.dot(self._sums) + self._base)
        return probabilities


def windows_of(stream: list[int], order: int, padding: int) -> Ints:
    """A window for each symbol of a stream, bar the `padding` that starts each of its sequences."""
    symbols = np.array(stream, np.int32)
    # As `sliding_window_view`, at a tenth of its cost.
    shape = (max(0, len(stream) - order + 1), order)
    windows: Ints = np.ndarray(shape, np.int32, symbols, strides=2 * symbols.strides)
    return windows.compress(symbols[order - 1 :] != padding, 0)


def _constant(name: str) -> int:
    """A number that looks random and never changes, since saved models depend on it."""
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), "little") | 1
