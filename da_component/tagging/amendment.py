"""One try at changing a stored turn. It calls neither the store nor the model."""

from msgspec.structs import replace

from da_component.contracts.stores import HistoryQuery, Rewrite, Snapshot
from da_component.errors import InputError
from da_component.records.dialog import Turn
from da_component.records.state import state_after
from da_component.records.turn_input import store_key
from da_component.records.turn_json import decode_turns
from da_component.records.view import Audio
from da_component.tagging.attempt import stored_form
from da_component.tagging.pipeline import Conversation, NewTurn, Step

_RECENT_TURNS = 4
"""How far back the first read looks. The turn to change is nearly always among the last few."""


class Amendment:
    """Read its `query` until it gives a `conversation`, tag that, and store its `rewrite`."""

    def __init__(
        self, key: str, new: Turn, audio: Audio | None, index: int | None, context_turns: int
    ) -> None:
        """The turn to change is the one with the id of `new`, or else the one at `index`."""
        if (new.id is None) == (index is None):
            raise InputError("name the turn to amend by either its turn_id or its index.")
        if index is not None and (type(index) is not int or index < 0):
            raise InputError(f"index is a turn's place, counted from 0, and not {index!r}.")
        self._new, self._audio, self._index, self._context_turns = new, audio, index, context_turns
        ids = [] if new.id is None else [store_key(new.id, "turn id")]
        self.query = HistoryQuery(key, context_turns + _RECENT_TURNS, ids)

    def conversation(self, snapshot: Snapshot) -> Conversation | None:
        """The changed turn and those after it. None if `query` now reaches further back."""
        self._snapshot, index = snapshot, self._index_in(snapshot)
        redone = snapshot.next_index - index
        needed = redone + self._context_turns
        if needed > len(snapshot.records) == self.query.last:
            self.query.last = needed + _RECENT_TURNS
            return None
        if not 0 < redone <= len(snapshot.records):
            raise InputError(f"the conversation retains no turn with the index {index}.")
        turns = decode_turns(snapshot.records[-needed:])
        old, *later = turns[-redone:]
        state = state_after(old)
        if len(turns) == redone and any(it.turn < index for it in (*state.open, *state.promises)):
            raise InputError(
                f"turn {index} is the oldest one retained, and amending it would lose what is open "
                "or promised from before it; raise max_turns."
            )
        new = [NewTurn(_amended(old, self._new), self._audio), *map(NewTurn, map(_as_sent, later))]
        return Conversation(new, turns[:-redone], index)

    def rewrite(self, steps: list[Step]) -> Rewrite:
        return Rewrite(self._snapshot, [stored_form(step.turn) for step in steps])

    def _index_in(self, snapshot: Snapshot) -> int:
        if self._index is not None:
            return self._index
        if not snapshot.found:
            raise InputError(
                f"the conversation retains no turn with the id {self._new.id!r}; give the turn_id "
                "that `track` was given, or the turn's index as index=."
            )
        return decode_turns(snapshot.found.values())[0].index or 0


def _amended(old: Turn, new: Turn) -> Turn:
    """Who spoke, and from when, stays. What described the old words goes with them."""
    kept = ("speaker", "start", "channel", "role")
    unstated = {name: getattr(old, name) for name in kept if getattr(new, name) is None}
    return replace(new, id=old.id, extra=old.extra, **unstated)


def _as_sent(turn: Turn) -> Turn:
    return replace(turn, units=[], main_act=None, index=None, model=None, notes={})
