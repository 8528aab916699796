"""The check that a reader has accounted for its input.

A reader hands over its turns and what it had left. If the leftovers hold words, speakers,
conversations or a layout that the turns lack, the file is refused, with the option that settles it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from da_builtins.formats.given_names import has_given_name
from da_builtins.formats.notation import ROLE, is_name, is_person
from da_builtins.formats.paths import Steps, holds_all, leaves, plain_key, value_at
from da_builtins.formats.unparsed import SAMPLE, names_in_cells, unopened_turns, unparsed_layout
from da_component.plugin import InputError, ReadOptions, Turn

_ERRORS = "error.message|error.msg|err_msg|error_message|errorMessage|failure_detail|error"
_FAILED = (
    "status|type|code=error|failed|400|401|402|403|404|413|429|500|502|503",
    "!role|from|sender|author|speaker|user",
)
_NOT_SPEECH = re.compile(
    r"tool|function|call|argument|attach|file|embed|photo|image|video|gif|sticker|share|reaction"
    r"|poll|meta|reason|thinking|thought|signature|mime|medium|type$|role$|status$|ur[il]$|id$|name$"
)
_ANNOTATION = re.compile(
    r"(?:text|word|content|value|token|punctuated|transcript|display(?!name)|lexical|itn|start|end|from$"
    r"|to$|offset|duration|time|date|day|seek|label|tag|act$|intent|class|categor|topic|domain"
    r"|sentiment|emotion|mood|polarity|lang|locale|status|priority|score|rating|split|level"
    r"|attaches|iseos|final|dimension|product|brand|country|region|city|department|team|type)"
)
_VAGUE = re.compile(r"type|label|tag|class|category")
_CLASS = re.compile(
    r"(?i:pos|neg|neutral|true|false|spam|ham|other|none|text|image|audio|video|message|comment"
    r"|note|question|answer|statement|inform|request|greet|accept|reject)"
    r"(?i:i?tive|ative|ing)?(?![a-z])"
)
_WHO = re.compile(r"speaker|spk|author|sender|participant|party|nick|handle|(?:^|from|is)user")
_GROUP = re.compile(r"(?:[a-z](?:Id|ID)|(?i:[\W_](?:id|uuid|no|number|key|sid)))$")
_NOT_GROUP = re.compile(r"turn|agent|author|sender|speaker|reply|model")
_CONVERSATION = re.compile(
    r"(?:conv(?:o|ersation)?|dialog(?:ue)?|thread|session|chat|ticket|case|call|room|meeting"
    r"|interaction|interview|episode)(?:s?id|uuid|key|no|nr|num|number|idx|index|name|title|ts)?"
)
_PLACE = re.compile(r"(?:channel|group|topic)(?:id|name)|channel|cid|phone(?:number)?|contact")
_OTHER_SIDE = re.compile(
    r"(?:bot|ai|assistant|agent|model|gpt|llm)?(?:response|reply|completion)(?:text|message)?"
    r"|(?:bot|ai|assistant)(?:message|text|answer|output|utterance)"
    r"|(?:system|agent)(?:transcript|utterance|response)"
)
_AUTHORS = "role|author|sender|speaker"
_TEXTS = "content|text|body|message"


@dataclass(kw_only=True, slots=True)
class Reading:
    turns: Sequence[Turn] = ()
    wordless: Sequence[tuple[str, Any]] = ()
    """The records in which no words were found, each with its place."""
    spoken: Sequence[Any] = ()
    """Records that had words. Their other keys are known to hold none."""
    fields: Sequence[Any] = ()
    """What was not used of each turn's record, or else of one record that holds all the turns."""
    speakers: Sequence[str | None] = ()
    """The speaker of each of the `fields`, where those are not the turns' own."""
    lines: Sequence[tuple[str, str]] = ()
    """Text as it went into the turns, with its place, where a layout may be left in it."""
    line_count: int = 0
    """Of the whole text, if `lines` are only some."""
    cells: Sequence[tuple[str, str]] = ()
    """The texts of turns without a speaker, with their places, where they may begin with one."""
    around: Any = None
    """The record in which the messages were found."""
    grouped: bool = True
    """False if the records could be of several conversations, and nothing says which."""


def check(reading: Reading, options: ReadOptions) -> None:
    """Raise InputError for the first thing that the reading does not account for."""
    for faults in _lost_words, _lost_messages, _lost_speakers, _lost_conversations, _lost_layout:
        for fault in faults(reading, options):
            raise InputError(fault)


def check_speakers(reading: Reading, options: ReadOptions) -> None:
    """The part of `check` for a format whose other keys may hold anything but the speakers."""
    for fault in _lost_speakers(reading, options):
        raise InputError(fault)


