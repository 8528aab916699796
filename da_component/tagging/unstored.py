"""Context that is in no store: turns that the caller holds, and words that are being spoken.

A live program shows the same ones again with each new word, so they are tagged once.
"""

import hashlib
import re
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from typing import Any

from da_component.contracts.stores import Snapshot
from da_component.errors import InputError
from da_component.records.dialog import Turn
from da_component.records.turn_input import storable_turn
from da_component.records.words import check_text
from da_component.tagging.attempt import context_of, stored_form
from da_component.tagging.model import Model
from da_component.tagging.pipeline import Conversation, NewTurn

NO_HISTORY = Snapshot("", [], 0, {})

_CACHED_CONTEXTS = 1024
_CACHED_BYTES = 65_536
_SPOKEN_CHARACTERS = 300
"""A listener reacts to the last few sentences, and a long speech should cost no more than those."""
_NOT_LETTERS = re.compile(r"[\W_]+")


class UnstoredContext:
    """Gives each context as a store would, with one turn more than the model sees."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._cache: OrderedDict[bytes, Snapshot] = OrderedDict()

    def __reduce__(self) -> tuple[Any, ...]:
        return UnstoredContext, (self._model,)

    def held(self, context: Iterable[Turn]) -> Snapshot:
        """Turns that have not been through a model are tagged, as `track` would tag them."""
        turns = list(context) if isinstance(context, Iterable) else [context]
        if not all(type(turn) is Turn for turn in turns):
            raise InputError("context is a list of turns, such as [Turn(text, speaker)].")
        digest, keys = hashlib.blake2b(), []
        for turn in turns:
            digest.update(_record(turn))
            keys.append(digest.digest())
        known, snapshot = len(turns), None
        while known and (snapshot := self._cache.get(keys[known - 1])) is None:
            known -= 1
        snapshot = snapshot or NO_HISTORY
        for turn in map(storable_turn, turns[known:]):
            snapshot = self._extended(snapshot, turn)
        return self._remember(keys[-1], snapshot) if known < len(turns) else snapshot

    def during(self, snapshot: Snapshot, spoken: str, listener: str | None) -> Snapshot:
        """End the context with what the other side has said so far."""
        if not isinstance(spoken, str):
            raise InputError(f"during is the other side's words so far, and not {spoken!r}.")
        check_text(spoken)
        situation = repr((spoken, listener, snapshot.next_index)).encode()
        key = hashlib.blake2b(b"".join((situation, *snapshot.records))).digest()
        if (known := self._cache.get(key)) is not None:
            return known
        earlier = context_of(snapshot, len(snapshot.records))
        speaking = _other_side(earlier, listener, _ending(spoken))
        if earlier and _begins(earlier[-1], speaking.speaker, spoken):
            # The whole of it was tracked before it was spoken, and the rest is unheard.
            snapshot = Snapshot("", snapshot.records[:-1], snapshot.next_index - 1, {})
        return self._remember(key, self._extended(snapshot, speaking))

    def clear(self) -> None:
        self._cache.clear()

    def _extended(self, snapshot: Snapshot, turn: Turn) -> Snapshot:
        seen = self._model.context_turns
        if turn.model is None:
            new = Conversation([NewTurn(turn)], context_of(snapshot, seen), snapshot.next_index)
            turn = self._model.pipeline.tag([new])[0][0].turn
        index = snapshot.next_index if turn.index is None else turn.index
        return Snapshot("", [*snapshot.records, stored_form(turn)][-seen - 1 :], index + 1, {})

    def _remember(self, key: bytes, snapshot: Snapshot) -> Snapshot:
        if sum(map(len, snapshot.records)) <= _CACHED_BYTES:
            self._cache[key] = snapshot
            if len(self._cache) > _CACHED_CONTEXTS:
                self._cache.popitem(last=False)
        return snapshot


def _record(turn: Turn) -> bytes:
    try:
        return stored_form(turn)
    except TypeError:  # It may hold numpy's numbers.
        return stored_form(storable_turn(turn))


def _other_side(earlier: Sequence[Turn], listener: str | None, text: str) -> Turn:
    """A turn of whoever spoke last, the listener aside."""
    for turn in reversed(earlier):
        if turn.speaker != listener:
            return Turn(text, turn.speaker, role=turn.role)
    return Turn(text, f"not {listener}")


def _begins(turn: Turn, speaker: str | None, spoken: str) -> bool:
    """A synthesiser's report of its words may differ from their text in case and marks."""
    whole, part = (_NOT_LETTERS.sub("", text).casefold() for text in (turn.text, spoken))
    return turn.speaker in (speaker, None) and whole.startswith(part)


def _ending(spoken: str) -> str:
    if len(spoken) <= _SPOKEN_CHARACTERS:
        return spoken
    ending = spoken[-_SPOKEN_CHARACTERS:]
    return ending.partition(" ")[2] or ending
