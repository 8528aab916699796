"""What the head is told of a unit besides its words, as rows of a table that are summed."""

from collections.abc import Sequence
from zlib import crc32

from da_builtins.neural.lexicon import split_word
from da_builtins.word_cache import WordCache
from da_component.plugin import Turn, Unit, split_words

CONTEXT_TURNS = 4
CONTEXT_UNITS = 5
OTHER_SPEAKER, SAME_SPEAKER, UNKNOWN_SPEAKER = range(3)
NOTHING = 0
_WORDED_UNITS = 2
"""How many of the latest earlier units show their first and last words, besides their acts."""
_END_SLOTS = 3 * _WORDED_UNITS
SLOTS = 2 + _END_SLOTS + CONTEXT_UNITS

Ends = tuple[str, str, int]
"""A unit's first and last words, and about how many it has."""

_PLACES = 1
_LENGTHS = _PLACES + 4
_LONGEST = 64
_ENDS = _LENGTHS + (_LONGEST**2).bit_length() + 1
_WORD_ROWS = 509
_ENDINGS = {mark: number for number, mark in enumerate(["", ".", "?", ",", "-", "..", "!"])}
_ROWS_A_UNIT = 2 * _WORD_ROWS + (len(_ENDINGS) + 1) * (_LONGEST.bit_length() + 1)
_ACTS = _ENDS + _WORDED_UNITS * _ROWS_A_UNIT


def table_rows(labels: int) -> int:
    return act_rows(CONTEXT_UNITS, 0, labels)


def act_rows(distance: int, speaker: int, labels: int) -> int:
    """The row for an earlier unit with the first label. The row after the last is for no act."""
    return _ACTS + (distance * 3 + speaker) * (labels + 1)


def unit_rows(opens_turn: bool, closes_turn: bool, words: int) -> tuple[int, int]:
    """The unit's place in its turn, and its length in steps of half an octave."""
    return _PLACES + 2 * opens_turn + closes_turn, _LENGTHS + (
        min(words, _LONGEST) ** 2
    ).bit_length()


def ends_of(earlier: Sequence[tuple[Unit, int]]) -> list[Ends]:
    """Of the latest of the `earlier_units`."""
    texts = [unit.text.strip() for unit, _ in earlier[:_WORDED_UNITS]]
    return [(t.partition(" ")[0], t.rpartition(" ")[2], t.count(" ") + 1) for t in texts]


def end_rows(ends: Sequence[Ends]) -> list[int]:
    """For each unit: its first word, its last word, and its closing mark with its length."""
    rows: list[int] = []
    for distance, (first, last, words) in enumerate(ends):
        start = _ENDS + distance * _ROWS_A_UNIT
        last_row, ending = _ending(last)
        outline = min(words, _LONGEST).bit_length() * (len(_ENDINGS) + 1) + ending
        rows += (
            start + _ending(first)[0],
            start + _WORD_ROWS + last_row,
            start + 2 * _WORD_ROWS + outline,
        )
    return rows + [NOTHING] * (_END_SLOTS - len(rows))


def _word_ending(word: str) -> tuple[int, int]:
    core, mark = split_word(word)
    return crc32(core.encode()) % _WORD_ROWS, _ENDINGS.get(mark, len(_ENDINGS))


_ending = WordCache(_word_ending).__getitem__


def relation(earlier: Turn, turn: Turn) -> int:
    theirs, ours = earlier.speaker or earlier.role, turn.speaker or turn.role
    if theirs is None and ours is None:
        return UNKNOWN_SPEAKER
    return SAME_SPEAKER if theirs == ours else OTHER_SPEAKER


def earlier_units(context: Sequence[Turn], turn: Turn) -> list[tuple[Unit, int]]:
    """The latest units, newest first, each with who said it."""
    found: list[tuple[Unit, int]] = []
    for earlier in reversed(context[-CONTEXT_TURNS:]):
        speaker = relation(earlier, turn)
        for unit in reversed(earlier.units):
            found.append((unit, speaker))
            if len(found) == CONTEXT_UNITS:
                return found
    return found


def lead_in(
    context: Sequence[Turn], turn: Turn, words: int, unspaced: bool = False
) -> list[tuple[str, bool]]:
    """The last words before the turn, each with whether the same speaker said it."""
    found: list[tuple[str, bool]] = []
    for earlier in context[-CONTEXT_TURNS:] if words else ():
        same = relation(earlier, turn) == SAME_SPEAKER
        said = earlier.text.rsplit(None, words)[-words:]
        if unspaced:
            said = split_words(" ".join(said), "marks")[-words:]
        found += [(word, same) for word in said]
    return found[-words:]
