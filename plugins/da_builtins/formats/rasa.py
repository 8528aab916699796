"""Rasa's trackers, and the events of its brokers."""

from collections.abc import Iterator, Mapping
from typing import Any

from da_builtins.formats.records import JsonFormat, Shape, opening
from da_component.plugin import Dialog, Entity, Source, Turn, parse_json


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


class _Tracker(Shape):
    events: list[_Event] | None
    sender_id: str | int | None = None
    conversation_id: str | int | None = None


class RasaTracker(JsonFormat):
    def fits(self, members: Mapping[str, Any]) -> bool:
        return "event" in members or (
            "events" in members
            and ("sender_id" in members or b'"event"' in opening(members["events"]))
        )

    def read(self, source: Source) -> Iterator[Dialog]:
        if "event" not in source.json_keys:
            yield from super().read(source)
            return
        # An event broker, which `rasa export` writes to, mixes the events of all conversations.
        conversations: dict[str | int | None, list[_Event]] = {}
        for place, record in source.json_records():
            event = parse_json(record, _Event, place)
            if event.text:
                conversations.setdefault(event.sender_id, []).append(event)
        for id, events in conversations.items():
            yield from _conversation(id, events)

    def dialogs(self, record: bytes) -> list[Dialog]:
        tracker = parse_json(record, _Tracker)
        return _conversation(tracker.sender_id or tracker.conversation_id, tracker.events or [])


def _conversation(id: str | int | None, events: list[_Event]) -> list[Dialog]:
    turns = [
        _event_turn(event, event.text)
        for event in events
        if event.text
        and event.event in ("user", "bot")
        and not event.text.startswith(("/session_start", "EXTERNAL: "))  # Rasa's own doing.
    ]
    return [Dialog(id=id, turns=turns)] if turns else []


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
