"""Two decisions that need the words: what an answer amounts to, and whether a question is new.

Each is a logistic regression on hashed terms, and is run for few units.
"""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np

from da_builtins.linker.candidates import Candidate
from da_builtins.linker.features import COMPARED_CHARACTERS, QUESTION_MARKS, stems_of
from da_component.plugin import Floats, TurnView

NEW, REPLACES, ADDS_NOTHING = range(3)
"""What a question is to the one that its speaker asked before."""

_words = re.compile(r"\w+").findall


class TermWeights(NamedTuple):
    table: Floats
    """A row for each hash, and a column for each class."""

    def probabilities(self, terms: Iterable[str]) -> list[float]:
        rows = hashed(terms, len(self.table))
        logits = self.table[rows].sum(0, dtype=np.float32) * len(rows) ** -0.5
        odds = np.exp(logits - logits.max())
        shares: list[float] = (odds / odds.sum()).tolist()
        return shares


def hashed(terms: Iterable[str], rows: int) -> list[int]:
    return sorted({crc32(term.encode(errors="replace")) % rows for term in terms})


def answer_terms(question: str, answer: str) -> list[str]:
    """The answer's n-grams, and its words crossed with the question's."""
    asked, said = _words(question), _words(answer[:COMPARED_CHARACTERS].lower())
    shape = ["^", *["=" if len(word) > 3 and word in asked else word for word in said], "$"]
    opening = " ".join(asked[:2])
    return [
        *said,
        *map(" ".join, pairwise(shape)),
        *map(" ".join, zip(shape, shape[1:], shape[2:])),
        *[f"{opening}|{word}" for word in shape],
        *[f"{word}^{' '.join(said[:2])}" for word in asked[:4]],
        *[f"{q[:5]}*{a[:5]}" for q in asked[-8:] if len(q) > 3 for a in said[:12] if len(a) > 2],
    ]


def restatement_terms(view: TurnView, place: int, earlier: Candidate) -> list[str]:
    """Of a question, and the one that its speaker asked before. Each term names the setting."""
    units = view.turn.units
    text = units[place].text[:COMPARED_CHARACTERS].lower()
    first, second = _words(earlier.text), _words(text)
    stems = stems_of(text)
    shared = sum(map(earlier.text.__contains__, stems))
    terms = [
        "",
        f"shared {min(shared, 4)}",
        f"share {round(3 * shared / (len(stems) + 0.5))}",
        f"kept {round(4 * sum(map(second.__contains__, first)) / (len(first) + 0.1))}",
        f"acts {earlier.act} {units[place].act}",
        f"same act {earlier.act == units[place].act}",
        f"same opening {first[:1] == second[:1]}",
        f"opening {second[:1]}",
    ]
    if distance := (view.turn.index or 0) - earlier.turn:
        between = view.context[-1]
        act = between.units[-1].act if between.units else None
        size = len(between.text).bit_length()
        terms += f"distance {min(distance, 5)}", f"after {act}", f"after {act} {size}", f"{size}"
        return [f"later: {term}" for term in terms]
    terms += (
        f"gap {min(place - earlier.unit, 3)}",
        f"first length {len(first).bit_length()}",
        f"second length {len(second).bit_length()}",
        f"first act {earlier.act}",
        f"second act {units[place].act}",
        f"first opening {first[:1]}",
        f"first ending {first[-1:]}",
        f"second opening {second[:2]}",
    )
    style = "asked" if earlier.text.endswith(QUESTION_MARKS) else earlier.text[-1:].isalnum()
    return [*terms, *[f"{style}: {term}" for term in terms]]
