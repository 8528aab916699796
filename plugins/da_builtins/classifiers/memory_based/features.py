"""The features of a unit (Rosset and Lamel, section 3), and the options that choose them."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

from da_builtins.classifiers.labels import last_act
from da_builtins.classifiers.memory_based.weights import Weighting
from da_builtins.polygrams.tokens import bare_tokens
from da_component.plugin import TurnView, limits

NOTHING = ""
FIRST, LATER = "first", "later"
# How many words the turn's first unit shows, and how many each later unit.
_WORD_COUNTS = {"4": (4, 4), "4+2": (4, 2), "2+2": (2, 2)}


class Options(Struct, frozen=True):
    """docs/methods/trees-and-memory.md describes each."""

    words: Literal["4", "4+2", "2+2", 4] = "4"
    words_from: Literal["unit", "turn"] = "unit"
    previous_turns: Annotated[int, Meta(ge=0, le=limits.CONTEXT_TURNS)] = 1
    weighting: Weighting = "gain-ratio"
    k: Annotated[int, Meta(ge=1)] | None = None


class Features:
    """What is known of a unit before any decision. First comes its place in the turn."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._first, self._later = _WORD_COUNTS[str(options.words)]
        words = [f"word {n + 1}" for n in range(self._first)]
        if options.words_from == "turn":
            self._later = 2 if "+" in str(options.words) else 0
            words += [f"next word {n + 1}" for n in range(self._later)]
        turns = [f"act of turn -{n + 1}" for n in range(options.previous_turns)]
        self.names = ["place", "speaker", "units", *words, *turns]

    def of(self, view: TurnView) -> Iterator[list[str]]:
        """The values for each of the turn's spans."""
        turn = view.turn
        common = [turn.role or turn.speaker or NOTHING, str(len(view.spans))]
        acts = [last_act(earlier) for earlier in reversed(view.context)]
        acts = _padded(acts, self._options.previous_turns)
        for number in range(len(view.spans)):
            yield [LATER if number else FIRST, *common, *self._words(view, number), *acts]

    def _words(self, view: TurnView, number: int) -> list[str]:
        if self._options.words_from == "unit":
            first, stop = view.spans[number]
            count = self._later if number else self._first
            own = _plain(view.words[first : min(stop, first + count)], count)
            return _padded(own, self._first)
        stop = self._first + number * self._later
        further = view.words[stop - self._later : stop] if number else []
        return _plain(view.words[: self._first], self._first) + _plain(further, self._later)


def _plain(words: list[str], length: int) -> list[str]:
    return _padded([token for word in words for token in bare_tokens(word) or [word]], length)


def _padded(values: list[str], length: int) -> list[str]:
    return values[:length] + [NOTHING] * (length - len(values))
