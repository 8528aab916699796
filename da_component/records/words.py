"""Find a turn's words in its text, with their times."""

import re
from collections.abc import Sequence
from statistics import median

from da_component import limits
from da_component.errors import InputError
from da_component.records.dialog import Turn, Word
from da_component.records.word_breaks import WordBreaks, split_words

Range = tuple[int, int]

_PIECE = re.compile(r"\S+")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_SURROGATE = re.compile("[\ud800-\udfff]")
# No word is this long in seconds, and hardly one is this short in milliseconds.
_IMPOSSIBLE_WORD_SECONDS = 30


def locate_words(
    turn: Turn, breaks: WordBreaks
) -> tuple[list[str], list[int], list[int], Sequence[Word] | None]:
    """Give each word's text, where it starts and ends, and its record if the turn has `words`.

    The words cover all of the text but its white space, so that no unit loses punctuation.
    """
    text = turn.text
    check_text(text)
    pieces = split_words(text, "spaces" if turn.words else breaks)
    if turn.words:
        _check_times(turn.words)
        if pieces != [word.text for word in turn.words]:
            ranges, records = _align(text, turn.words)
            pieces = [text[start:end] for start, end in ranges]
            return pieces, [start for start, _ in ranges], [end for _, end in ranges], records
    starts, ends, end = [], [], 0
    for piece in pieces:
        start = text.find(piece, end)
        end = start + len(piece)
        starts.append(start)
        ends.append(end)
    return pieces, starts, ends, turn.words or None


def find_text(text: str, wanted: str, position: int) -> Range | None:
    """The next place of `wanted` in `text`, whatever its letter case and spacing."""
    pieces = wanted.split()
    if not pieces:
        return None
    wanted = wanted.strip()
    following = _PIECE.search(text, position)
    if following and text.startswith(wanted, following.start()):
        return following.start(), following.start() + len(wanted)
    found = re.compile(r"\s*".join(map(re.escape, pieces)), re.IGNORECASE).search(text, position)
    return found.span() if found else None


def check_text(text: str) -> None:
    if not isinstance(text, str):
        raise InputError(f"a turn's text must be a string, not {type(text).__name__}.")
    if len(text) > limits.TURN_CHARACTERS:
        raise InputError(
            f"a turn has {len(text):,} characters and the limit is "
            f"{limits.TURN_CHARACTERS:,}; cut it into several turns."
        )
    if not text.isascii() and (broken := _SURROGATE.search(text)):
        raise InputError(f"character {broken.start()} of the text is half of a surrogate pair.")


def _check_times(words: Sequence[Word]) -> None:
    lengths = [w.end - w.start for w in words if w.start is not None and w.end is not None]
    if not any(length >= _IMPOSSIBLE_WORD_SECONDS for length in lengths):
        return
    # A recogniser may stretch a lone word over a long silence, but not to whole seconds.
    typical = median(length for length in lengths if length > 0)
    whole = all(float(length).is_integer() for length in lengths)
    if typical >= _IMPOSSIBLE_WORD_SECONDS and (whole or len(lengths) > 2):
        raise InputError(
            f"the words last about {typical:g} seconds each, so their times seem to be "
            "milliseconds; divide them by 1000."
        )


def _align(text: str, words: Sequence[Word]) -> tuple[list[Range], list[Word]]:
    ranges: list[Range] = []
    records: list[Word] = []

    def cover(start: int, end: int, word_follows: bool) -> int:
        """Account for the text between two listed words, and return where the next one begins."""
        for piece in _PIECE.finditer(text, start, end):
            touches_last = bool(ranges) and piece.start() == ranges[-1][1]
            if word_follows and piece.end() == end and not touches_last:
                return piece.start()
            if touches_last or (ranges and not _LETTER_OR_DIGIT.search(piece[0])):
                ranges[-1] = (ranges[-1][0], piece.end())
            else:
                ranges.append(piece.span())
                records.append(Word(piece[0]))
        return end

    position = 0
    for number, word in enumerate(words, 1):
        if not word.text.strip():
            continue
        found = find_text(text, word.text, position)
        if found is None:
            raise InputError(
                f"word {number}, {word.text[:40]!r}, is not in the turn's text after character "
                f"{position}; `words` must follow the text in order."
            )
        ranges.append((cover(position, found[0], True), found[1]))
        records.append(word)
        position = found[1]
    cover(position, len(text), False)
    return ranges, records
