"""What the head is told of a unit besides its words, as rows of a table that are summed."""

from collections.abc import Sequence

from da_component.plugin import Turn, Unit

CONTEXT_TURNS = 4
CONTEXT_UNITS = 5
OTHER_SPEAKER, SAME_SPEAKER, UNKNOWN_SPEAKER = range(3)
NOTHING = 0
SLOTS = 2 + CONTEXT_UNITS

_PLACES = 1
_LENGTHS = _PLACES + 4
_LONGEST = 64
_ACTS = _LENGTHS + (_LONGEST**2).bit_length() + 1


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


def lead_in(context: Sequence[Turn], turn: Turn, words: int) -> list[tuple[str, bool]]:
    """The last words before the turn, each with whether the same speaker said it."""
    found: list[tuple[str, bool]] = []
    for earlier in context[-CONTEXT_TURNS:] if words else ():
        same = relation(earlier, turn) == SAME_SPEAKER
        found += [(word, same) for word in earlier.text.rsplit(None, words)[-words:]]
    return found[-words:]
