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

from da_builtins.formats.notation import is_name
from da_builtins.formats.paths import Steps, leaves, plain_key, value_at
from da_component.plugin import InputError, ReadOptions, Turn

SAMPLE = 300
"""A structure that repeats shows within so many messages or lines."""

_ERRORS = "error.message|error.msg|err_msg|error_message|errorMessage|failure_detail|error"
_NOT_SPEECH = re.compile(
    r"tool|function|call|argument|attach|file|embed|photo|image|video|gif|sticker|share|reaction"
    r"|poll|meta|reason|thinking|thought|signature|mime|type$|role$|status$|ur[il]$|id$|name$"
)
_ANNOTATION = re.compile(
    r"(?:text|word|content|value|token|punctuated|transcript|display|lexical|itn|start|end|from$"
    r"|to$|offset|duration|time|date|day|seek|label|tag|act$|intent|class|categor|topic|domain"
    r"|sentiment|emotion|mood|polarity|lang|locale|status|priority|score|rating|split|level"
    r"|attaches|iseos|final|dimension|product|brand|country|region|city|department|team|type)"
)
_WHO = re.compile(r"speaker|spk|author|sender|participant|party|nick|handle|(?:^|from|is)user")
_ROLE = re.compile(
    r"user|human|customer|client|caller|visitor|guest|patient|student|agent|assistant|bot|ai|system"
    r"|operator|doctor|teacher|interview(?:er|ee)|in(?:bound|coming)?|out(?:bound|going)?"
    r"|(?:speaker|spk|s|u)[ _]?\d+|\S+@\S+|\+\d{7,}",
    re.IGNORECASE,
)
_GROUP = re.compile(r"(?:[a-z](?:Id|ID)|(?i:[\W_](?:id|uuid|no|number|key|sid)))$")
_NOT_GROUP = re.compile(r"turn|user|agent|author|sender|speaker|customer|reply|parent|model|phone")
_STAMP = re.compile(r"\d(?:[^\w\s]|_|[^\W\d]| ?[hm] ?| [\w .]{1,14}? )\d|\d{5}|\d ?[ms]\b")
_SHAPES = re.compile(r"(\d+)|[^\W\d]+(?:[ .'’]{1,2}[^\W\d]+){0,5}")
_LABEL = re.compile(
    r"[^\w\n]{0,4}(\w[\w .'’-]{0,40}?)(?:\s?[:>\])|=»：]|\s[-–—]\s|\t|\s\s|\**$)|[<\[(]\W*(\w+)"
)
_DIGITS = re.compile(r"\d+")
_NUMBERED_NAME = re.compile(r"^\W*\d+\W+[^\W\d]|\d\D{1,3}\d|\d{4}")
_ENDS_IN_DATE = re.compile(r" \d\d?\.? [^\W\d]{3,}\.?$")
_PATTERN_HELP = "say how a turn begins, as in --pattern '{timestamp} - {speaker}: {text}'"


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
    grouped: bool = True
    """False if the records could be of several conversations, and nothing says which."""


def check(reading: Reading, options: ReadOptions) -> None:
    """Raise InputError for the first thing that the reading does not account for."""
    for faults in _lost_words, _lost_speakers, _lost_conversations, _lost_layout:
        for fault in faults(reading, options):
            raise InputError(fault)


def vendors_error(record: Any) -> str | None:
    said = value_at(record, _ERRORS) if type(record) is dict else None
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
            if all(str(each) in names or _is_person(each) for each in values)
        ]
    for path in found:
        key = (path[-1] if whole else ".".join(path))[:80].removeprefix("own:")
        yield (
            f"no speaker was found, but `{key}` seems to say who speaks; give --column "
            f"'speaker={key}', or --column speaker= if it does not."
        )


def _is_annotation(path: Steps) -> bool:
    return bool(_ANNOTATION.match(plain_key(path[-1].removeprefix("own:"))))


def _is_person(value: Any) -> bool:
    return type(value) is str and (bool(_ROLE.fullmatch(value)) or is_name(value))


def _tells_who(path: Steps, values: list[Any], of_words: bool) -> bool:
    """Speakers are few, come again and take turns."""
    distinct = set(values)
    if len(distinct) < 2 or any(type(v) is float or len(str(v)) > 60 for v in distinct):
        return False
    if _WHO.search(plain_key(path[-1])) or all(_ROLE.fullmatch(str(each)) for each in distinct):
        return True
    if _is_annotation(path):
        return False
    if len(distinct) > (len(values) + 1) / 2:
        return len(values) < 4 and all(_is_person(each) and " " in each for each in distinct)
    changes = sum(one != other for one, other in pairwise(values)) / (len(values) - 1)
    if of_words:
        return all(_is_person(v) or (type(v) is int and 0 <= v < 10) for v in distinct)
    if all(map(_is_person, distinct)):
        return changes >= 0.3
    return len(distinct) == 2 and len(values) > 3 and changes >= 0.75


