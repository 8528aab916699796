"""Rasa's trackers, and the events of its brokers."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from da_builtins.formats.accounting import Reading, check
from da_builtins.formats.conversations import by_conversation
from da_builtins.formats.paths import value_at
from da_builtins.formats.records import JsonFormat, Shape, opening
from da_component.plugin import Dialog, Entity, ReadOptions, Source, Turn, parse_json

# Rasa and its voice channels send these in the user's name.
_RASAS_OWN = ("/session_start", "/session_end", "/silence_timeout", "/restart", "EXTERNAL: ")
_EVENT = re.compile(rb'"(?:user|bot|action|slot|session_started|user_featurization|stack)"')
_EVENT_KEYS = {"event", "data", "parse_data", "input_channel", "metadata"}


class _Intent(Shape):
    name: str | None = None


class _Entity(Shape):
    entity: str | None = None
    start: int | None = None
    end: int | None = None


class _Parse(Shape):
    intent: _Intent | None = None
    entities: list[_Entity] | None = None


class _Event(Shape):
    event: str | None = None
    text: str | None = None
    timestamp: float | None = None
    message_id: str | int | None = None
    parse_data: _Parse | None = None
    sender_id: str | int | None = None
    data: Any = None


class _Tracker(Shape):
    events: list[_Event] | None
    sender_id: str | int | None = None
    conversation_id: str | int | None = None


class RasaTracker(JsonFormat):
    def fits(self, members: Mapping[str, Any]) -> bool:
        # Webhooks have an `event` too.
        event = "event" in members and (
            "sender_id" in members or bool(_EVENT.match(opening(members["event"])))
        )
        return event or (
            "events" in members
            and ("sender_id" in members or b'"event"' in opening(members["events"]))
        )

    def read(self, source: Source) -> Iterator[Dialog]:
        if "event" not in source.json_keys:
            yield from super().read(source)
            return
        # An event broker, which `rasa export` writes to, mixes the events of all conversations.
        events = [parse_json(record, _Event, place) for place, record in source.json_records()]
        for id, own in by_conversation([event.sender_id for event in events], events).items():
            yield from _conversation(id, own)

    def dialogs(self, record: bytes, options: ReadOptions) -> list[Dialog]:
        tracker = parse_json(record, _Tracker)
        events = tracker.events or []
        if any(_is_wordless(event) for event in events):
            listed = enumerate(zip(events, parse_json(record, Any)["events"]), 1)
            wordless = [
                (f"event {number}: ", {key: raw[key] for key in raw.keys() - _EVENT_KEYS})
                for number, (event, raw) in listed
                if _is_wordless(event)
            ]
            check(Reading(wordless=wordless), ReadOptions())
        return _conversation(tracker.sender_id or tracker.conversation_id, events)


def _is_wordless(event: _Event) -> bool:
    return event.event is None or (event.event in ("user", "bot") and event.text is None)


def _conversation(id: str | int | None, events: list[_Event]) -> list[Dialog]:
    spoken = (each for each in events if each.event in ("user", "bot"))
    texts = ((each, each.text or value_at(each.data, "custom.text")) for each in spoken)
    said = [(each, text) for each, text in texts if text and type(text) is str]
    turns = [_event_turn(event, text) for event, text in said if not text.startswith(_RASAS_OWN)]
    own = [{"text": text} for _, text in said if text.startswith(_RASAS_OWN)]
    extra = {"unspoken_messages": own} if own else None
    return [Dialog(id=id, turns=turns, extra=extra)] if turns else []


def _event_turn(event: _Event, text: str) -> Turn:
    extra: dict[str, Any] = {} if event.timestamp is None else {"timestamp": event.timestamp}
    entities = None
    if parsed := event.parse_data:
        if parsed.intent and parsed.intent.name:
            extra["intent"] = parsed.intent.name
        entities = [
            Entity(found.start, found.end, found.entity)
            for found in parsed.entities or ()
            if found.entity and found.start is not None and found.end is not None
            if 0 <= found.start < found.end <= len(text)
        ]
    who = event.event
    return Turn(
        text, who, event.message_id, role=who, entities=entities or None, extra=extra or None
    )
