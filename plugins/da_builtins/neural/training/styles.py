"""Show the same words as other people and programs would write them. No word is added or lost."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from random import Random

from da_component.plugin import bare_word

Restyle = Callable[[Sequence[str], Sequence[int], Random], list[str]]
"""Takes the words, and the ends of their units."""

_STOPS = ".,?!;:"
_CASES: list[Callable[[str], str]] = [str, str.lower, str.upper]
_TYPO_RATE, _FALSE_STOPS = 0.04, 0.07


def given(words: Sequence[str], stops: Sequence[int], draw: Random) -> list[str]:
    return list(words)


def bare(words: Sequence[str], stops: Sequence[int], draw: Random) -> list[str]:
    return list(map(_bare, words))


def careless(words: Sequence[str], stops: Sequence[int], draw: Random) -> list[str]:
    """Each writer has some habits: no capitals, no commas, no last stop, run-on sentences."""
    recase = draw.choices(_CASES, [35, 62, 3])[0]
    dropped = "".join(mark for mark, share in ((",", 0.5), ("'", 0.3)) if draw.random() < share)
    table, sloppy = str.maketrans("", "", dropped), draw.random() < 0.4
    written = [recase(word).translate(table) or word for word in words]
    if sloppy:
        written = [_typo(word, draw) if draw.random() < _TYPO_RATE else word for word in written]
    for stop in stops:
        written[stop - 1] = _restop(written[stop - 1], stop == len(words), draw)
    if draw.random() < 0.3:
        written[0] = written[0][0].upper() + written[0][1:]
    return written


def misstopped(words: Sequence[str], stops: Sequence[int], draw: Random) -> list[str]:
    """With marks inside the units, as a recogniser puts at a pause or a writer at a thought."""
    written = list(words)
    for place in range(1, len(words)):
        if place not in stops and words[place - 1][-1].isalnum() and draw.random() < _FALSE_STOPS:
            mark = draw.choices([".", "...", ","], [5, 3, 2])[0]
            written[place - 1] += mark
            if mark == "." and draw.random() < 0.8:
                written[place] = words[place][0].upper() + words[place][1:]
    return written


def _restop(word: str, last: bool, draw: Random) -> str:
    stem = word.rstrip(_STOPS) or word
    if word.endswith("?"):
        return stem + draw.choices(["?", "", "??", "?!"], [65, 25, 7, 3])[0]
    if stem == word:
        return word
    weights = [20, 65, 0, 7, 3, 5] if last else [35, 20, 33, 6, 1, 5]
    return stem + draw.choices([word[len(stem) :], "", ",", "!", "!!", "..."], weights)[0]


def _typo(word: str, draw: Random) -> str:
    if len(word) < 4:
        return word
    at = draw.randrange(1, len(word) - 1)
    before, here, following, after = word[:at], word[at], word[at + 1], word[at + 2 :]
    return before + draw.choice([following + here, following, here + here + following]) + after


@lru_cache(maxsize=200_000)
def _bare(word: str) -> str:
    return bare_word(word) or word


STYLES: dict[str, Restyle] = {
    "given": given,
    "bare": bare,
    "careless": careless,
    "misstopped": misstopped,
}
