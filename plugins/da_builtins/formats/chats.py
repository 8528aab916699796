"""Read chats from JSON: find the lists of messages, and take from each what its layout says."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from da_builtins.formats.accounting import SAMPLE, Reading, check, vendors_error
from da_builtins.formats.chat_layouts import CHAT, CHAT_LAYOUTS, is_tree, last_branch
from da_builtins.formats.conversations import by_conversation, oldest_first, with_speakers_alike
from da_builtins.formats.json_layout import JsonLayout
from da_builtins.formats.message_text import text_of
from da_builtins.formats.paths import Steps, alternatives, follow, holding_any, holds_all, spelt_as
from da_builtins.formats.records import is_dialog_jsonl, own_key
from da_builtins.formats.times import SINCE_1970, are_milliseconds, are_times_of_day, cell_seconds
from da_builtins.formats.turns import joined_if_words
from da_component.plugin import (
    Dialog,
    InputError,
    ReadOptions,
    Source,
    Turn,
    check_nesting,
    located,
)

_UNSPOKEN_ROLES = ("system", "developer", "tool", "function")
_NO_MESSAGES = re.compile(r"(?i:words|tokens|attachments|entities|participants|.*errors?)")
_DEEPEST = 6

_Message = dict[str, Any]


class _Paths(NamedTuple):
    """A layout's paths, as far as a message's keys allow them."""

    text: tuple[Steps, ...]
    speaker: tuple[Steps, ...]
    role: tuple[Steps, ...]
    dialog: tuple[Steps, ...]
    start: tuple[Steps, ...]
    end: tuple[Steps, ...]
    messages: tuple[Steps, ...]


@lru_cache(256)
def _paths(layout: JsonLayout, keys: tuple[str, ...]) -> _Paths:
    return _Paths(*(spelt_as(getattr(layout, role), keys) for role in _Paths._fields))


class Messages:
    def recognises(self, source: Source) -> bool:
        if not source.is_json or is_dialog_jsonl(source):
            return False
        layout = CHAT.told(source.options.columns)
        return bool(source.json_sample) and (
            bool(source.options.columns.keys() & {"text", "messages"})
            or any(
                _is_message(record, layout)
                or is_tree(record)
                or vendors_error(record)
                or _chats(record, layout)
                for record in source.json_sample
            )
        )

    def read(self, source: Source) -> Iterator[Dialog]:
        options = source.options
        layout = CHAT.told(options.columns)
        log: list[tuple[str, Any]] = []
        for place, record in source.json_values():
            try:
                record = last_branch(record) if is_tree(record) else record
                if not (chats := _chats(record, layout)):
                    log.append((place, record))
                for about, messages in chats:
                    numbered = [(f"message {n}: ", each) for n, each in enumerate(messages, 1)]
                    yield from read_chat(numbered, about, options)
            except InputError as error:
                source.report(InputError(f"{place}{error}"))
        if log and (path := options.columns.get("messages")):
            raise InputError(f"{log[0][0]}there is no list at `{path}`; mend --column messages=.")
        yield from read_chat(log, {}, options)


def _is_message(record: Any, layout: JsonLayout, listed: bool = False) -> bool:
    if type(record) is not dict:
        return False
    paths = _paths(layout, tuple(record))
    texts = [follow(record, steps) for steps in paths.text]
    if any(type(follow(record, steps)) in (str, int) for steps in paths.speaker):
        return any(text is not None and text != {} for text in texts)
    if any(holds_all(record, each.marks) for each in CHAT_LAYOUTS):
        return True
    # Beside a list, the text is more likely that of a whole recording, and the list its parts.
    alone = not any(type(each) is list and each for each in record.values())
    if listed:  # Any JSON has lists of texts, so it takes the user's word to make them messages.
        alone = layout.text != CHAT.text
    return alone and any(type(text) is str for text in texts)


def _chats(node: Any, layout: JsonLayout, depth: int = 0) -> list[tuple[_Message, list[Any]]]:
    """Each list of messages in the record, with what else is said of its conversation."""
    if depth > _DEEPEST or type(node) not in (dict, list):
        return []
    if type(node) is list:
        if any(_is_message(each, layout, True) and not _named(each, layout) for each in node[:20]):
            return [({}, node)]
        chats = [chat for each in node for chat in _chats(each, layout, depth + 1)]
        # Lists of one each are more likely a recogniser's best guesses.
        return chats if len(chats) == 1 or any(len(own) > 1 for _, own in chats) else []
    if steps := _named(node, layout):
        messages = follow(node, steps)
        inner = [
            chat
            for each in messages
            if _named(each, layout)
            for chat in _chats(each, layout, depth + 1)
        ]
        return inner or [(_without(node, steps), messages)]
    if _is_message(node, layout):
        return []
    found = {
        key: chats
        for key, value in node.items()
        if not _NO_MESSAGES.fullmatch(key) and (chats := _chats(value, layout, depth + 1))
    }
    own = [key for key in found if found[key][0][1] is node[key]]
    if len(own) > 1 and all(key.replace("_", "").isalpha() for key in own):
        raise InputError(
            f"the messages could be under `{own[0][:40]}` or `{own[1][:40]}`; "
            "choose with --column messages=KEY."
        )
    if len(found) == len(own) == 1:
        return [(_without(node, (own[0],)), node[own[0]])]
    return [
        ({"id": key}, messages) if key in own else (about, messages)
        for key, chats in found.items()
        for about, messages in chats
    ]


def _named(node: Any, layout: JsonLayout) -> Steps | None:
    """The path of the node's list of messages, if it has one under a name that says so."""
    for steps in _paths(layout, tuple(node)).messages if type(node) is dict else ():
        found = follow(node, steps)
        # `transcript` may name a list, and also the words of one message.
        if type(found) is list and (steps == ("messages",) or (found and type(found[0]) is dict)):
            return steps
    return None


