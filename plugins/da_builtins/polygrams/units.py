"""Units as the classifier's polygrams read them: bare words, their end, and the closing mark."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from da_builtins.polygrams.fitting import Events
from da_builtins.polygrams.table import Ints, windows_of
from da_builtins.polygrams.tokens import (
    END,
    START,
    Vocabulary,
    bare_tokens,
    has_marks,
    recurring_tokens,
    split_marks,
)
from da_component.plugin import Floats, TurnView

Run = tuple[list[str], str | None]
"""A unit's words and its closing mark, which is None in a turn without any punctuation."""

_SHORT = 100


def runs_of(turns: Sequence[TurnView]) -> list[Run]:
    runs: list[Run] = []
    for turn in turns:
        words, marked = turn.words, has_marks(reversed(turn.words))
        # The space sets marks apart from words, and stands alone where a unit has no mark.
        runs += [
            (words[first:stop], " " + split_marks(words[stop - 1])[2] if marked else None)
            for first, stop in turn.spans
        ]
    return runs


def tokens_of(runs: list[Run]) -> list[str]:
    marks = recurring_tokens((mark for _, mark in runs if mark), lambda mark: [mark])
    return marks + recurring_tokens((word for words, _ in runs for word in words), bare_tokens)


@dataclass(slots=True)
class Units:
    windows: Ints
    """Those of all the units, one after another."""
    lengths: Ints
    """Each unit's number of windows."""
    bodies: Ints
    """The same without the closing mark."""

    @classmethod
    def encode(cls, runs: list[Run], vocabulary: Vocabulary, order: int) -> "Units":
        symbols: list[int] = []
        lengths, bodies, padding = [], [], [START] * (order - 1)
        for words, mark in runs:
            symbols += padding
            first = len(symbols)
            vocabulary.encode(words, symbols)
            symbols.append(END)
            bodies.append(len(symbols) - first)
            if mark in vocabulary.symbols:
                symbols.append(vocabulary.symbols[mark])
            lengths.append(len(symbols) - first)
        windows = windows_of(symbols, order, START)
        return cls(windows, np.array(lengths, int), np.array(bodies, int))

    def select(self, chosen: NDArray[np.bool_]) -> "Units":
        windows = self.windows[chosen.repeat(self.lengths)]
        return Units(windows, self.lengths[chosen], self.bodies[chosen])

    def events(self, classes: Ints) -> Events:
        """Those of the units whose class is not -1."""
        kept = self.select(classes >= 0)
        return Events(kept.windows, classes[classes >= 0].repeat(kept.lengths))

    def owners(self) -> Ints:
        """Each window's unit."""
        return np.arange(len(self.lengths)).repeat(self.lengths)

    def profiles(self) -> Floats:
        """Five ways to weigh the windows, a column each."""
        rows = [
            (_short_profiles if body < _SHORT else _profiles)(body)[:length]
            for body, length in zip(self.bodies.tolist(), self.lengths.tolist())
        ]
        return np.concatenate(rows or [_profiles(1)[:0]])


def _profiles(body: int) -> Floats:
    """Evidence grows more slowly than a unit's length, and most of it lies at the edges.

    The columns are one over: the root of the length, the length, the distance from the start, and
    that from the end. The last column and the last row are the closing mark's.
    """
    rows, places = np.zeros((body + 1, 5)), np.arange(body)
    rows[:-1, :2] = body**-0.5, 1 / body
    rows[:-1, 2], rows[:-1, 3] = 1 / (places + 1), 1 / (body - places)
    rows[-1, -1] = 1
    return rows


_short_profiles = cache(_profiles)
