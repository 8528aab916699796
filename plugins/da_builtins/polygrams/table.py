"""A trained polygram, or several of one vocabulary side by side.

With f the relative frequency after a history h, and h' that history less its oldest symbol,

    P(w | h) = weight(h) f(w | h) + (1 - weight(h)) P(w | h')

Its logarithm unrolls into a sum: a base term for w, a term for each history that training saw, and
a term for each n-gram that it saw. The table holds those terms under sorted hashes, so that one
search finds those of every order and every model.
"""

from dataclasses import dataclass
from functools import cache
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from da_component.plugin import Floats, PartFiles

Ints = NDArray[np.intp]
Keys = NDArray[np.uint64]

# Keeps the working arrays small, however long the input.
_CHUNK = 4096


class Hasher:
    """Keys for the rows of `windows`, which hold a history and then the symbol that follows it.

    Column 2k of the result is the history of k symbols, and column 2k + 1 is its n-gram. The low
    bits of a key are left clear for the number of a model.
    """

    def __init__(self, order: int, models: int) -> None:
        self.model_bits = np.uint64((1 << (models - 1).bit_length()) - 1)
        self._hash_bits = ~self.model_bits
        self._factors, self._offsets = _hash_constants(order)

    def __call__(self, windows: Ints, columns: slice = slice(None)) -> Keys:
        keys: Keys = windows.astype(np.uint64) @ self._factors[:, columns]
        keys += self._offsets[columns]
        keys &= self._hash_bits
        return keys


@dataclass
class Polygram:
    order: int
    models: int
    base: Floats
    """The log probability of each symbol where nothing else is known."""
    keys: Keys
    terms: Floats

    def __post_init__(self) -> None:
        self._hash = Hasher(self.order, self.models)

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
        if len(windows) > _CHUNK:
            chunks = range(0, len(windows), _CHUNK)
            return np.concatenate([self.log_probabilities(windows[i : i + _CHUNK]) for i in chunks])
        wanted = self._hash(windows)
        if self.models == 1:
            places = self.keys.searchsorted(wanted)
            found = self.keys.take(places, mode="clip") == wanted
            sums = (self.terms.take(places, mode="clip") * found).sum(1, float, keepdims=True)
        else:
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

    def _sum_terms(self, windows: Ints, weights: Floats, owners: Ints) -> Floats:
        model_bits, wanted = self._hash.model_bits, self._hash(windows).ravel()
        stops = self.keys.searchsorted(wanted | model_bits, "right")
        counts = stops - self.keys.searchsorted(wanted)
        places = (stops - counts.cumsum()).repeat(counts)
        places += np.arange(len(places))
        counts = counts[::2] + counts[1::2]
        cells = (owners * self.models).repeat(self.order).repeat(counts)
        cells += (self.keys.take(places) & model_bits).view(np.int64)
        terms = weights.repeat(counts) * self.terms.take(places)
        size = (owners[-1] + 1) * self.models if len(owners) else 0
        return np.bincount(cells, terms, size).astype(float, copy=False).reshape(-1, self.models)


def windows_of(symbols: Ints, order: int, padding: int) -> Ints:
    """A window for each symbol of a stream, bar the `padding` that starts each of its sequences."""
    ends = (symbols != padding).nonzero()[0]
    return symbols.take(ends[:, None] + np.arange(1 - order, 1))


@cache
def _hash_constants(order: int) -> tuple[Keys, Keys]:
    """Multiply-add-shift hashing. Saved models depend on these numbers."""

    def constant(name: str) -> int:
        return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), "little") | 1

    factors = np.zeros((order, 2 * order), np.uint64)
    for column in range(2 * order):
        for back in range(1 - column % 2, column // 2 + 1):
            factors[-1 - back, column] = constant(f"factor {back}")
    return factors, np.array([constant(f"offset {c}") for c in range(2 * order)], np.uint64)
