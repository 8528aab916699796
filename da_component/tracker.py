"""Follow live conversations: tag each turn against its history, and store it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import TracebackType
from typing import Any

import msgspec

from da_component.dialog import Entity, Turn, Word
from da_component.errors import InputError, StoreError
from da_component.model import Model, load_model
from da_component.pipeline import Step, Thread
from da_component.protocols import Explanation
from da_component.registry import installed
from da_component.store_protocol import Append, HistoryQuery, Snapshot, Store, StoreRequest
from da_component.view import Audio

Words = Iterable[Word | Mapping[str, Any]]
Entities = Iterable[Entity | Mapping[str, Any]]

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(Turn).decode


@dataclass(slots=True)
class Message:
    """A turn for `DialogActTracker.track_many`."""

    turn: Turn
    conversation: str | None = None
    audio: Audio | None = None


class DialogActTracker:
    """Tags turns and remembers them by conversation. It is safe to share between threads."""

    def __init__(
        self,
        model: str | os.PathLike[str] | Model = "en-general",
        store: str = "memory",
        **settings: Any,
    ) -> None:
        if not isinstance(model, Model):
            model = load_model(model, **settings)
        elif settings:
            model = model.with_settings(**settings)
        self.model = model
        self.settings = msgspec.structs.replace(model.settings, store=store)
        self.store = self._open_store()

    def track(
        self,
        text: str,
        conversation: str | None = None,
        speaker: str | None = None,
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
        turn = _make_turn(text=text, speaker=speaker, words=words, act=act, id=turn_id, **details)
        return self.track_many([Message(turn, conversation, audio)])[0]

    def track_many(self, messages: Sequence[Message]) -> list[Turn]:
        """As `track` for each message in order, but in one batch."""
        tagged: dict[int, Turn] = {}
        pending: dict[str | int, list[int]] = {}
        for place, message in enumerate(messages):
            key = place if message.conversation is None else _checked(message.conversation)
            pending.setdefault(key, []).append(place)
        # An append fails only because another succeeded, so some writer always gets on.
        while pending:
            attempts = {key: self._begin(key, places, messages) for key, places in pending.items()}
            self.model.pipeline.run([attempt.thread for attempt in attempts.values()])
            for key, attempt in attempts.items():
                if self._commit(attempt):
                    tagged.update(zip(pending.pop(key), attempt.results()))
        return [tagged[place] for place in range(len(messages))]

    def peek(
        self,
        text: str,
        conversation: str | None = None,
        speaker: str | None = None,
        *,
        silence: float = 0.0,
        words: Words | None = None,
        audio: Audio | None = None,
        **details: Any,
    ) -> Turn:
        """Tag a turn in progress, `silence` seconds after its last word, and store nothing.

        The result's `complete` is the probability that its last unit is over.
        """
        if not 0 <= silence < float("inf"):
            raise InputError(f"silence is the seconds since the last word, and not {silence}.")
        turn = _make_turn(text=text, speaker=speaker, words=words, **details)
        step = self.model.pipeline.prepare(turn, audio)
        step.view.silence = float(silence)
        thread = Thread([step], self.history(conversation, self.model.context_turns))
        self.model.pipeline.run([thread])
        return thread.turns[-1]

    def history(self, conversation: str | None, last: int | None = None) -> list[Turn]:
        """The retained turns, or the `last` so many of them, oldest first."""
        if last is not None and last < 0:
            raise InputError(f"last is a number of turns, and not {last}.")
        if conversation is None:
            return []
        return _turns(self.store.read(HistoryQuery(_checked(conversation), last)).records)

    def predict_next(
        self, conversation: str | None, speaker: str | None = None
    ) -> dict[str, float]:
        """The probability of each act for the next unit, likeliest first."""
        context = self.history(conversation, self.model.context_turns)
        return self.model.predict_next(context, speaker)

    def explain(self, turn: Turn, conversation: str | None = None) -> list[Explanation]:
        """Why each unit of a turn that `track` returned got its act."""
        index = turn.index or 0
        earlier = [past for past in self.history(conversation) if (past.index or 0) < index]
        return self.model.explain(turn, earlier)

    def forget(self, conversation: str) -> None:
        self.store.forget(_checked(conversation))

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> "DialogActTracker":
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def _open_store(self) -> Store:
        scheme = self.settings.store.partition(":")[0].lower()
        needed = max(self.model.context_turns, self.settings.history_turns)
        store: Store = installed().load("store", scheme)(StoreRequest(self.settings, needed))
        return store

    def _begin(self, key: str | int, places: list[int], messages: Sequence[Message]) -> "_Attempt":
        prepare = self.model.pipeline.prepare
        steps = [prepare(messages[place].turn, messages[place].audio) for place in places]
        if isinstance(key, int):
            steps[0].index = 0
            return _Attempt(None, Thread(steps), [0], 0)
        turn_ids = [turn_id for step in steps if (turn_id := _turn_id(step)) is not None]
        snapshot = self.store.read(HistoryQuery(key, self.model.context_turns, turn_ids))
        thread = Thread([], _turns(snapshot.records))
        known: dict[str | None, Turn | int] = dict(
            zip(snapshot.found, _turns(snapshot.found.values()))
        )
        sources: list[Turn | int] = []
        for step in steps:
            turn_id = _turn_id(step)
            if turn_id is None or turn_id not in known:
                known[turn_id] = len(thread.steps)
                step.index = snapshot.next_index + len(thread.steps)
                thread.steps.append(step)
            sources.append(known[turn_id])
        return _Attempt(snapshot, thread, sources, len(thread.turns))

    def _commit(self, attempt: "_Attempt") -> bool:
        steps = attempt.thread.steps
        if attempt.snapshot is None or not steps:
            return True
        records = [_encode(turn) for turn in attempt.thread.turns[attempt.earlier :]]
        return self.store.append(Append(attempt.snapshot, records, [_turn_id(s) for s in steps]))


@dataclass(slots=True)
class _Attempt:
    """One try at adding turns to a conversation as it was in the snapshot."""

    snapshot: Snapshot | None
    thread: Thread
    sources: list[Turn | int]
    """For each message, the turn stored under its id before, or its place among the new ones."""
    earlier: int

    def results(self) -> list[Turn]:
        turns = self.thread.turns
        return [turns[self.earlier + s] if isinstance(s, int) else s for s in self.sources]


def _turn_id(step: Step) -> str | None:
    return None if step.source.id is None else str(step.source.id)


def _turns(records: Iterable[bytes]) -> list[Turn]:
    try:
        return [_decode(record) for record in records]
    except msgspec.DecodeError as error:
        raise StoreError(f"a stored turn is damaged ({error}); forget its conversation.") from None


def _checked(conversation: object) -> str:
    if not isinstance(conversation, str) or not conversation:
        # An empty id is usually a missing one, and strangers would share its history.
        raise InputError(f"a conversation id is a non-empty string, and not {conversation!r}.")
    return conversation


def _make_turn(**fields: Any) -> Turn:
    for key in fields.keys() - _TOLD:
        raise TypeError(f"a turn has no '{key}'; it takes {', '.join(sorted(_TOLD))}.")
    for key in ("words", "entities"):
        if fields.get(key) is not None:
            fields[key] = list(fields[key])
    try:
        # Going through plain values checks records too, and admits numpy's numbers.
        return msgspec.convert(msgspec.to_builtins(fields, enc_hook=_plain_number), Turn)
    except (msgspec.ValidationError, TypeError) as error:
        raise InputError(f"bad turn: {str(error).replace('$.', '')}.") from None


def _plain_number(value: Any) -> Any:
    if not hasattr(value, "item"):
        raise TypeError(f"a {type(value).__name__} cannot be part of it")
    return value.item()


_TOLD = {"text", "speaker", "words", "act", "id", "start", "end", "channel", "role", "entities"}