def _lost_conversations(reading: Reading, options: ReadOptions) -> Iterator[str]:
    if reading.grouped or "dialog" in options.columns:
        return
    speakers = [turn.speaker for turn in reading.turns[:SAMPLE]]
    for path, ids in _columns(reading.fields).items():
        key, name = ".".join(path), plain_key("".join(path))
        if len(ids) != len(speakers) or not _GROUP.search(key) or _NOT_GROUP.search(name):
            continue
        voices = Counter(id for id, _ in set(zip(ids, speakers)))
        shared = sum(count > 1 for count in voices.values())
        if len(voices) > 1 and shared >= len(voices) / 2 and not _is_annotation(path):
            yield (
                f"`{key[:80]}` seems to tell conversations apart; give --column "
                f"'dialog={key[:80]}', or --column dialog= if they are one."
            )


def _lost_layout(reading: Reading, options: ReadOptions) -> Iterator[str]:
    if not (lines := reading.lines) and not reading.line_count:
        return
    names = Counter(turn.speaker for turn in reading.turns if turn.speaker)
    share = min(1, SAMPLE / (len(lines) or 1))
    enough = max(3, share * (reading.line_count or len(lines)) / 4)
    for name in () if options.patterns else _stamped_names(names):
        yield f"a stamp or a number is left in the name {name[:40]!r}; {_PATTERN_HELP}."
    for place, line in _stamped(lines, set(names), enough):
        yield f"{place}the stamp of {line[:40]!r} is of a kind not known here; {_PATTERN_HELP}."
    if len(names) < 2 and not options.speakers:
        for place, label in _labelled(lines[:SAMPLE], enough):
            yield (
                f"{place}{label!r} seems to be a speaker, in a layout not known here; give each "
                "name with --speaker, or --pattern '{text}' if every line is a turn as it stands."
            )


def _stamped_names(names: Counter[str]) -> Iterator[str]:
    """Names that differ only in their numbers, all end in one date, or keep a stamp's mark."""
    numbered = [name for name in names if _NUMBERED_NAME.search(name) and names[name] < 3]
    stems = Counter(_DIGITS.sub("", name) for name in numbered if any(map(str.isalpha, name)))
    if len(stems) < stems.total() > len(names) / 2:
        yield numbered[0]
    dates = [found[0] for name in names if (found := _ENDS_IN_DATE.search(name))]
    if len(set(dates)) < len(dates) == len(names):
        yield next(iter(names))
    yield from (n for n in names if n[:2] in ("- ", "| ", "# ") or n[-2:] in (" -", " |", " #"))


def _stamped(
    lines: Sequence[tuple[str, str]], names: set[str], enough: float
) -> Iterator[tuple[str, str]]:
    """Lines with a stamp before a known name, and lines whose stamps are alike and run forward."""
    shapes: dict[str, list[tuple[int, list[int]]]] = {}
    for number, (place, line) in enumerate(lines):
        if stamp := _STAMP.search(line, 0, 60):
            label, colon, _ = line[stamp.end() : 120].partition(": ")
            words = label.split()[-8:]
            if colon and any(" ".join(words[n:]) in names for n in range(len(words))):
                yield place, line
        if number >= SAMPLE:
            continue
        last = line[-24:].rpartition(" ")[2]
        if stamp and sum(map(str.islower, line[: stamp.start()].split())) > 1:
            stamp = None  # It stands in a sentence.
        found = [(line[: stamp.end()], line[:60])] if stamp else []
        found += [(f"\n{last}", last)] if last[-1:] in "#])>" and _STAMP.search(last) else []
        for opening, stamped in found:
            numbers = list(map(int, _DIGITS.findall(stamped)))
            shapes.setdefault(_shape(opening), []).append((number, numbers))
    for alike in shapes.values():
        forward = sum(one <= later for (_, one), (_, later) in pairwise(alike))
        # The lines of an agenda follow one another, inside a message.
        agenda = len(names) > 1 and alike[-1][0] - alike[0][0] < len(alike) < len(lines) - 1
        if len(alike) >= enough and forward >= 0.75 * (len(alike) - 1) and not agenda:
            yield lines[alike[0][0]]


def _shape(text: str) -> str:
    return _SHAPES.sub(lambda found: "0" if found[1] else "a", text)


def _labelled(lines: Sequence[tuple[str, str]], enough: float) -> Iterator[tuple[str, str]]:
    """The first of many lines that begin with one of a few names."""
    found = [
        (number, label.strip(), not line[match.end() :].strip())
        for number, (_, line) in enumerate(lines)
        if (match := _LABEL.match(line[:80])) and (label := match[1] or match[2])
    ]
    counts = Counter(label for _, label, _ in found)
    few = {label for label, count in counts.items() if count > 1 and _is_speakers(label)}
    heads = [head for head in found if head[1] in few]
    # A name on a line of its own has words under it. In a list, one short line follows another.
    listed = any(
        alone and later == number + 1 for (number, _, alone), (later, *_) in pairwise(heads)
    )
    if len(few) > 1 and len(heads) >= max(4, enough) and not listed:
        yield lines[heads[0][0]][0], heads[0][1]


def _is_speakers(label: str) -> bool:
    return _is_person(label) or (label.isalnum() and label.islower() and is_name(label.title()))
