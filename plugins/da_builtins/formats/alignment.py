"""Give a written text the times of a word list that spells it a little differently."""

import re
from bisect import bisect_right
from itertools import accumulate

from da_builtins.formats.turns import UNSPACED
from da_component.plugin import Word

_NOT_LETTERS = re.compile(r"[\W_]+")
_UNSPACED = re.compile(f"[{UNSPACED}]")


def sources_of(pieces: list[str], words: list[Word]) -> list[tuple[Word, int]] | None:
    """Each piece of the text as a timed word, with the place in `words` that it begins at.

    Case, punctuation and the cuts between words may differ. None if the letters do.
    """
    wanted = [_letters(piece) for piece in pieces]
    given = [_letters(word.text) for word in words]
    if not words or "".join(wanted) != "".join(given):
        return None
    if _UNSPACED.search("".join(pieces)):
        whole = "".join(pieces) == "".join(word.text for word in words)
        return [(word, place) for place, word in enumerate(words)] if whole else None
    ends = list(accumulate(map(len, given)))
    found = []
    position = first = 0
    for piece, letters in zip(pieces, wanted):
        if not letters:
            found.append((Word(piece), first))
            continue
        first = bisect_right(ends, position)
        position += len(letters)
        last = bisect_right(ends, position - 1)
        found.append((Word(piece, words[first].start, words[last].end), first))
    return found


def _letters(text: str) -> str:
    return (text if text.isalnum() else _NOT_LETTERS.sub("", text)).casefold()