def _without(node: Any, steps: Steps) -> Any:
    rest = dict(node)
    inner = rest.pop(steps[0], None)
    if len(steps) > 1 and type(inner) is dict and (inner := _without(inner, steps[1:])):
        rest[steps[0]] = inner
    return rest


def read_chat(
    numbered: list[tuple[str, Any]], about: _Message, options: ReadOptions
) -> list[Dialog]:
    """A dialog for each conversation of these messages, which come with their places."""
    for place, message in numbered:
        if type(message) is not dict:
            raise InputError(f"{place}it is not an object with a `role` and its `content`.")
    messages = [message for _, message in numbered]
    layout = _layout(messages[:20], options.columns)
    _check_paths(messages, layout, options.columns)
    bound = [_paths(layout, tuple(message)) for message in messages]
    aside = holding_any(messages, layout.unspoken)
    timer = _Timer(messages, bound, layout)
    ids, read, spoken, wordless = [], [], [], []
    for number, ((place, message), paths) in enumerate(zip(numbered, bound)):
        rest = dict(message)
        ids.append(_take(message, rest, paths.dialog))
        role = _take(message, rest, paths.role)
        turn = None
        if not aside[number] and str(role).lower() not in _UNSPOKEN_ROLES:
            with located(place.removesuffix(": ") or "message 1"):
                turn = _turn(message, rest, role, paths, layout, timer.times(number))
            if turn:
                spoken.append(message)
            elif layout.joiner is None or not paths.text:  # A vendor's empty text is to be trusted.
                wordless.append((place, message))
        read.append(turn or message)
    turns = [each for each in read if isinstance(each, Turn)]
    text_lines = [
        (f"message {number}: ", line)
        for number, turn in enumerate(turns[:SAMPLE], 1)
        if turn.speaker is None and "\n" in turn.text
        for line in turn.text.split("\n")
    ]
    fields = [turn.extra for turn in turns]
    grouped = any(id is not None for id in ids) or bool(about)
    reading = Reading(
        turns=turns,
        wordless=wordless,
        spoken=spoken,
        fields=fields,
        lines=text_lines,
        grouped=grouped,
    )
    check(reading, options)
    groups = by_conversation(ids, read)
    return [
        dialog for id, items in groups.items() for dialog in _dialog(id, items, about, len(groups))
    ]


def _layout(messages: list[_Message], columns: Mapping[str, str]) -> JsonLayout:
    fitting = (each for each in CHAT_LAYOUTS if any(holds_all(m, each.marks) for m in messages))
    return _told(next(fitting, CHAT), tuple(columns.items()))


