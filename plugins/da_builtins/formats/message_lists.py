"""Find the messages in a record of JSON, under whatever keys it keeps them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from da_builtins.formats.chat_layouts import CHAT, CHAT_LAYOUTS
from da_builtins.formats.json_layout import JsonLayout
from da_builtins.formats.paths import Steps, follow, holds_all, leaves, plain_key, spelt_as
from da_component.plugin import InputError, check_nesting

_NO_MESSAGES = re.compile(r"(?i:words|tokens|attachments|entities|participants|choices|.*errors?)")
_USERS_LATEST = re.compile(r"(?:user|new|current)?(?:message|query|question|input|utterance)")
_LATEST = re.compile(rf"{_USERS_LATEST.pattern}|text|content|answer|output")
_DEEPEST = 6

Message = dict[str, Any]


class Paths(NamedTuple):
    """A layout's paths, as far as a message's keys allow them."""

    text: tuple[Steps, ...]
    speaker: tuple[Steps, ...]
    role: tuple[Steps, ...]
    dialog: tuple[Steps, ...]
    start: tuple[Steps, ...]
    end: tuple[Steps, ...]
    messages: tuple[Steps, ...]


@lru_cache(256)
def paths_in(layout: JsonLayout, keys: tuple[str, ...]) -> Paths:
    return Paths(*(spelt_as(getattr(layout, role), keys) for role in Paths._fields))


def is_message(record: Any, layout: JsonLayout, listed: bool = False) -> bool:
    if type(record) is not dict:
        return False
    paths = paths_in(layout, tuple(record))
    texts = [follow(record, steps) for steps in paths.text]
    if any(type(follow(record, steps)) in (str, int) for steps in paths.speaker):
        return any(text is not None and text != {} for text in texts)
    if any(holds_all(record, each.marks) for each in CHAT_LAYOUTS):
        return True
    # Beside a list, the text is more likely that of a whole recording, and the list its parts.
    alone = not any(type(each) is list and each for each in record.values())
    if layout.text != CHAT.text:
        return (alone or listed) and any(type(text) is str for text in texts)
    # Any JSON has texts in lists and under a `message`, so those take the user's word.
    return alone and not listed and type(record.get("text")) is str


def chats_in(node: Any, layout: JsonLayout, depth: int = 0) -> list[tuple[Message, list[Any]]]:
    """Each list of messages in the record, with what else is said of its conversation."""
    if depth > _DEEPEST or type(node) not in (dict, list):
        return []
    if type(node) is list:
        if any(is_message(each, layout, True) and not _named(each, layout) for each in node[:20]):
            return [({}, node)]
        chats = [chat for each in node for chat in chats_in(each, layout, depth + 1)]
        # Lists of one each are more likely a recogniser's best guesses.
        return chats if len(chats) == 1 or any(len(own) > 1 for _, own in chats) else []
    if steps := _named(node, layout):
        messages = follow(node, steps)
        inner = [
            chat
            for each in messages
            if _named(each, layout)
            for chat in chats_in(each, layout, depth + 1)
        ]
        about = without(node, steps)
        if not inner and steps == ("comments",) and is_message(about, layout):
            return [({"id": about.get("id")} if "id" in about else {}, [about, *messages])]
        if not inner and steps[0] == "conversation_parts" and "source" in about:  # Intercom
            return [(without(about, ("source",)), [about["source"], *messages])]
        if not inner and layout.messages == CHAT.messages and "history" in steps[-1].lower():
            return [_with_latest(about, messages, layout)]
        return inner or [(about, messages)]
    if is_message(node, layout):
        return []
    found = {
        key: chats
        for key, value in node.items()
        if not _NO_MESSAGES.fullmatch(key) and (chats := chats_in(value, layout, depth + 1))
    }
    own = [key for key in found if found[key][0][1] is node[key]]
    if len(own) > 1 and all(key.replace("_", "").isalpha() for key in own):
        raise InputError(
            f"the messages could be under `{own[0][:40]}` or `{own[1][:40]}`; "
            "choose with --column messages=KEY."
        )
    if len(found) == len(own) == 1:
        return [(without(node, (own[0],)), node[own[0]])]
    return [
        ({"id": key}, messages) if key in own else (about, messages)
        for key, chats in found.items()
        for about, messages in chats
    ]


def _with_latest(
    about: Message, history: list[Any], layout: JsonLayout
) -> tuple[Message, list[Any]]:
    """A history is what came before. In a request, the user's latest message stands beside it."""
    beside = {
        key: text
        for key, text in about.items()
        if type(text) is str and text.strip() and _LATEST.fullmatch(plain_key(key))
    }
    if not beside or any(text in beside.values() for _, text in leaves(history[-1])):
        return about, history
    (key, text), *others = beside.items()
    for message in history if not others and _USERS_LATEST.fullmatch(plain_key(key)) else ():
        if is_message(message, layout):
            paths = paths_in(layout, tuple(message))
            who = {s[0]: message[s[0]] for s in paths.speaker if len(s) == 1}
            if paths.text and any(str(name).lower() in ("user", "human") for name in who.values()):
                return without(about, (key,)), [*history, who | {paths.text[0][0]: text}]
    raise InputError(
        f"`{key[:40]}` seems to be a message outside the list of them; move it there, or name "
        "the list with --column messages= to leave it out."
    )


def with_replies(messages: list[Any], layout: JsonLayout) -> Iterator[Any]:
    """Comments keep their replies inside them."""
    for message in messages:
        replies = message.get("replies") if type(message) is dict else None
        if type(replies) is list and replies and is_message(replies[0], layout):
            check_nesting(message)
            yield without(message, ("replies",))
            yield from with_replies(replies, layout)
        else:
            yield message


def _named(node: Any, layout: JsonLayout) -> Steps | None:
    """The path of the node's list of messages, if it has one under a name that says so."""
    for steps in paths_in(layout, tuple(node)).messages if type(node) is dict else ():
        found = follow(node, steps)
        # `transcript` may name a list, and also the words of one message.
        if type(found) is list and (steps == ("messages",) or (found and type(found[0]) is dict)):
            return steps
    return None


def without(node: Any, steps: Steps) -> Any:
    rest = dict(node)
    inner = rest.pop(steps[0], None)
    if len(steps) > 1 and type(inner) is dict and (inner := without(inner, steps[1:])):
        rest[steps[0]] = inner
    return rest
