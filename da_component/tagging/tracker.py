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
from da_component.contracts.stores import HistoryQuery, Rewrites, Store, StoreRequest
from da_component.errors import InputError, StoreError
from da_component.records.dialog import Entity, Turn, Word
from da_component.records.state import State, state_after
from da_component.records.turn_input import (
    ConversationId,
    make_turn,
    speaker_name,
    store_key,
)
from da_component.records.turn_json import decode_turns
from da_component.records.view import Audio
from da_component.settings import DEFAULT_MODEL
from da_component.tagging.amendment import Amendment
from da_component.tagging.attempt import (
    Attempt,
    Message,
    Tracked,
    checked_message,
    context_of,
    forget_decoded,
    stored_form,
)
from da_component.tagging.model import Model, as_model
from da_component.tagging.pipeline import Conversation, NewTurn
from da_component.tagging.unstored import NO_HISTORY, UnstoredContext

Words = Iterable[Word | Mapping[str, Any]]
Entities = Iterable[Entity | Mapping[str, Any]]

# In larger runs, the work outgrows the processor's cache and wakes the garbage collector.
_APART_AT_ONCE = 128
_MOST_ATTEMPTS = 1000
_LONGEST_PAUSE_SECONDS = 0.05
_jitter = random.SystemRandom().random  # Forked workers must not pause in step.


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
            **settings: Any other key of docs/reference/settings.md, such as `max_turns`.
        """
        self.model = model = as_model(model, settings)
        self.store = _open_store(model.settings.store if store is None else store, model)
        self._unstored = UnstoredContext(model)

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
            **details: The turn's `start`, `end`, `channel`, `role`, `entities` and `language`.
        """
        turn = make_turn(text, speaker, dict(details, words=words, act=act, turn_id=turn_id))
        return self.track_one(Message(turn, conversation, audio), 0).turn

    def track_many(self, messages: Iterable[Message]) -> list[Turn]:
        """As `track` for each message in order, but in one batch."""
        checked = list(map(checked_message, messages))
        return [tracked.turn for tracked in self.track_with_history(checked, 0)]

    def track_one(self, message: Message, last: int) -> Tracked:
        """As `track_with_history` for one message, without the cost of arranging a batch."""
        if message.conversation is None:
            return self._tag_apart((message,), last)[0]
        seen = self.model.context_turns
        attempt = Attempt(store_key(message.conversation), (message,), max(seen, last))
        new = attempt.conversation(self.store.read(attempt.query), seen)
        append = attempt.append(self.model.pipeline.tag([new])[0])
        if not append.records or self.store.append(append):
            return attempt.results(last)[0]
        return self.track_with_history([message], last)[0]

    def track_with_history(self, messages: Sequence[Message], last: int) -> list[Tracked]:
        """As `track_many`, with the `last` so many turns as they stood after each message."""
        pending: dict[str, list[int]] = {}
        apart: list[int] = []
        for place, message in enumerate(messages):
            if message.conversation is None:
                apart.append(place)
            else:
                pending.setdefault(store_key(message.conversation), []).append(place)
        done: list[Any] = [None] * len(messages)
        for first in range(0, len(apart), _APART_AT_ONCE):
            run = apart[first : first + _APART_AT_ONCE]
            for place, tracked in zip(run, self._tag_apart([messages[p] for p in run], last)):
                done[place] = tracked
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
            _back_off(began, failures)
        return done

    def peek(
        self,
        text: str,
        conversation: ConversationId | None = None,
        speaker: str | int | None = None,
        *,
        silence: float = 0.0,
        during: str | None = None,
        context: Iterable[Turn] | None = None,
        words: Words | None = None,
        audio: Audio | None = None,
        **details: Any,
    ) -> Turn:
        """Tag a turn in progress, and store nothing. The other parameters are those of `track`.

        Args:
            silence: The seconds since its last word.
            during: The words so far of the other side, if they are speaking.
            context: The earlier turns, tagged or not, in place of a stored conversation.

        Returns:
            The turn, with `complete`, the probability that the speaker is done and expects a reply;
            `wait`, the seconds of further silence to allow; and `interrupts`, the probability that
            the other side should stop speaking.
        """
        if not (isinstance(silence, Real) and 0 <= silence < float("inf")):
            raise InputError(f"silence is the seconds since the last word, and not {silence!r}.")
        turn = make_turn(text, speaker, dict(details, words=words))
        seen, snapshot = self.model.context_turns, NO_HISTORY
        if context is not None:
            if conversation is not None:
                raise InputError("give peek either a conversation or a context, and not both.")
            snapshot = self._unstored.held(context)
        elif conversation is not None:
            last = seen if during is None else seen + 1
            snapshot = self.store.read(HistoryQuery(store_key(conversation), last))
        if during is not None:
            snapshot = self._unstored.during(snapshot, during, turn.speaker)
        earlier = context_of(snapshot, seen)
        new = Conversation([NewTurn(turn, audio, float(silence))], earlier, snapshot.next_index)
        # The turn has no place in the conversation yet.
        return msgspec.structs.replace(self.model.pipeline.tag([new])[0][0].turn, index=None)

    def amend(
        self,
        conversation: ConversationId,
        turn_id: str | int | None = None,
        text: str | None = None,
        *,
        index: int | None = None,
        speaker: str | int | None = None,
        audio: Audio | None = None,
        **details: Any,
    ) -> Turn:
        """Change a stored turn's text, tag it and the later turns again, and return it.

        Args:
            conversation: The id of the conversation.
            turn_id: The id that `track` was given.
            text: What was really said. The old text leaves the store.
            index: The turn's index, in place of an id.
            speaker, audio, **details: As for `track`. The turn keeps its speaker, `start`,
                `channel` and `role`, and has `act`, `words`, `entities` and `end` only if given.
        """
        if not isinstance(store := self.store, Rewrites):
            raise StoreError(f"{type(store).__name__} has no `rewrite`, so it cannot amend a turn.")
        if text is None:
            raise InputError("give amend the turn's new text, as text=.")
        new = make_turn(text, speaker, dict(details, turn_id=turn_id))
        amendment = Amendment(store_key(conversation), new, audio, index, self.model.context_turns)
        failures = 0
        while True:
            began = time.perf_counter()
            if (redone := amendment.conversation(store.read(amendment.query))) is None:
                continue
            steps = self.model.pipeline.tag([redone])[0]
            if store.rewrite(amendment.rewrite(steps)):
                self._clear_caches()
                return steps[0].turn
            _back_off(began, failures := failures + 1)

    def history(self, conversation: ConversationId | None, last: int | None = None) -> list[Turn]:
        """The retained turns, or the `last` so many of them, oldest first."""
        if last is not None and (not isinstance(last, int) or last < 0):
            raise InputError(f"last is a number of turns, and not {last!r}.")
        if conversation is None:
            return []
        return decode_turns(self.store.read(HistoryQuery(store_key(conversation), last)).records)

    def state(self, conversation: ConversationId | None) -> State:
        """What awaits a reply, what was promised, and the recent repairs."""
        return state_after(next(iter(self.history(conversation, 1)), None))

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
        self._clear_caches()

    def close(self) -> None:
        """Release the store's files and connections."""
        self.store.close()

    def __enter__(self) -> "DialogActTracker":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _clear_caches(self) -> None:
        forget_decoded()
        self._unstored.clear()

    def _tag_apart(self, messages: Sequence[Message], last: int) -> list[Tracked]:
        """Messages without a conversation."""
        conversations, results = [], []
        for message in messages:
            if message.turn.id is not None:
                store_key(message.turn.id, "turn id")  # A bad one is refused here as anywhere.
            conversations.append(Conversation((NewTurn(message.turn, message.audio),)))
        for (step,) in self.model.pipeline.tag(conversations):
            record = stored_form(step.turn)
            results.append(Tracked(step.turn, record, (record,) if last else ()))
        return results

    def _try_to_add(self, groups: dict[str, list[Message]], last: int) -> dict[str, list[Tracked]]:
        """The results of the conversations that no other writer changed meanwhile."""
        store, context_turns = self.store, self.model.context_turns
        attempts, conversations, added = [], [], {}
        for key, messages in groups.items():
            attempt = Attempt(key, messages, max(context_turns, last))
            attempts.append(attempt)
            conversations.append(attempt.conversation(store.read(attempt.query), context_turns))
        appends = list(map(Attempt.append, attempts, self.model.pipeline.tag(conversations)))
        for key, attempt, append in zip(groups, attempts, appends):
            if not append.records or store.append(append):
                added[key] = attempt.results(last)
        return added


def _back_off(began: float, failures: int) -> None:
    if failures == _MOST_ATTEMPTS:
        raise StoreError("other writers keep changing the conversation; send the turn again later.")
    # Writers that all try again at once waste all but one try.
    pause = (time.perf_counter() - began) * failures
    time.sleep(_jitter() * min(pause, _LONGEST_PAUSE_SECONDS))


def _open_store(address: str, model: Model) -> Store:
    scheme = store_scheme(address)
    settings = msgspec.structs.replace(model.settings, store=address)
    needed = max(model.context_turns, settings.history_turns)
    store: Store = installed().load("store", scheme)(StoreRequest(settings, needed))
    return store
