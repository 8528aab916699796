"""Stored examples, and how like each of them a unit is in its words, its acts and its context."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import sqrt
from typing import Any

import numpy as np
from msgspec import Struct

from da_builtins.neural.lexicon import split_word
from da_component.plugin import (
    BaseModel,
    Floats,
    PartFiles,
    TurnView,
    UnitScores,
    join_words,
    split_words,
)

_MOST_WORDS, _MOST_CHARACTERS = 100, 1000
_NEAREST, _SHOWN_CHARACTERS = 3, 90


class Said(Struct, frozen=True, array_like=True):
    """A unit, and the one before it."""

    text: str
    speaker: str = ""
    before: str = ""
    act_before: str = ""


class Units(Struct):
    said: list[Said]
    acts: Floats
    """The base model's probabilities."""

    def at(self, rows: Sequence[int]) -> "Units":
        return Units([self.said[row] for row in rows], self.acts[list(rows)])

    def __add__(self, other: "Units") -> "Units":
        return Units(self.said + other.said, np.concatenate([self.acts, other.acts]))


class Likeness(Struct):
    """Cosines, with a row for each unit and a column for each example."""

    words: Floats
    acts: Floats
    before: Floats
    speaker: Floats


def read_units(base: BaseModel, turns: Sequence[TurnView]) -> tuple[Units, list[UnitScores]]:
    """Every span of the turns, and the base's scores for each turn."""
    results, said = base.classify(turns), []
    for turn, scores in zip(turns, results):
        before = act = ""
        if turn.context and (earlier := base.in_own_acts(turn.context[-1]).units):
            before, act = earlier[-1].text[-_MOST_CHARACTERS:], str(earlier[-1].act or "")
        speaker = (turn.turn.role or turn.turn.speaker or "").casefold()
        for (first, stop), best in zip(turn.spans, scores.acts.argmax(1).tolist()):
            text = join_words(turn.words[first : min(stop, first + _MOST_WORDS)])[:_MOST_CHARACTERS]
            said.append(Said(text, speaker, before, act))
            before, act = text, base.labels[best]
    acts = np.concatenate([np.empty((0, len(base.labels))), *(each.acts for each in results)])
    return Units(said, acts), results


class Examples:
    """The first units are the user's, and have `labels`. Any further ones are never shown."""

    def __init__(self, units: Units, labels: list[str]) -> None:
        self.units, self.labels = units, labels
        self._roots = np.sqrt(units.acts).T
        self._indexes = [_Index(sets) for sets in zip(*map(_sets, units.said))]

    @classmethod
    def read(cls, files: PartFiles) -> "Examples":
        said, labels = files.read_json("examples.json", tuple[list[Said], list[str]])
        return cls(Units(said, files.read_arrays("examples.safetensors")["acts"]), labels)

    def write(self, files: PartFiles) -> None:
        files.write_json("examples.json", (self.units.said, self.labels))
        files.write_arrays("examples.safetensors", {"acts": self.units.acts})

    def likeness(self, units: Units) -> Likeness:
        words, before, speaker = (
            np.array([index.cosines(members) for members in sets])
            for index, sets in zip(self._indexes, zip(*map(_sets, units.said)))
        )
        return Likeness(words, np.sqrt(units.acts) @ self._roots, before, speaker)

    def nearest(self, similarities: Floats) -> tuple[list[str], list[dict[str, Any]]]:
        """The examples that are most like one unit, as lines and as JSON values."""
        found: list[dict[str, Any]] = [
            {
                "text": self.units.said[row].text,
                "act": self.labels[row],
                "similarity": round(float(similarities[row]), 3),
            }
            for row in (-similarities[: len(self.labels)])
            .argsort(kind="stable")[:_NEAREST]
            .tolist()
        ]
        lines = [
            f"  {e['similarity']:.2f}  {e['act']}: {e['text'][:_SHOWN_CHARACTERS]}" for e in found
        ]
        return lines, found


class _Index:
    """For each member, the sets that have it."""

    def __init__(self, sets: Sequence[set[str]]) -> None:
        rows = defaultdict(list)
        for row, members in enumerate(sets):
            for member in members:
                rows[member].append(row)
        self._rows = {member: np.array(found) for member, found in rows.items()}
        self._norms = np.sqrt([len(members) or 1 for members in sets])

    def cosines(self, members: set[str]) -> Floats:
        found = [self._rows[member] for member in members if member in self._rows]
        shared = np.bincount(np.concatenate([np.empty(0, int), *found]), minlength=len(self._norms))
        cosines: Floats = shared / self._norms / sqrt(len(members) or 1)
        return cosines


def _sets(said: Said) -> tuple[set[str], set[str], set[str]]:
    before = {*_ngrams(said.before), f"<{said.act_before}>"} if said.before else set()
    return set(_ngrams(said.text)), before, {said.speaker} - {""}


def _ngrams(text: str) -> Iterable[str]:
    tokens = [part for word in split_words(text, "marks") for part in split_word(word) if part]
    return [*tokens, *map(" ".join, pairwise(["<", *tokens, ">"]))]
