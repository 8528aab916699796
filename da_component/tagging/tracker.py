"""Follow live conversations: tag each turn against its history, and store it."""

import os
import random
import time
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import msgspec

from da_component.contracts.parts import Explanation
from da_component.contracts.registry import installed
from da_component.contracts.settings_check import store_scheme
from da_component.contracts.stores import HistoryQuery, Snapshot, Store, StoreRequest
from da_component.errors import InputError, StoreError
from da_component.records.dialog import Entity, Turn, Word
from da_component.records.state import State, state_after
from da_component.records.turn_input import (
    ConversationId,
    make_turn,
    speaker_name,
    storable_turn,
    store_key,
)
from da_component.records.turn_json import decode_turns
from da_component.records.view import Audio
from da_component.settings import DEFAULT_MODEL
from da_component.tagging.attempt import (
    Attempt,
    Message,
    Tracked,
    context_of,
    forget_decoded,
    stored_form,
)
from da_component.tagging.model import Model, as_model
from da_component.tagging.pipeline import Conversation, NewTurn

Words = Iterable[Word | Mapping[str, Any]]
Entities = Iterable[Entity | Mapping[str, Any]]

_MOST_ATTEMPTS = 1000
_LONGEST_PAUSE_SECONDS = 0.05
_jitter = random.SystemRandom().random  # Forked workers must not pause in step.
_NO_HISTORY = Snapshot("", [], 0, {})


