"""For Rasa's action servers: typed acts, and ready actions. It needs only rasa-sdk."""

from collections.abc import Iterator
from typing import Any

import msgspec

from da_component.errors import needs_extra
from da_component.records.dialog import Turn, Unit
from da_component.records.state import State

with needs_extra("rasa", "An action server"):
    from rasa_sdk import Action, Tracker
    from rasa_sdk.events import SlotSet, UserUtteranceReverted
    from rasa_sdk.executor import CollectingDispatcher

__all__ = [
    "ActionAskOpenQuestion",
    "ActionClearDialogAct",
    "ActionKeepListening",
    "ActionRepeatLastTurn",
    "dialog_act",
    "dialog_acts",
    "dialog_history",
    "dialog_state",
    "last_bot_turn",
]

Event = dict[str, Any]


def dialog_acts(tracker: Tracker) -> list[Unit]:
    """The units of what the user last said, even if it was rewound. A button's payload has none."""
    return msgspec.convert(next(_parses(tracker), {}).get("dialog_acts") or [], list[Unit])


def dialog_act(tracker: Tracker) -> str | None:
    """The main act of what the user last said."""
    return next(_parses(tracker), {}).get("dialog_act")


def dialog_history(tracker: Tracker) -> list[Turn]:
    """The session's last turns, oldest first, up to the user's last message of words."""
    histories = (parse.get("dialog_history") for parse in _parses(tracker))
    return msgspec.convert(next(filter(None, histories), []), list[Turn])


def dialog_state(tracker: Tracker) -> State:
    """What is open, promised and being repaired, as of the user's last message of words."""
    newest = next(filter(None, (parse.get("dialog_state") for parse in _parses(tracker))), None)
    return msgspec.convert(newest, State) if newest else State([], [], [])


def last_bot_turn(tracker: Tracker) -> list[Event]:
    """The events of the bot's last run of messages, oldest first."""
    run: list[Event] = []
    for event in _session_backwards(tracker):
        if event["event"] == "bot":
            run.append(event)
        elif event["event"] == "user" and run:
            break
    return run[::-1]


class ActionRepeatLastTurn(Action):
    """Says the bot's last turn again, buttons and all, and leaves the story where it was."""

    def name(self) -> str:
        return "action_repeat_last_turn"

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any
    ) -> list[Event]:
        for event in last_bot_turn(tracker):
            _say_again(dispatcher, event, event.get("text"))
        return [UserUtteranceReverted()]


class ActionAskOpenQuestion(Action):
    """After a digression, asks the bot's newest open question again. With none, it says nothing."""

    def name(self) -> str:
        return "action_ask_open_question"

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any
    ) -> list[Event]:
        asked = [item.text for item in dialog_state(tracker).open if item.speaker == "bot"]
        # A button's payload is not in the state yet, and may be the very answer.
        if asked and dialog_acts(tracker):
            for event in _session_backwards(tracker):
                if event["event"] == "bot" and asked[-1] in (text := event.get("text") or ""):
                    _say_again(dispatcher, event, text[text.index(asked[-1]) :])
                    break
        return []


class ActionKeepListening(Action):
    """Says nothing, and leaves the story where it was."""

    def name(self) -> str:
        return "action_keep_listening"

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any
    ) -> list[Event]:
        return [UserUtteranceReverted()]


class ActionClearDialogAct(Action):
    """As a slot's last mapping, empties it when no act fills it, as after a button's payload."""

    def name(self) -> str:
        return "action_clear_dialog_act"

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any
    ) -> list[Event]:
        return [
            SlotSet(name, None)
            for name, slot in domain.get("slots", {}).items()
            if tracker.slots.get(name) is not None
            and self.name() in map(_action_of, slot.get("mappings", []))
        ]


def _say_again(dispatcher: CollectingDispatcher, event: Event, text: str | None) -> None:
    content, metadata = dict(event.get("data") or {}), event.get("metadata") or {}
    if content.get("attachment") == content.get("image"):
        content.pop("attachment", None)  # Rasa copies the image there.
    content.update({k: metadata[k] for k in ("metadata", "dialog_act") if k in metadata})
    dispatcher.utter_message(text, **content)


def _action_of(mapping: dict[str, Any]) -> str | None:
    """Rasa Pro renames a mapping's `action` before it sends the domain."""
    return mapping.get("action") or mapping.get("run_action_every_turn")


def _session_backwards(tracker: Tracker) -> Iterator[Event]:
    for event in reversed(tracker.events):
        if event["event"] in ("session_started", "restart"):
            return
        yield event


def _parses(tracker: Tracker) -> Iterator[dict[str, Any]]:
    """Newest first. `latest_message` would not do: after a fallback it is an older message."""
    return (e.get("parse_data") or {} for e in _session_backwards(tracker) if e["event"] == "user")
