"""The state of a conversation, which follows from the marks on its units.

A live conversation carries a bounded state in each turn's notes. It is one JSON string there, so
that a turn which changes nothing hands it on without reading it.
"""

import logging
from bisect import bisect_left
from collections.abc import Iterable, Sequence

import msgspec

from da_component import limits
from da_component.records.dialog import Dialog, Record, Turn, Unit

log = logging.getLogger("da_component")

STATE_NOTE = "dialog_state"
_OFFER = "offer"

_Entry = tuple[int, int, str | None, str, str | None]
_Entries = tuple[list[_Entry], list[_Entry], list[_Entry]]
_decode = msgspec.json.Decoder(_Entries).decode
_encode = msgspec.json.Encoder().encode


class Item(Record, frozen=True, gc=False):
    """A unit that still matters: the index of its turn, and its place there from 0."""

    turn: int
    unit: int
    speaker: str | None
    text: str
    act: str | None


class State(Record, frozen=True):
    """Each list has its oldest item first."""

    open: list[Item]
    """What awaits a reply, from anyone but its speaker."""
    promises: list[Item]
    """What a speaker has committed to, and their offers that were accepted."""
    repairs: list[Item]
    """Repeats, and signs of not having understood."""


def dialog_state(dialog: Dialog) -> State:
    """The state at the end of a tagged or labelled dialog, with nothing left out.

    So `open` has all that never got a reply, and `repairs` has those of the whole dialog.
    """
    state: _Entries = [], [], []
    for index, turn in enumerate(dialog.turns):
        _add(state, turn, index if turn.index is None else turn.index)
    return _as_state(state)


def state_after(turn: Turn | None) -> State:
    """The bounded state that a turn of a live conversation carries."""
    if turn is None or not (note := turn.notes.get(STATE_NOTE)):
        return State([], [], [])
    awaiting, promises, repairs = _read(note)
    return _as_state((awaiting, promises, _recent(repairs, turn.index or 0)))


def carry_state(context: Sequence[Turn], turn: Turn) -> str:
    """The note for a turn whose units have their marks. It is empty if there is nothing to keep."""
    note: str = context[-1].notes.get(STATE_NOTE, "") if context else ""
    for unit in turn.units:
        if unit.replies_to or unit.awaits or unit.promise or unit.repair:
            break
    else:
        return note
    index, most = turn.index or 0, limits.STATE_ITEMS
    awaiting, promises, repairs = state = _read(note) if note else ([], [], [])
    _add(state, turn, index, limits.STATE_TEXT_CHARACTERS)
    kept = awaiting[-most:], promises[-most:], repairs and _recent(repairs, index)[-most:]
    return _encode(kept).decode() if any(kept) else ""


def _add(state: _Entries, turn: Turn, index: int, longest_text: int | None = None) -> None:
    awaiting, promises, repairs = state
    for place, unit in enumerate(turn.units):
        if link := unit.replies_to:
            at = bisect_left(awaiting, (link.turn, link.unit))
            if at < len(awaiting) and awaiting[at][:2] == (link.turn, link.unit):
                settled = awaiting.pop(at)
                if unit.answer == "yes" and settled[4] == _OFFER:
                    promises.append(settled)
        if not (unit.awaits or unit.promise or unit.repair):
            continue
        entry = index, place, turn.speaker, unit.text[:longest_text], _first_act(unit)
        if unit.awaits:
            _withdraw_repeated(awaiting, entry, unit.repair == "repeat")
            awaiting.append(entry)
        if unit.promise:
            promises.append(entry)
        if unit.repair:
            repairs.append(entry)


def _withdraw_repeated(awaiting: list[_Entry], new: _Entry, is_repeat: bool) -> None:
    """A question that is asked again takes the place of the first, so one reply settles it."""
    index, _, speaker, text, _ = new
    repeated = None
    for entry in awaiting[: -limits.STATE_ITEMS - 1 : -1]:
        if entry[2] == speaker:
            if entry[3] == text:
                repeated = entry
                break
            if is_repeat and not repeated and 0 < index - entry[0] <= limits.REPAIR_TURNS:
                repeated = entry
    if repeated:
        del awaiting[bisect_left(awaiting, repeated[:2])]


def _first_act(unit: Unit) -> str | None:
    return next(iter(unit.act), None) if isinstance(unit.act, list) else unit.act


def _recent(repairs: Iterable[_Entry], index: int) -> list[_Entry]:
    return [entry for entry in repairs if index - entry[0] < limits.REPAIR_TURNS]


def _read(note: str) -> _Entries:
    try:
        return _decode(note)
    except (msgspec.DecodeError, TypeError) as error:
        # Were it raised, this one note would spoil every later turn of the conversation.
        log.warning("A conversation's state is damaged (%s), and starts anew.", error)
        return [], [], []


def _as_state(entries: _Entries) -> State:
    return State(*([Item(*entry) for entry in kind] for kind in entries))
