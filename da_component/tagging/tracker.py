"""Follow live conversations: tag each turn against its history, and store it."""

import os
import random
import re
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from numbers import Real
from typing import Any

import msgspec

from da_component.contracts.parts import Explanation
from da_component.contracts.registry import installed
from da_component.contracts.stores import Append, HistoryQuery, Snapshot, Store, StoreRequest
from da_component.errors import InputError, SettingsError, StoreError
from da_component.records.dialog import Entity, Turn, Word
from da_component.records.turn_input import (
    ConversationId,
    decode_turn,
    encode_turn,
    make_turn,
    speaker_name,
    storable_turn,
    store_key,
)
from da_component.records.view import Audio
from da_component.tagging.model import Model, as_model
from da_component.tagging.pipeline import Thread

Words = Iterable[Word | Mapping[str, Any]]
Entities = Iterable[Entity | Mapping[str, Any]]

_SCHEME = re.compile(r"[\w+-]+(?=:|$)")
_MOST_ATTEMPTS = 1000
_LONGEST_PAUSE_SECONDS = 0.05
_jitter = random.SystemRandom().random  # Forked workers must not pause in step.
_decode_short = lru_cache(512)(decode_turn)
_SHORT_RECORD_BYTES = 8192


class Message(msgspec.Struct, gc=False):
    """A turn for `DialogActTracker.track_many`."""

    turn: Turn
    conversation: ConversationId | None = None
    audio: Audio | None = None


class Tracked(msgspec.Struct, gc=False):
    """A tagged turn with what `decode_turns` can read later, for an adapter to hand on."""

    turn: Turn
    record: bytes
    history: tuple[bytes, ...]


class DialogActTracker:
    """Tags turns and remembers them by conversation. It bears threads, `fork` and pickle."""

    def __init__(
        self,
        model: str | os.PathLike[str] | Model = "en-general",
        store: str | None = None,
        **settings: Any,
    ) -> None:
        """Without a `store`, the model's settings decide, and their default is "memory"."""
        self.model = model = as_model(model, settings)
        self.store = _open_store(model.settings.store if store is None else store, model)

    def track(
        self,
        text: str,
        conversation: ConversationId | None = None,
        speaker: str | int | None = None,
        *,
        words: Words | None = None,
        audio: Audio | None = None,
        act: str | None = None,
        turn_id: str | int | None = None,
        **details: Any,
    ) -> Turn:
        """Tag a turn and add it to the conversation. Without a conversation, nothing is kept.

        `details` are the turn's `start`, `end`, `channel`, `role` and `entities`.
        """
        turn = make_turn(text, speaker, dict(details, words=words, act=act, turn_id=turn_id))
        return self.track_with_history([Message(turn, conversation, audio)], 0)[0].turn

    def track_many(self, messages: Iterable[Message]) -> list[Turn]:
        """As `track` for each message in order, but in one batch."""
        checked = list(map(_checked, messages))
        return [tracked.turn for tracked in self.track_with_history(checked, 0)]

    def track_with_history(self, messages: Sequence[Message], last: int) -> list[Tracked]:
        """As `track_many`, with the `last` so many turns as they stood after each message."""
        pending: dict[str | int, list[int]] = {}
        for place, message in enumerate(messages):
            key = place if message.conversation is None else store_key(message.conversation)
            pending.setdefault(key, []).append(place)
        done: dict[int, Tracked] = {}
        for failures in range(1, _MOST_ATTEMPTS):
            began = time.perf_counter()
            attempts = [
                self._begin(key, [messages[place] for place in places], last)
                for key, places in pending.items()
            ]
            self.model.pipeline.run([attempt.thread for attempt in attempts])
            for key, attempt in zip(list(pending), attempts):
                if results := self._commit(attempt, last):
                    done.update(zip(pending.pop(key), results))
            if not pending:
                return [done[place] for place in range(len(messages))]
            # Another writer got in first. Rivals that all try again at once waste all but one try.
            pause = (time.perf_counter() - began) * failures
            time.sleep(_jitter() * min(pause, _LONGEST_PAUSE_SECONDS))
        raise StoreError("other writers keep changing the conversation; send the turn again later.")

    def peek(
        self,
        text: str,
        conversation: ConversationId | None = None,
        speaker: str | int | None = None,
        *,
        silence: float = 0.0,
        words: Words | None = None,
        audio: Audio | None = None,
        **details: Any,
    ) -> Turn:
        """Tag a turn in progress, `silence` seconds after its last word, and store nothing.

        The result's `complete` is the probability that its last unit is over.
        """
        if not (isinstance(silence, Real) and 0 <= silence < float("inf")):
            raise InputError(f"silence is the seconds since the last word, and not {silence!r}.")
        turn = make_turn(text, speaker, dict(details, words=words))
        step = self.model.pipeline.prepare(turn, audio)
        step.view.silence = float(silence)
        thread = Thread([step], self.history(conversation, self.model.context_turns))
        self.model.pipeline.run([thread])
        return thread.turns[-1]

    def history(self, conversation: ConversationId | None, last: int | None = None) -> list[Turn]:
        """The retained turns, or the `last` so many of them, oldest first."""
        if last is not None and (not isinstance(last, int) or last < 0):
            raise InputError(f"last is a number of turns, and not {last!r}.")
        if conversation is None:
            return []
        return decode_turns(self.store.read(HistoryQuery(store_key(conversation), last)).records)

    def predict_next(
        self, conversation: ConversationId | None, speaker: str | int | None = None
    ) -> dict[str, float]:
        """The probability of each act for the next unit, likeliest first."""
        context = self.history(conversation, self.model.context_turns)
        return self.model.predict_next(context, speaker_name(speaker))

    def explain(self, turn: Turn, conversation: ConversationId | None = None) -> list[Explanation]:
        """Why each unit of a turn that `track` returned got its act."""
        index = turn.index or 0
        earlier = [past for past in self.history(conversation) if (past.index or 0) < index]
        return self.model.explain(turn, earlier)

    def forget(self, conversation: ConversationId) -> None:
        self.store.forget(store_key(conversation))
        _decode_short.cache_clear()

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> "DialogActTracker":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _begin(self, key: str | int, messages: list[Message], last: int) -> "_Attempt":
        context_turns = self.model.context_turns
        ids = [None if m.turn.id is None else store_key(m.turn.id, "turn id") for m in messages]
        if isinstance(key, int):
            snapshot = Snapshot("", [], 0, {})
        else:
            wanted = [turn_id for turn_id in ids if turn_id]
            snapshot = self.store.read(HistoryQuery(key, max(context_turns, last), wanted))
        recent = snapshot.records[-context_turns:] if context_turns else ()
        context = decode_turns(recent, _decode_context)
        attempt = _Attempt(snapshot, Thread([], context), [], [])
        known: dict[str | None, bytes | int] = {**snapshot.found}  # type: ignore[dict-item]
        for message, turn_id in zip(messages, ids):
            if turn_id is None or turn_id not in known:
                known[turn_id] = number = len(attempt.turn_ids)
                step = self.model.pipeline.prepare(message.turn, message.audio)
                step.index = snapshot.next_index + number
                attempt.thread.steps.append(step)
                attempt.turn_ids.append(turn_id)
            attempt.sources.append((known[turn_id], len(attempt.turn_ids)))
        return attempt

    def _commit(self, attempt: "_Attempt", last: int) -> list[Tracked]:
        """The result of each message, or nothing if the conversation has changed meanwhile."""
        snapshot, turns = attempt.snapshot, attempt.thread.turns
        turns = turns[len(turns) - len(attempt.turn_ids) :]
        try:
            records = [encode_turn(turn) for turn in turns]
        except UnicodeError:
            raise InputError("a turn holds half of a surrogate pair; decode it as UTF-8.") from None
        to_store = snapshot.conversation and records
        if to_store and not self.store.append(Append(snapshot, records, attempt.turn_ids)):
            return []
        whole, results = (*snapshot.records, *records), []
        for source, added in attempt.sources:
            end = len(snapshot.records) + added
            history = whole[max(0, end - last) : end]
            if isinstance(source, int):
                results.append(Tracked(turns[source], records[source], history))
            else:
                results.append(Tracked(decode_turns([source])[0], source, history))
        return results