def vendors_error(record: Any) -> str | None:
    said = value_at(record, _ERRORS) if type(record) is dict else None
    if not said and type(record) is dict and holds_all(record, _FAILED):
        said = value_at(record, "message|description|detail|text")
    return f"its maker reports an error ({str(said)[:200]}); run that job again." if said else None


def _lost_words(reading: Reading, _: ReadOptions) -> Iterator[str]:
    known = (
        {path for record in reading.spoken[:SAMPLE] for path, _ in leaves(record)}
        if (reading.wordless)
        else set()
    )
    for place, record in reading.wordless:
        if error := vendors_error(record):
            yield place + error
        found = [
            (len(value), ".".join(path).removesuffix(".[]"))
            for path, value in leaves(record)
            if type(value) is str and path not in known and _may_be_words(path, value)
        ]
        if found:
            path = max(found)[1][:80]
            yield (
                f"{place}no words were found where they were expected, but `{path}` holds some; "
                f"say where they are, as in --column 'text={path}|text|content'."
            )


def _lost_messages(reading: Reading, options: ReadOptions) -> Iterator[str]:
    """Speech that stands beside the turns: the replies in a column, or a ticket's first post."""
    labelled = any(turn.units for turn in reading.turns[:SAMPLE])
    if "text" not in options.columns and not labelled and len(reading.fields) == len(reading.turns):
        turns = reading.turns[:SAMPLE]
        prose = Counter(
            key.removeprefix("own:")
            for record in reading.fields[:SAMPLE]
            if type(record) is dict
            for key, value in record.items()
            if type(value) is str and " " in value
        )
        for key in (key for key, count in prose.items() if count > len(turns) / 2):
            if key in _TEXTS.split("|") and len({turn.text for turn in turns}) == 1 < len(turns):
                yield f"`{key}` seems to hold the words; say so with --column 'text={key}'."
            if _is_reply(key):
                yield (
                    f"`{key[:80]}` seems to hold the replies; give each message a row of its "
                    "own, or name the one text to read with --column text=."
                )
    if reading.around is not None and "messages" not in options.columns:
        said = {turn.text.strip() for turn in reading.turns}
        for path, text in _beside(reading.around, ()):
            if text.strip() not in said:
                yield (
                    f"`{'.'.join(path)[:80]}` seems to be a message outside the list of them; move "
                    "it there, or name the list with --column messages= to leave it out."
                )


def _is_reply(key: str) -> bool:
    return bool(_OTHER_SIDE.fullmatch(plain_key(key)))


def _beside(node: Any, path: Steps) -> Iterator[tuple[Steps, str]]:
    for key, value in node.items() if type(node) is dict and len(path) < 4 else ():
        value = value[0] if key == "choices" and type(value) is list and value else value
        if type(value) is str and " " in value and not path and _is_reply(key):
            yield (key,), value
        elif type(value) is dict:
            text, author = value_at(value, _TEXTS), value_at(value, _AUTHORS)
            if type(text) is str and text and author and author != "system":
                yield (*path, key), text
            yield from _beside(value, (*path, key))


def _may_be_words(path: Steps, value: str) -> bool:
    spoken = " " in value or not (any(map(str.isdigit, value)) or "/" in value)
    return (
        spoken
        and any(map(str.isalpha, value))
        and not any(_NOT_SPEECH.search(plain_key(key)) for key in path)
    )


def _columns(records: Sequence[Any]) -> dict[Steps, list[Any]]:
    columns: dict[Steps, list[Any]] = {}
    for record in records[:SAMPLE]:
        for path, value in leaves(record):
            if path and path[-1] != "[]":
                columns.setdefault(path, []).append(value)
    return columns


def _lost_speakers(reading: Reading, options: ReadOptions) -> Iterator[str]:
    if options.columns.get("speaker") == "" or not reading.fields:
        return
    speakers = reading.speakers or [turn.speaker for turn in reading.turns]
    names = set(speakers)
    # What is another in every message, such as a `name` that is its title, is hardly its speaker.
    if (
        len(names) == len(speakers) > 3
        and not reading.speakers
        and "speaker" not in options.columns
    ):
        names = {None}
    if None not in names:
        return
    whole = len(reading.fields) != len(speakers) or len(speakers) == 1
    if len(names) == 1:
        found = [p for p, cells in _columns(reading.fields).items() if _tells_who(p, cells, whole)]
    else:  # Only some lack a speaker, so look for a name under a key that only they have.
        pairs = [] if whole else list(zip(speakers, reading.fields))
        usual = _columns([fields for speaker, fields in pairs if speaker is not None])
        others = _columns([fields for speaker, fields in pairs if speaker is None])
        found = [
            path
            for path, values in others.items()
            if path not in usual and not _is_annotation(path)
            if all(str(each) in names or is_person(each) for each in values)
        ]
    for path in found:
        key = (path[-1] if whole else ".".join(path))[:80].removeprefix("own:")
        yield (
            f"no speaker was found, but `{key}` seems to say who speaks; give --column "
            f"'speaker={key}', or --column speaker= if it does not."
        )


