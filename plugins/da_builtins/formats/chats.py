"""Read chats from JSON, taking from each message what its layout says."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import compress
from typing import Any

from msgspec.structs import replace as changed

from da_builtins.formats.accounting import SAMPLE, Reading, check, vendors_error
from da_builtins.formats.cells import are_html, with_described_speakers, without_html
from da_builtins.formats.chat_layouts import CHAT, CHAT_LAYOUTS, is_tree, last_branch
from da_builtins.formats.conversations import (
    by_conversation,
    oldest_first,
    with_speakers_alike,
    without_programs_own,
)
from da_builtins.formats.json_layout import JsonLayout
from da_builtins.formats.message_lists import (
    Message,
    Paths,
    chats_in,
    is_message,
    paths_in,
    with_replies,
    without,
)
from da_builtins.formats.message_text import text_of, without_unsaid
from da_builtins.formats.notation import tidy_name
from da_builtins.formats.notices import system_speaks
from da_builtins.formats.paths import (
    Steps,
    alternatives,
    follow,
    holding,
    holding_any,
    holds_all,
    value_at,
)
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
)

_UNSPOKEN_ROLES = frozenset(["system", "developer", "tool", "function"])


class Messages:
    def recognises(self, source: Source) -> bool:
        if not source.is_json or is_dialog_jsonl(source):
            return False
        layout = CHAT.told(source.options.columns)
        return bool(source.json_sample) and (
            bool(source.options.columns.keys() & {"text", "messages"})
            or any(
                is_message(record, layout)
                or is_tree(record)
                or vendors_error(record)
                or chats_in(record, layout)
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
                if not (chats := chats_in(record, layout)):
                    log.append((place, record))
                for about, messages in chats:
                    around = record if len(chats) == 1 else about
                    listed = enumerate(with_replies(messages, layout), 1)
                    numbered = [(f"message {number}: ", each) for number, each in listed]
                    yield from read_chat(numbered, about, options, around)
            except InputError as error:
                source.report(InputError(f"{place}{error}"))
        if log and (path := options.columns.get("messages")):
            raise InputError(f"{log[0][0]}there is no list at `{path}`; mend --column messages=.")
        if len(log) == 1 and (fault := vendors_error(log[0][1])):
            raise InputError(log[0][0] + fault)
        yield from read_chat(log, {}, options)


def read_chat(
    numbered: list[tuple[str, Any]], about: Message, options: ReadOptions, around: Any = None
) -> list[Dialog]:
    """A dialog for each conversation of these messages, which come with their places."""
    for place, message in numbered:
        if type(message) is not dict:
            raise InputError(f"{place}it is not an object with a `role` and its `content`.")
    messages = [message for _, message in numbered]
    layout = _layout(messages[:20], options.columns)
    _check_paths(messages, layout, options.columns)
    bound = [paths_in(layout, tuple(message)) for message in messages]
    aside = holding_any(messages, layout.unspoken)
    timer = _Timer(messages, bound, layout)
    unspoken_roles = _unspoken_roles(messages, bound)
    ids, read, spoken, wordless = [], [], [], []
    for number, ((place, message), paths) in enumerate(zip(numbered, bound)):
        rest = dict(message)
        ids.append(_take(message, rest, paths.dialog))
        role = tidy_name(_take(message, rest, paths.role))
        turn = None
        if not aside[number] and str(role).lower() not in unspoken_roles:
            try:
                turn = _turn(message, rest, role, paths, layout, timer.times(number))
            except InputError as error:
                raise InputError(f"{place}{error}") from None
            if turn:
                spoken.append(message)
            # A vendor's empty text is to be trusted, and so is the user's path where nobody speaks.
            elif (
                layout.joiner is None or all(follow(message, e) is None for e in paths.text)
            ) and ("text" not in options.columns or _take(message, {}, paths.speaker) is not None):
                wordless.append((place, without_unsaid(message)))
        read.append(turn or message)
    turns = [each for each in read if isinstance(each, Turn)]
    if not turns and (fault := vendors_error(about)):
        raise InputError(fault)
    numbers = enumerate(turns[:SAMPLE], 1)
    cells = [(f"message {n}: ", turn.text) for n, turn in numbers if turn.speaker is None]
    fields = [turn.extra for turn in turns]
    grouped = any(id is not None for id in ids) or bool(about) or layout.joiner is not None
    reading = Reading(
        turns=turns,
        wordless=wordless,
        spoken=spoken,
        fields=fields,
        cells=cells,
        around=around,
        grouped=grouped,
    )
    check(reading, options)
    if are_html([turn.text for turn in turns[:SAMPLE]]):
        read = [changed(e, text=without_html(e.text)) if isinstance(e, Turn) else e for e in read]
    groups = by_conversation(_without_tool_calls(ids, read), read)
    return [
        dialog
        for number, (id, items) in enumerate(groups.items())
        for whole in _dialog(id, items, {} if number else about, len(groups) == 1)
        for dialog in with_described_speakers(whole, options)
    ]


def _without_tool_calls(ids: list[Any], read: list[Any]) -> list[Any]:
    """A `call_id` that no turn has is that of a tool's call, and begins no conversation."""
    spoken = {id for id, each in zip(ids, read) if isinstance(each, Turn)}
    return [
        id if id in spoken or id != value_at(each, "call_id|callId") else None
        for id, each in zip(ids, read)
    ]


