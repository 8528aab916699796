"""What a plugin is shown of a turn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from da_component.records.dialog import Turn, Unit, Word
from da_component.records.language import UNDETERMINED, checked_language
from da_component.records.word_breaks import WordBreaks
from da_component.records.words import Range, locate_words

Floats = NDArray[np.floating[Any]]
Audio = str | PathLike[str] | tuple[NDArray[Any], float]
"""The path of a recording, or its samples and their rate in hertz."""


@dataclass(slots=True)
class TurnView:
    """One turn on its way through a model. Later releases may add fields."""

    turn: Turn
    """The text, speaker, role, channel and entities. Only annotators and training see its units."""
    words: list[str]
    """The words with their punctuation. The model's normaliser may have replaced some."""
    starts: Sequence[int]
    ends: Sequence[int]
    """Where each word starts and ends in `turn.text`."""
    timed: Sequence[Word] | None = None
    """A record for each word, if the caller gave any. A record may still lack its times."""
    audio: Audio | None = None
    context: Sequence[Turn] = ()
    """Up to `context_turns` earlier turns, oldest first, with the acts that they were given."""
    spans: list[Range] = field(default_factory=list)
    """For classifiers: each unit's first word and the one after its last."""
    reference: list[Unit] = field(default_factory=list)
    """In training only: the labelled unit of each span."""
    silence: float | None = None
    """None for a whole turn. For a turn in progress, the seconds since its last word."""
    notes: dict[str, Any] = field(default_factory=dict)
    """JSON values to keep with the turn. They come back in `context[i].notes`."""
    shared: dict[Any, Any] = field(default_factory=dict)
    """Work that the segmenter leaves for the classifier, such as an encoder's output."""
    cues: Sequence[Mapping[str, float]] = ()
    """For annotators: the classifier's cues for each unit, if it gives any."""
    language: str | None = None
    """The ISO 639 code, such as "pt" where the turn says "pt-BR". None if it is not known."""

    @classmethod
    def of(cls, turn: Turn, audio: Audio | None = None, breaks: WordBreaks = "marks") -> "TurnView":
        words, starts, ends, timed = locate_words(turn, breaks)
        # The garbage collector soon forgets a tuple of numbers, and never a list.
        view = cls(turn, words, tuple(starts), tuple(ends), timed, audio)
        if turn.language is not None and (code := checked_language(turn.language)) != UNDETERMINED:
            view.language = code
        return view

    def span_times(self, first: int, stop: int) -> tuple[float | None, float | None]:
        """When a run of words starts and ends, as far as the turn tells."""
        if self.timed:
            words = self.timed[first:stop]
            start, end = _edge(words, "start"), _edge(words[::-1], "end")
        else:
            start = self.turn.start if first == 0 else None
            end = self.turn.end if stop == len(self.words) else None
        return start, None if start is not None and end is not None and end < start else end


def _edge(words: Sequence[Word], side: str) -> float | None:
    """The first word's time, or that of a word with both times behind words that have none.

    A word with one time is the edge of a caption, and inside a run that says nothing of its edges.
    """
    for place, word in enumerate(words):
        if word.start is not None or word.end is not None:
            time: float | None = getattr(word, side)
            return time if not place or None not in (word.start, word.end) else None
    return None
