"""Tag a Rasa message against the history that lies in its tracker's events."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec
from rasa.shared.core.events import BotUttered, Event, Restarted, SessionStarted, UserUttered

from da_component.errors import InputError
from da_component.records.dialog import Turn
from da_component.records.state import state_after
from da_component.records.turn_json import turn_to_builtins
from da_component.records.words import check_text
from da_component.tagging.model import Model
from da_component.tagging.pipeline import Conversation, NewTurn

log = logging.getLogger("da_component")

_PAYLOAD = re.compile(r"/SetSlots\(.*\)|/[^\s{@]+(@[\d.]+)?(\s*\{.*\})?", re.DOTALL)


def is_payload(text: str) -> bool:
    """Whether a message is a button's `/intent{...}`, or Rasa Pro's `/SetSlots(...)`."""
    return bool(_PAYLOAD.fullmatch(text.strip()))


def tag_message(model: Model, events: Sequence[Event], turn: Turn) -> dict[str, Any]:
    """The keys to add to the parse of the user's turn, as plain JSON values."""
    shown, seen = model.settings.history_turns, model.context_turns
    earlier, context, untagged = _resume(events, seen)
    new = [*_turns_of(model, untagged), NewTurn(turn)]
    index = earlier[-1]["index"] + 1 if earlier else 0
    (steps,) = model.pipeline.tag([Conversation(new, context, index)])

    # The newest turn is always carried, so that the next message has somewhere to resume.
    carried = max(shown, seen, 1)
    tagged = [{**turn_to_builtins(s.turn), "main_act": s.turn.main_act} for s in steps[-carried:]]
    turns = (earlier + tagged)[-carried:]
    newest, unseen = turns[-1], max(0, len(turns) - seen)
    turns[:unseen] = map(_slim, turns[:unseen])
    hidden = max(0, len(turns) - shown)
    parse = {
        "dialog_acts": [dict(unit) for unit in newest["units"]],
        "dialog_act": newest["main_act"],
        "dialog_history": turns[hidden:],
        "dialog_state": msgspec.to_builtins(state_after(steps[-1].turn)),
    }
    return {**parse, "dialog_context": turns[:hidden]} if hidden else parse


def _resume(
    events: Sequence[Event], context_turns: int
) -> tuple[list[dict[str, Any]], list[Turn], list[Event]]:
    """The session's newest history, its end as the model's context, and what was said since."""
    said: list[Event] = []
    for event in reversed(events):
        if isinstance(event, SessionStarted | Restarted):
            break
        if isinstance(event, UserUttered):
            try:
                parse: Mapping[str, Any] = event.parse_data
                if turns := [*parse.get("dialog_context", ()), *parse.get("dialog_history", ())]:
                    msgspec.convert(turns, list[_Placed])
                    context = turns[max(0, len(turns) - context_turns) :]
                    return turns, msgspec.convert(context, list[Turn]), said[::-1]
            except (msgspec.ValidationError, TypeError) as error:
                log.warning("An event's dialog_history is damaged (%s), and is rebuilt.", error)
        if isinstance(event, UserUttered | BotUttered):
            said.append(event)
    return [], [], said[::-1]


class _Placed(msgspec.Struct):
    """What must hold of a turn that is only passed on."""

    index: int
    units: list[dict[str, Any]]


def _turns_of(model: Model, events: list[Any]) -> Iterator[NewTurn]:
    titles: dict[str, str] = {}
    for event in events:
        if isinstance(event, BotUttered):
            titles.update(_button_titles(event))
        if not event.text or event.metadata.get("is_external"):
            continue
        if isinstance(event, BotUttered):
            new = NewTurn(Turn(event.text, "bot", known_act=_named_act(model, event)))
        elif not is_payload(event.text):
            new = NewTurn(Turn(event.text, "user"))
        else:
            title = titles.get(event.text.strip())
            new = NewTurn(Turn(title or event.text, "user"), verbal=bool(title))
        try:
            check_text(new.turn.text)
        except InputError as error:
            # Were it raised, this one event would spoil every later message of the session.
            log.warning("A turn is left out of the dialog history: %s", error)
        else:
            yield new


def _button_titles(event: BotUttered) -> dict[str, str]:
    buttons = [*(event.data.get("buttons") or ()), *(event.data.get("quick_replies") or ())]
    return {str(b.get("payload")): b.get("title", "") for b in buttons if isinstance(b, dict)}


def _named_act(model: Model, event: BotUttered) -> str | None:
    # A domain's response has its own `metadata`; an action's keywords land beside that.
    nested = event.metadata.get("metadata")
    act = event.metadata.get("dialog_act") or (
        isinstance(nested, dict) and nested.get("dialog_act")
    )
    if act and act not in model.labels:
        log.warning("A response names the act %r, which %s lacks; it is tagged.", act, model.id)
    return act if act in model.labels else None


def _slim(turn: dict[str, Any]) -> dict[str, Any]:
    """Without what only the model needs, since Rasa stores and copies every parse many times."""
    if "notes" not in turn and not any("scores" in unit for unit in turn["units"]):
        return turn
    units = [{k: v for k, v in unit.items() if k != "scores"} for unit in turn["units"]]
    return {**{k: v for k, v in turn.items() if k != "notes"}, "units": units}