def _unspoken_roles(messages: list[Message], bound: list[Paths]) -> frozenset[str]:
    """In corpora of dialog systems, `system` is who answers the user."""
    roles = [str(_take(m, {}, paths.role)).lower() for m, paths in zip(messages[:SAMPLE], bound)]
    answers = roles.count("system") > 1 and roles[0] != "system" and len(set(roles)) == 2
    return _UNSPOKEN_ROLES - {"system"} if answers and system_speaks(roles) else _UNSPOKEN_ROLES


def _layout(messages: list[Message], columns: Mapping[str, str]) -> JsonLayout:
    fitting = (
        each
        for each in CHAT_LAYOUTS
        for message in compress(messages, holding(messages, each.marks[0]))
        if holds_all(message, each.marks)
    )
    return _told(next(fitting, CHAT), tuple(columns.items()))


@lru_cache(16)
def _told(layout: JsonLayout, columns: tuple[tuple[str, str], ...]) -> JsonLayout:
    if any(role == "speaker" for role, _ in columns):  # `from` may be an address, and no role.
        layout = replace(layout, role=layout.role.replace("|from", ""))
    return layout.told(dict(columns))


def _check_paths(messages: list[Message], layout: JsonLayout, columns: Mapping[str, str]) -> None:
    for role in columns.keys() & set(Paths._fields) - {"messages"} if messages else ():
        found = (
            follow(message, steps)
            for message in messages
            for steps in getattr(paths_in(layout, tuple(message)), role)
        )
        if alternatives(columns[role]) and all(value is None for value in found):
            keys = ", ".join(key[:40] for key in list(messages[0])[:20])
            raise InputError(f"no message has `{columns[role]}`; the first has {keys}.")


def _take(message: Message, rest: Message, paths: tuple[Steps, ...]) -> Any:
    """The first name or number on these paths. What lies deeper is carried through as well."""
    for steps in paths:
        value = message[steps[0]] if len(steps) == 1 else follow(message, steps)
        if type(value) in (str, int) and value != "":
            if len(steps) == 1:
                rest.pop(steps[0], None)
            return value
    return None


def _turn(
    message: Message,
    rest: Message,
    role: Any,
    paths: Paths,
    layout: JsonLayout,
    times: tuple[float | None, float | None],
) -> Turn | None:
    for steps in paths.text:
        if (text := text_of(follow(message, steps), layout.joiner, steps)).strip():
            break
    else:
        return None
    speaker = _take(message, rest, paths.speaker)
    if layout.mend:
        text, speaker = layout.mend(text), speaker and layout.mend(str(speaker))
    speaker = tidy_name(speaker)
    if not text or (layout.notice and _is_notice(text, speaker or "", layout.notice)):
        return None
    if not (rest := without(rest, steps)):
        return Turn(text, speaker, None, *times, role=role)
    for time, own in zip(times, (paths.start, paths.end)):
        if time is not None and len(own[0]) == 1:
            rest.pop(own[0][0], None)
    id = rest.pop("id") if type(rest.get("id")) in (str, int) else None
    check_nesting(rest)
    extra = {own_key(key): value for key, value in rest.items()} or None
    return Turn(text, speaker, id, *times, role=role, extra=extra)


def _is_notice(text: str, speaker: str, notice: str) -> bool:
    """A notice names its sender in full, or by the first name."""
    names = "|".join(map(re.escape, [speaker, speaker.partition(" ")[0]]))
    return bool(re.fullmatch(notice.replace("{speaker}", names), text))


class _Timer:
    """The messages' places in a recording. Dates and times of day are only carried through."""

    def __init__(self, messages: list[Message], bound: list[Paths], layout: JsonLayout) -> None:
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
        self._starts, self._ends = (
            [None if each is None else _seconds(each) for each in column] for column in written
        )
        texts = (str(follow(m, p.text[0])) if p.text else "" for m, p in zip(messages, bound))
        slow = (
            any(self._starts) and not clocks and are_milliseconds(texts, self._starts, self._ends)
        )
        self._per_second = layout.per_second or (1000 if slow else 1)

    def times(self, number: int) -> tuple[float | None, float | None]:
        start, end = self._starts[number], self._ends[number]
        end = None if start and end is not None and end < start else end
        return start and start / self._per_second, end and end / self._per_second


def _seconds(value: Any) -> float | None:
    try:
        time = cell_seconds(str(value)) if type(value) in (str, int, float) else None
    except ValueError:
        return None
    return time if time is not None and time < SINCE_1970 else None


def _dialog(id: Any, items: list[Any], about: Message, alone: bool) -> list[Dialog]:
    turns, notices = without_programs_own([each for each in items if isinstance(each, Turn)])
    extra = dict(about)
    if alone and type(extra.get("id")) in (str, int):
        id = extra.pop("id")
    if len(turns) < len(items):
        extra["unspoken_messages"] = [e for e in items if not isinstance(e, Turn)] + notices
    extra = {f"own:{k}" if k in ("id", "audio", "turns") else k: v for k, v in extra.items()}
    check_nesting(extra)
    turns = with_speakers_alike(joined_if_words(oldest_first(turns)))
    return [Dialog(id=id, turns=turns, extra=extra or None)] if turns else []
