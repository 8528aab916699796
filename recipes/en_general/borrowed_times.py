"""Give typed turns the timing of speech.

Only meetings have word times. Were they alone in that, a model would take any timed turn, and any
silence, for a sign of a meeting, where hardly anybody orders or cancels a thing.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from random import Random

from msgspec.structs import replace

from da_component import Dialog, Turn, Word

_LONG_WORD = 10
_HESITANT_WORDS, _MEAN_HESITATION = 0.08, 0.35


class TimeLender:
    def __init__(self, meetings: Iterable[Dialog]) -> None:
        """Collect the duration and the following pause of each kind of word."""
        self._timings: dict[tuple[int, bool], list[tuple[float, float]]] = defaultdict(list)
        for meeting in meetings:
            for turn in meeting.turns:
                for (word, following), (_, kind) in zip(pairwise(turn.words or ()), _kinds(turn)):
                    if word.start and word.end and following.start:
                        timing = word.end - word.start, max(0.0, following.start - word.end)
                        self._timings[kind].append(timing)

    def timed(self, dialog: Dialog, draw: Random) -> Dialog:
        turns = [replace(turn, words=list(self._words(turn, draw))) for turn in dialog.turns]
        return replace(dialog, turns=turns)

    def _words(self, turn: Turn, draw: Random) -> Iterator[Word]:
        clock = 0.0
        for text, kind in _kinds(turn):
            duration, pause = draw.choice(self._timings[kind])
            yield Word(text, clock, clock + duration)
            clock += duration + pause


def with_hesitations(dialog: Dialog, draw: Random) -> Dialog:
    """The meetings' aligners close most pauses inside a unit, and recognisers do not."""

    def delayed(words: Iterable[Word]) -> Iterator[Word]:
        delay = 0.0
        for word in words:
            if word.start is not None and word.end is not None:
                word = replace(word, start=word.start + delay, end=word.end + delay)
            yield word
            if draw.random() < _HESITANT_WORDS:
                delay += draw.expovariate(1 / _MEAN_HESITATION)

    turns = [replace(t, words=list(delayed(t.words))) if t.words else t for t in dialog.turns]
    return replace(dialog, turns=turns)


def _kinds(turn: Turn) -> Iterator[tuple[str, tuple[int, bool]]]:
    """Each word, with its length and whether it ends a unit."""
    for unit in turn.units:
        words = unit.text.split()
        for place, word in enumerate(words, 1):
            yield word, (min(len(word), _LONG_WORD), place == len(words))