def _is_annotation(path: Steps) -> bool:
    return bool(_ANNOTATION.match(plain_key(path[-1].removeprefix("own:"))))


def _tells_who(path: Steps, values: list[Any], of_words: bool) -> bool:
    """Speakers are few, come again and take turns."""
    distinct = set(values)
    if len(distinct) < 2 or any(type(v) is float or len(str(v)) > 60 for v in distinct):
        return False
    if _WHO.search(plain_key(path[-1])) or all(ROLE.fullmatch(str(each)) for each in distinct):
        return True
    if _is_annotation(path):
        vague = _VAGUE.fullmatch(plain_key(path[-1].removeprefix("own:")))
        return bool(vague) and not of_words and _are_parties(values)
    if len(distinct) > (len(values) + 1) / 2:
        return len(values) < 4 and all(is_person(each) and " " in each for each in distinct)
    changes = sum(one != other for one, other in pairwise(values)) / (len(values) - 1)
    if of_words:
        return all(is_person(v) or (type(v) is int and 0 <= v < 10) for v in distinct)
    if all(map(is_person, distinct)):
        return changes >= 0.3
    return len(distinct) == 2 and len(values) > 3 and changes >= 0.75


def _are_parties(values: list[Any]) -> bool:
    """Under a key that may as well hold classes, speakers have people's names or take turns."""
    counts = Counter(values)
    if not all(type(each) is str and not _CLASS.match(each) for each in counts):
        return False
    if any(map(ROLE.fullmatch, counts)) and all(map(is_person, counts)):
        return True
    if len(counts) > (len(values) + 1) / 2 or not all(is_name(each.title()) for each in counts):
        return False
    if sum(map(has_given_name, counts)) >= len(counts) / 3:
        return True
    repeats = sum(one == other for one, other in pairwise(values))
    by_chance = sum(count * (count - 1) for count in counts.values()) / len(values)
    names = all(each.istitle() for each in counts)
    return (names or len(counts) == 2) and repeats <= by_chance / 2


def _lost_conversations(reading: Reading, options: ReadOptions) -> Iterator[str]:
    if reading.grouped or "dialog" in options.columns:
        return
    speakers = [turn.speaker for turn in reading.turns[:SAMPLE]]
    for path, ids in _columns(reading.fields).items():
        key = ".".join(path).removeprefix("own:")
        name = plain_key(key)
        named = bool(_CONVERSATION.fullmatch(name))
        keyed = _GROUP.search(key) and not _NOT_GROUP.search(name) and not _is_annotation(path)
        if len(ids) != len(speakers) or not (named or keyed or _PLACE.fullmatch(name)):
            continue
        if "parent" in name and _name_messages(ids, reading.turns[:SAMPLE]):
            continue
        voices = Counter(id for id, _ in set(zip(ids, speakers)))
        shared = sum(count > 1 for count in voices.values())
        if len(voices) > 1 and (named or shared >= len(voices) / 2):
            yield (
                f"`{key[:80]}` seems to tell conversations apart; give --column "
                f"'dialog={key[:80]}', or --column dialog= if they are one."
            )


def _name_messages(parents: list[Any], turns: Sequence[Turn]) -> bool:
    """A comment's parent is the message that it answers, or else its ticket."""
    own = (turn.id or value_at(turn.extra, "Id|ID") for turn in turns)
    ids = tuple(str(id) for id in own if id is not None)
    return not ids or any(str(parent).endswith(ids) for parent in parents)


def _lost_layout(reading: Reading, options: ReadOptions) -> Iterator[str]:
    names = Counter(turn.speaker for turn in reading.turns if turn.speaker)
    if reading.lines or reading.line_count:
        yield from unparsed_layout(reading.lines, reading.line_count, names, options)
        stamps = ((turn.extra or {}).get("timestamp", "") for turn in reading.turns[:SAMPLE])
        yield from () if options.patterns else unopened_turns(reading.lines, stamps)
    if not (options.speakers or options.patterns or options.columns.get("speaker") == ""):
        long = [(place, text.split("\n")) for place, text in reading.cells if "\n" in text]
        if lines := [(place, line) for place, own in long for line in own]:
            yield from unparsed_layout(lines, 0, names, options)
        yield from () if names else names_in_cells(reading.cells)