@dataclass(slots=True)
class _Attempt:
    """One try at adding turns to a conversation as it was in the snapshot."""

    snapshot: Snapshot
    """Its conversation is empty if nothing is to be stored."""
    thread: Thread
    turn_ids: list[str | None]
    """One for each new turn."""
    sources: list[tuple[bytes | int, int]]
    """For each message: its stored record or its place among the new turns, and how many of those
    there are up to it."""


def decode_turns(
    records: Iterable[bytes], decode: Callable[[bytes], Turn] = decode_turn
) -> list[Turn]:
    try:
        return list(map(decode, records))
    except (msgspec.DecodeError, UnicodeError) as error:
        raise StoreError(f"a stored turn is damaged ({error}); forget its conversation.") from None


def _checked(message: object) -> Message:
    if not (isinstance(message, Message) and isinstance(message.turn, Turn)):
        raise InputError("make each message as Message(Turn(text, speaker), conversation).")
    if (turn := storable_turn(message.turn)) is message.turn:
        return message
    return msgspec.structs.replace(message, turn=turn)


def _decode_context(record: bytes) -> Turn:
    """A turn is context to several later ones. Callers never get these, so they can be shared."""
    return _decode_short(record) if len(record) < _SHORT_RECORD_BYTES else decode_turn(record)


def _open_store(address: str, model: Model) -> Store:
    if not isinstance(address, str) or not (scheme := _SCHEME.match(address)):
        # The address is not shown, because it may hold a password.
        raise SettingsError("store: use 'memory', 'sqlite:///history.db' or 'redis://host:6379/0'.")
    settings = msgspec.structs.replace(model.settings, store=address)
    needed = max(model.context_turns, settings.history_turns)
    store: Store = installed().load("store", scheme[0].lower())(StoreRequest(settings, needed))
    return store
