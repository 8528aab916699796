"""One try at adding messages to a conversation. It calls neither the store nor the model."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from da_component.contracts.stores import Append, HistoryQuery, Snapshot
from da_component.errors import InputError
from da_component.records.dialog import Turn
from da_component.records.turn_input import ConversationId, storable_turn, store_key
from da_component.records.turn_json import decode_turn, decode_turns, encode_turn
from da_component.records.view import Audio
from da_component.tagging.pipeline import Conversation, NewTurn, Step

_SHORT_RECORD_BYTES = 8192
_decode_short = lru_cache(512)(decode_turn)
forget_decoded = _decode_short.cache_clear


class Message(Struct, gc=False):
    """A turn for `DialogActTracker.track_many`."""

    turn: Turn
    conversation: ConversationId | None = None
    audio: Audio | None = None


class Tracked(Struct, gc=False):
    """A tagged turn with what `decode_turns` can read later, for an adapter to hand on."""

    turn: Turn
    record: bytes
    history: tuple[bytes, ...]


class Attempt:
    """Read its `query`, tag its `conversation`, and give the `results` if its `append` holds."""

    __slots__ = ("_append", "_ids", "_messages", "_sources", "_steps", "query")

    def __init__(self, key: str, messages: Sequence[Message], last: int) -> None:
        self._messages = messages
        self._ids: list[str | None] = []
        wanted: list[str] = []
        for message in messages:
            if (turn_id := message.turn.id) is not None:
                wanted.append(turn_id := store_key(turn_id, "turn id"))
            self._ids.append(turn_id)
        self.query = HistoryQuery(key, last, wanted)

    def conversation(self, snapshot: Snapshot, context_turns: int) -> Conversation:
        """The messages that are new to the snapshot, after the turns that the model sees."""
        new: list[NewTurn] = []
        new_ids: list[str | None] = []
        # Where each turn id was seen: in a stored record, or at a place among the new turns.
        seen: dict[str | None, bytes | int] = {**snapshot.found}  # type: ignore[dict-item]
        self._sources: list[tuple[bytes | int, int]] = []
        for message, turn_id in zip(self._messages, self._ids):
            if turn_id is None or (source := seen.get(turn_id)) is None:
                source = seen[turn_id] = len(new)
                new.append(NewTurn(message.turn, message.audio))
                new_ids.append(turn_id)
            else:
                first = new[source].turn if isinstance(source, int) else decode_turns([source])[0]
                _check_repeat(first, message.turn)
            self._sources.append((source, len(new)))
        self._append = Append(snapshot, (), new_ids)
        return Conversation(new, context_of(snapshot, context_turns), snapshot.next_index)

    def append(self, steps: list[Step]) -> Append:
        self._steps = steps
        self._append.records = [stored_form(step.turn) for step in steps]
        return self._append

    def results(self, last: int) -> list[Tracked]:
        """One for each message, with the `last` so many turns as they stood after it."""
        earlier, records = self._append.after.records, self._append.records
        whole, results = (*earlier, *records), []
        for source, added in self._sources:
            end = len(earlier) + added
            history = whole[end - last if end > last else 0 : end]
            if isinstance(source, int):
                results.append(Tracked(self._steps[source].turn, records[source], history))
            else:
                results.append(Tracked(decode_turns([source])[0], source, history))
        return results


def checked_message(message: object) -> Message:
    if not (isinstance(message, Message) and isinstance(message.turn, Turn)):
        raise InputError("make each message as Message(Turn(text, speaker), conversation).")
    if (turn := storable_turn(message.turn)) is message.turn:
        return message
    return replace(message, turn=turn)


def stored_form(turn: Turn) -> bytes:
    try:
        return encode_turn(turn)
    except UnicodeError:
        raise InputError("a turn holds half of a surrogate pair; decode it as UTF-8.") from None


def _check_repeat(first: Turn, again: Turn) -> None:
    if (first.text, first.speaker) != (again.text, again.speaker):
        other = "another text" if first.text != again.text else "another speaker"
        raise InputError(
            f"the conversation has {other} under the turn id {again.id!r}; "
            "give each turn an id of its own."
        )


def context_of(snapshot: Snapshot, turns: int) -> list[Turn]:
    """A turn is context to several later ones. Callers never get these, so they can be shared."""
    return decode_turns(snapshot.records[-turns:] if turns else (), _decode_context)


def _decode_context(record: bytes) -> Turn:
    return _decode_short(record) if len(record) < _SHORT_RECORD_BYTES else decode_turn(record)