@lru_cache(16)
def _told(layout: JsonLayout, columns: tuple[tuple[str, str], ...]) -> JsonLayout:
    if any(role == "speaker" for role, _ in columns):  # `from` may be an address, and no role.
        layout = replace(layout, role=layout.role.replace("|from", ""))
    return layout.told(dict(columns))


def _check_paths(messages: list[_Message], layout: JsonLayout, columns: Mapping[str, str]) -> None:
    for role in columns.keys() & set(_Paths._fields) - {"messages"} if messages else ():
        found = (
            follow(message, steps)
            for message in messages
            for steps in getattr(_paths(layout, tuple(message)), role)
        )
        if alternatives(columns[role]) and all(value is None for value in found):
            keys = ", ".join(key[:40] for key in list(messages[0])[:20])
            raise InputError(f"no message has `{columns[role]}`; the first has {keys}.")


def _take(message: _Message, rest: _Message, paths: tuple[Steps, ...]) -> Any:
    """The first name or number on these paths. What lies deeper is carried through as well."""
    for steps in paths:
        if type(value := follow(message, steps)) in (str, int) and value != "":
            if len(steps) == 1:
                rest.pop(steps[0], None)
            return value
    return None


def _turn(
    message: _Message,
    rest: _Message,
    role: Any,
    paths: _Paths,
    layout: JsonLayout,
    times: tuple[float | None, float | None],
) -> Turn | None:
    for steps in paths.text:
        if (text := text_of(follow(message, steps), layout.joiner, steps)).strip():
            break
    else:
        return None
    speaker = _take(message, rest, paths.speaker)
    speaker = None if speaker is None else str(speaker)
    if layout.mend:
        text, speaker = layout.mend(text), speaker and layout.mend(speaker)
    rest = _without(rest, steps)
    for time, own in zip(times, (paths.start, paths.end)):
        if time is not None and len(own[0]) == 1:
            rest.pop(own[0][0], None)
    id = rest.pop("id") if type(rest.get("id")) in (str, int) else None
    check_nesting(rest)
    extra = {own_key(key): value for key, value in rest.items()} or None
    return Turn(text, speaker, id, *times, role=None if role is None else str(role), extra=extra)


class _Timer:
    """The messages' places in a recording. Dates and times of day are only carried through."""

    def __init__(self, messages: list[_Message], bound: list[_Paths], layout: JsonLayout) -> None:
        written = [
            [
                follow(message, paths.start[0]) if paths.start else None
                for message, paths in zip(messages, bound)
            ],
            [
                follow(message, paths.end[0]) if paths.end else None
                for message, paths in zip(messages, bound)
            ],
        ]
        clocks = [each for each in written[0] if type(each) is str]
        if are_times_of_day(clocks, ()):
            written = [[None] * len(messages)] * 2
        self._starts, self._ends = ([_seconds(each) for each in column] for column in written)
        texts = (str(follow(m, p.text[0])) if p.text else "" for m, p in zip(messages, bound))
        slow = (
            any(self._starts) and not clocks and are_milliseconds(texts, self._starts, self._ends)
        )
        self._per_second = layout.per_second or (1000 if slow else 1)

    def times(self, number: int) -> tuple[float | None, float | None]:
        start, end = self._starts[number], self._ends[number]
        return start and start / self._per_second, end and end / self._per_second


def _seconds(value: Any) -> float | None:
    try:
        time = cell_seconds(str(value)) if type(value) in (str, int, float) else None
    except ValueError:
        return None
    return time if time is not None and time < SINCE_1970 else None


def _dialog(id: Any, items: list[Any], about: _Message, dialogs: int) -> list[Dialog]:
    turns = [each for each in items if isinstance(each, Turn)]
    extra = dict(about) if dialogs == 1 else {}
    if type(extra.get("id")) in (str, int):
        id = extra.pop("id")
    if len(turns) < len(items):
        extra["unspoken_messages"] = [each for each in items if not isinstance(each, Turn)]
    extra = {f"own:{k}" if k in ("id", "audio", "turns") else k: v for k, v in extra.items()}
    check_nesting(extra)
    turns = with_speakers_alike(joined_if_words(oldest_first(turns)))
    return [Dialog(id=id, turns=turns, extra=extra or None)] if turns else []
