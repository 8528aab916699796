"""Chats as JSON: lists of `role` and `content` messages."""

from collections.abc import Iterator, Mapping
from typing import Any

from da_builtins.formats.records import ROLE_KEYS, SENDER_KEYS, JsonFormat, label, opening, own_key
from da_component.plugin import Dialog, InputError, Source, Turn, check_nesting, parse_json

_LISTS = ("messages", "conversations", "conversation")
_CHAT_IDS = ("conversation_id", "dialog_id", "dialogue_id", "chat_id", "session_id")
_WHAT = ("content", "value", "text", "parts")
_UNSPOKEN_ROLES = ("system", "developer", "tool", "function")


class Messages(JsonFormat):
    def fits(self, members: Mapping[str, Any]) -> bool:
        return _is_message(members) or any(opening(members.get(k), 1) == b"[" for k in _LISTS)

    def read(self, source: Source) -> Iterator[Dialog]:
        if not _is_message(source.json_keys):
            yield from super().read(source)
            return
        key = next((key for key in _CHAT_IDS if key in source.json_keys), "")
        chats: dict[str | int | None, list[dict[str, Any]]] = {}
        id = None
        for place, record in source.json_records():
            try:
                message = parse_json(record, dict, place)
            except InputError as error:
                source.report(error)
                continue
            if key and type(message.get(key)) in (str, int):
                id = message.pop(key)
            chats.setdefault(id, []).append(message)
        for id, messages in chats.items():
            yield from _chat({"messages": messages} | ({} if id is None else {"id": id}))

    def dialogs(self, record: bytes) -> list[Dialog]:
        return _chat(parse_json(record, dict))


def _is_message(members: Mapping[str, Any]) -> bool:
    if any(key in members for key in SENDER_KEYS):
        return any(key in members for key in _WHAT)
    if "text" not in members or opening(members["text"], 1) == b"{":
        return False
    # Beside a list, the text is more likely that of a whole recording, and the list its parts.
    return all(opening(each, 1) != b"[" for each in members.values())


def _chat(record: dict[str, Any]) -> list[Dialog]:
    key = next((key for key in _LISTS if isinstance(record.get(key), list)), None)
    if key is None:
        raise InputError("the record has no list of `messages`; add it or remove the record.")
    turns, unspoken = [], []
    for number, message in enumerate(record.pop(key), 1):
        if not isinstance(message, dict):
            raise InputError(f"message {number} is not an object with a `role` and its `content`.")
        if turn := _turn(message, number):
            turns.append(turn)
        else:
            unspoken.append(message)
    id = record.pop("id") if type(record.get("id")) in (str, int) else None
    if unspoken:
        record["unspoken_messages"] = unspoken
    extra = {f"own:{k}" if k in ("id", "audio", "turns") else k: v for k, v in record.items()}
    check_nesting(extra)
    return [Dialog(id=id, turns=turns, extra=extra or None)] if turns else []


def _turn(message: dict[str, Any], number: int) -> Turn | None:
    rest = dict(message)
    who = next((key for key in SENDER_KEYS if type(rest.get(key)) in (str, int)), None)
    what = next((key for key in _WHAT if key in rest), "content")
    sender, text = who and label(rest.pop(who)), rest.pop(what, None)
    role = sender if who in ROLE_KEYS else None  # A `speaker` called "system" is the bot.
    if role in _UNSPOKEN_ROLES or text is None:
        return None
    if isinstance(text, list):  # Pictures and calls of tools stand beside the parts of text.
        parts = (part.get("text") if isinstance(part, dict) else part for part in text)
        text = "\n".join(part for part in parts if isinstance(part, str))
    if not isinstance(text, str):
        raise InputError(f"the `{what}` of message {number} is not text; put it in quotes.")
    if not text.strip():
        return None
    if not rest:
        return Turn(text, sender, role=role)
    check_nesting(rest)
    return Turn(
        text,
        _take(rest, "speaker", str) or _take(rest, "name", str) or sender,
        _take(rest, "id", str, int),
        _take(rest, "start", float, int),
        _take(rest, "end", float, int),
        role=role,
        extra={own_key(key): value for key, value in rest.items()} or None,
    )


def _take(fields: dict[str, Any], key: str, *kinds: type) -> Any:
    return fields.pop(key) if type(fields.get(key)) in kinds else None