class DialogActTracker:
    """Tags turns and remembers them by conversation. It is thread-safe, forks and pickles."""

    def __init__(
        self,
        model: str | os.PathLike[str] | Model = DEFAULT_MODEL,
        store: str | None = None,
        **settings: Any,
    ) -> None:
        """
        Args:
            model: A shipped model's name, a model's folder, or a loaded model.
            store: The address of the histories. By default the model's settings give it, and
                they keep histories in this process.
            **settings: Any other key of docs/settings.md, such as `threshold` or `max_turns`.
        """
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

        Args:
            text: What was said.
            conversation: The id of the conversation.
            speaker: Who said it.
            words: Every word, with its times in seconds.
            audio: The recording, as a path or `(samples, rate)`, on the clock of the words.
            act: The act, if it is known, as for a bot's own turn. The turn is then one unit.
            turn_id: Makes it safe to send the turn again: the stored one is then returned.
            **details: The turn's `start`, `end`, `channel`, `role` and `entities`.
        """
        turn = make_turn(text, speaker, dict(details, words=words, act=act, turn_id=turn_id))
        return self.track_one(Message(turn, conversation, audio), 0).turn

    def track_many(self, messages: Iterable[Message]) -> list[Turn]:
        """As `track` for each message in order, but in one batch."""
        checked = list(map(_checked, messages))
        return [tracked.turn for tracked in self.track_with_history(checked, 0)]

    def track_one(self, message: Message, last: int) -> Tracked:
        """As `track_with_history` for one message, without the cost of arranging a batch."""
        if message.conversation is None and message.turn.id is None:
            new = Conversation([NewTurn(message.turn, message.audio)])
            turn = self.model.pipeline.tag([new])[0][0].turn
            record = stored_form(turn)
            return Tracked(turn, record, (record,) if last else ())
        key = 0 if message.conversation is None else store_key(message.conversation)
        added = self._try_to_add({key: [message]}, last)
        return (added[key] if added else self.track_with_history([message], last))[0]

    def track_with_history(self, messages: Sequence[Message], last: int) -> list[Tracked]:
        """As `track_many`, with the `last` so many turns as they stood after each message."""
        pending: dict[str | int, list[int]] = {}
        for place, message in enumerate(messages):
            key = place if message.conversation is None else store_key(message.conversation)
            pending.setdefault(key, []).append(place)
        done: list[Any] = [None] * len(messages)
        most, failures = len(messages), 0
        while pending:
            began = time.perf_counter()
            groups = {key: [messages[p] for p in places[:most]] for key, places in pending.items()}
            added = self._try_to_add(groups, last)
            for key, results in added.items():
                for place, tracked in zip(pending[key], results):
                    done[place] = tracked
                del pending[key][:most]
                if not pending[key]:
                    del pending[key]
            if len(added) == len(groups):
                most, failures = 2 * most, 0
                continue
            # Another writer got in first. It would always do so during a long run of turns.
            most, failures = 1, 1 if added else failures + 1
            if failures == _MOST_ATTEMPTS:
                raise StoreError(
                    "other writers keep changing the conversation; send the turn again later."
                )
            # Writers that all try again at once waste all but one try.
            pause = (time.perf_counter() - began) * failures
            time.sleep(_jitter() * min(pause, _LONGEST_PAUSE_SECONDS))
        return done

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

        The result's `complete` is the probability that its last unit is over. The other
        parameters are those of `track`.
        """
        if not (isinstance(silence, Real) and 0 <= silence < float("inf")):
            raise InputError(f"silence is the seconds since the last word, and not {silence!r}.")
        turn = make_turn(text, speaker, dict(details, words=words))
        seen, snapshot = self.model.context_turns, _NO_HISTORY
        if conversation is not None:
            snapshot = self.store.read(HistoryQuery(store_key(conversation), seen))
        context = context_of(snapshot, seen)
        new = Conversation([NewTurn(turn, audio, float(silence))], context, snapshot.next_index)
        # The turn has no place in the conversation yet.
        return msgspec.structs.replace(self.model.pipeline.tag([new])[0][0].turn, index=None)

    def history(self, conversation: ConversationId | None, last: int | None = None) -> list[Turn]:
        """The retained turns, or the `last` so many of them, oldest first."""
        if last is not None and (not isinstance(last, int) or last < 0):
            raise InputError(f"last is a number of turns, and not {last!r}.")
        if conversation is None:
            return []
        return decode_turns(self.store.read(HistoryQuery(store_key(conversation), last)).records)

    def state(self, conversation: ConversationId | None) -> State:
        """What awaits a reply, what was promised, and the recent repairs."""
        return state_after(*self.history(conversation, 1) or [None])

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
        """Delete the conversation's history. Its next turn has the index 0."""
        self.store.forget(store_key(conversation))
        forget_decoded()

    def close(self) -> None:
        """Release the store's files and connections."""
        self.store.close()

    def __enter__(self) -> "DialogActTracker":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _try_to_add(
        self, groups: dict[str | int, list[Message]], last: int
    ) -> dict[str | int, list[Tracked]]:
        """The results of the conversations that no other writer changed meanwhile.

        A number as a key stands for a message without a conversation.
        """
        store, context_turns = self.store, self.model.context_turns
        attempts, conversations, added = [], [], {}
        for key, messages in groups.items():
            name = key if isinstance(key, str) else ""
            attempt = Attempt(name, messages, max(context_turns, last))
            snapshot = store.read(attempt.query) if name else _NO_HISTORY
            attempts.append(attempt)
            conversations.append(attempt.conversation(snapshot, context_turns))
        appends = list(map(Attempt.append, attempts, self.model.pipeline.tag(conversations)))
        for key, attempt, append in zip(groups, attempts, appends):
            if append.after is _NO_HISTORY or not append.records or store.append(append):
                added[key] = attempt.results(last)
        return added


def _checked(message: object) -> Message:
    if not (isinstance(message, Message) and isinstance(message.turn, Turn)):
        raise InputError("make each message as Message(Turn(text, speaker), conversation).")
    if (turn := storable_turn(message.turn)) is message.turn:
        return message
    return msgspec.structs.replace(message, turn=turn)


def _open_store(address: str, model: Model) -> Store:
    scheme = store_scheme(address)
    settings = msgspec.structs.replace(model.settings, store=address)
    needed = max(model.context_turns, settings.history_turns)
    store: Store = installed().load("store", scheme)(StoreRequest(settings, needed))
    return store
