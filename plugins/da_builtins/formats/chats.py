"""Chats as JSON: lists of `role` and `content` messages."""

from collections.abc import Iterator, Mapping
from typing import Any

from da_builtins.formats.records import JsonFormat, label, opening, own_key
from da_component.plugin import Dialog, InputError, Source, Turn, check_nesting, parse_json

_LISTS = ("messages", "conversations", "conversation")
_WHO = ("role", "from", "speaker")
_WHAT = ("content", "value", "text", "parts")
_UNSPOKEN_ROLES = ("system", "developer", "tool", "function")


class Messages(JsonFormat):
    def fits(self, members: Mapping[str, Any]) -> bool:
        return _is_message(members) or any(opening(members.get(k), 1) == b"[" for k in _LISTS)

    def read(self, source: Source) -> Iterator[Dialog]:
        if _is_message(source.json_keys):
            messages = [parse_json(record, dict, at) for at, record in source.json_records()]
            return iter(_chat({"messages": messages}))
        return super().read(source)

    def dialogs(self, record: bytes) -> list[Dialog]:
        return _chat(parse_json(record, dict))


def _is_message(members: Mapping[str, Any]) -> bool:
    return any(key in members for key in _WHO) and any(key in members for key in _WHAT)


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
    who, what = "role", "content"
    if who not in message or what not in message:
        who = next((key for key in _WHO if key in message), who)
        what = next((key for key in _WHAT if key in message), what)
    role, text = message.get(who), message.get(what)
    if role in _UNSPOKEN_ROLES or text is None:
        return None
    if isinstance(text, list):  # Pictures and calls of tools stand beside the parts of text.
        parts = (part.get("text") if isinstance(part, dict) else part for part in text)
        text = "\n".join(part for part in parts if isinstance(part, str))
    if not isinstance(text, str):
        raise InputError(f"the `{what}` of message {number} is not text; put it in quotes.")
    if not text.strip():
        return None
    role = label(role)
    if len(message) <= 2:
        return Turn(text, role, role=None if who == "speaker" else role)
    rest = {key: value for key, value in message.items() if key != who and key != what}
    check_nesting(rest)
    return Turn(
        text,
        _take(rest, "speaker", str) or _take(rest, "name", str) or role,
        _take(rest, "id", str, int),
        _take(rest, "start", float, int),
        _take(rest, "end", float, int),
        role=None if who == "speaker" else role,
        extra={own_key(key): value for key, value in rest.items()} or None,
    )


def _take(fields: dict[str, Any], key: str, *kinds: type) -> Any:
    return fields.pop(key) if type(fields.get(key)) in kinds else None
