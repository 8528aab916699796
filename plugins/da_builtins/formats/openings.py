"""Which layout a plain text has, and which of its lines open a turn."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile, pairwise
from operator import attrgetter

from da_builtins.formats.notation import (
    PHONE,
    SENTENCE_ENDS,
    has_speech_words,
    is_field,
    is_name,
    names_among,
    tidy_name,
)
from da_builtins.formats.notices import is_notice
from da_builtins.formats.patterns import DIRECTION_MARKS, Fields, Line, Pattern, pattern_of
from da_builtins.formats.text_layouts import LAYOUTS, NAMED_LINES, TextLayout
from da_component.plugin import InputError

_SAMPLE_LINES = 80
_AROUND_NAME = "*[]<>~ \t\u00a0\u202f" + DIRECTION_MARKS
_TIME_OF_DAY = re.compile(r"(?:0?[1-9]|[12]\d):\d\d(?:\s?[AP]M)?", re.IGNORECASE)
_GAP = re.compile(r"\t|\s\s")  # Programs set a time apart, and writers do not.
_STAMP_OF, _MASKED, _PLAIN = attrgetter("stamp"), attrgetter("masked"), attrgetter("plain")


@dataclass(slots=True)
class Opening:
    place: int
    """Of its first line."""
    stop: int
    speaker: str | None
    text: str
    fields: Fields

    @property
    def stamp(self) -> str | None:
        fields = self.fields
        return fields.get("dated") or fields.get("timestamp") or fields.get("start")


def openings_in(
    lines: Sequence[Line], layout: TextLayout, speakers: tuple[str, ...] = ()
) -> list[Opening]:
    patterns = [pattern_of(each, speakers) for each in layout.patterns]
    patterns = list(dropwhile(lambda pattern: not _may_begin(pattern, lines), patterns))
    unstamped = [pattern for pattern in patterns if not pattern.timed[0]]
    openings = []
    stop = 0
    for place, line in enumerate(lines if patterns else ()):
        for pattern in (patterns if line.stamp else unstamped) if place >= stop else ():
            if (fields := pattern.match(lines, place)) is not None:
                if not layout.dated or fields["dated"]:
                    stop = place + len(pattern.timed)
                    label, text = fields.pop("speaker", None) or "", fields.pop("text") or ""
                    if label.count("**") == 1:  # As in `**Anna:** Hello`, after a stamp.
                        text = text.removeprefix("**").lstrip()
                    label = label.strip(_AROUND_NAME)
                    speaker = tidy_name(label.lstrip(layout.name_marks))
                    openings.append(Opening(place, stop, speaker, text, fields))
                break
    return openings


def _may_begin(pattern: Pattern, lines: Sequence[Line]) -> bool:
    """Whether any line fits the pattern's first. Most patterns fit none, which is quick to see."""
    if any(pattern.timed) and not any(map(_STAMP_OF, lines)):
        return False
    texts = map(_MASKED, filter(_STAMP_OF, lines)) if pattern.timed[0] else map(_PLAIN, lines)
    marked = (text for text in texts if pattern.mark in text) if pattern.mark else texts
    return any(map(pattern.expressions[0].match, marked))


def sample_of(lines: Sequence[Line]) -> list[Line]:
    """The lines that show the layout. In a chat's log, notices may outnumber them."""
    return [line for line in lines[:_SAMPLE_LINES] if not is_notice(line.unstamped, ())]


def find_layout(lines: Sequence[Line]) -> TextLayout:
    sample = sample_of(lines)
    labelled = [each for each in openings_in(sample, NAMED_LINES) if each.speaker]
    return next((each for each in LAYOUTS if _fits(each, sample, labelled)), NAMED_LINES)


def _fits(layout: TextLayout, lines: Sequence[Line], labelled: list[Opening]) -> bool:
    """Whether the layout explains the lines better than `Name: words` does."""
    if not (found := [each for each in openings_in(lines, layout) if each.speaker]):
        return False
    named = found if layout.by_program else _with_names(found, lines)
    speakers = Counter(each.speaker for each in named)
    recur = len(speakers) < len(named)
    monologue = len(found) == 1 and not labelled and _is_set_apart(found[0], lines)
    if len(named) < max(
        1 if layout.by_program or monologue else 2, layout.least_share * len(lines)
    ):
        return False
    if not layout.by_program and (
        len(named) < 0.7 * len(found)
        or _are_appointments(named, lines)
        # A list of examples has a label of one word after each.
        or not (recur or any(not each.text.replace("_", "").isalnum() for each in named))
    ):
        return False
    taken = {place for each in named for place in range(each.place, each.stop)}
    rivals = [e for e in labelled if e.place not in taken and not is_field(e.speaker or "")]
    counts = Counter(each.speaker for each in rivals) + speakers
    if rivals and rivals[0].place < named[0].place and not recur:
        return False
    return sum(counts[each.speaker] > 1 for each in rivals) < len(named)


def _with_names(openings: list[Opening], lines: Sequence[Line]) -> list[Opening]:
    """Those whose label is a name with words after it, and not itself something that was said."""
    labels = Counter(each.speaker or "" for each in openings)
    names = names_among(labels.elements(), by_program=False)
    kept: list[Opening] = []
    following = len(lines)
    for each in reversed(openings):
        label = each.speaker or ""
        words_follow = each.text or each.stop < following
        personal = label.lstrip("$#@_")[:1].isalpha() or PHONE.fullmatch(label)
        if label in names and personal and not _is_sentence(each, labels):
            if words_follow:
                kept.append(each)
            if words_follow or labels[label] > 1:
                following = each.place
    return kept[::-1]


def _is_sentence(opening: Opening, labels: Counter[str]) -> bool:
    label = opening.speaker or ""
    return not opening.text and label.endswith(".") and labels[label] < 3


def _are_appointments(openings: list[Opening], lines: Sequence[Line]) -> bool:
    """Whether the times are as in "Room B 10:30": of the day, and never twice after one label."""
    labels = [each.speaker for each in openings if each.speaker]
    return (
        len(openings) < max(5, len(lines) / 4)
        and len(labels) == len(set(labels))
        and all(
            each.place
            and not each.fields.get("open")
            and not _GAP.search(lines[each.place].whole)
            and _TIME_OF_DAY.fullmatch(each.stamp or "")
            for each in openings
        )
    )


def true_openings(
    openings: list[Opening], lines: Sequence[Line], layout: TextLayout
) -> list[Opening]:
    """Leave out those that only look like the opening of a turn."""
    if layout.by_program:
        return openings
    if layout is not NAMED_LINES:
        labelled = [each for each in openings if each.speaker]
        places = {each.place for each in _with_names(labelled, lines)}
        # Once the layout is known, a heading that a program set apart is one whatever the name.
        return [
            each
            for each in openings
            if not each.speaker or each.place in places or _is_set_apart(each, lines)
        ]
    names = _speakers(openings, lines)
    kept, bare = [], []
    for each in openings:
        if each.speaker and each.speaker not in names:
            if not (fields := pattern_of("{time} {text}").match(lines, each.place)):
                continue
            each = Opening(each.place, each.stop, None, fields.pop("text") or "", fields)
        kept.append(each)
        if not each.speaker and not each.fields.get("open"):
            bare.append(each)
    # A time at the start of a line may also be one of an agenda inside a message.
    said = [each for each in bare if each.text]
    unstamped = sum(1 for each in kept if not each.stamp)
    stamped = len(kept) - unstamped
    if stamped == len(bare) and _are_appointments(bare, lines):
        said = bare
    elif stamped > 1 and len(said) >= unstamped and not _are_bracketed(kept):
        said = []
    in_speech = {each.place for each in said}
    return [each for each in kept if each.place not in in_speech]


def _are_bracketed(openings: list[Opening]) -> bool:
    """Whether the speakers' stamps are all in brackets, so that a bare time is none."""
    named = [each for each in openings if each.speaker]
    return bool(named) and all(each.fields.get("open") for each in named)


def _is_set_apart(opening: Opening, lines: Sequence[Line]) -> bool:
    whole = lines[opening.place].whole
    return bool(opening.stamp and (_GAP.search(whole) or whole[0] == "["))


def _speakers(openings: list[Opening], lines: Sequence[Line]) -> set[str]:
    """Settle by the whole file which labels before a colon are speakers' names."""
    labelled = [each for each in openings if each.speaker]
    if _are_fields_above_captions(labelled, openings):
        return set()
    counts = Counter(each.speaker or "" for each in labelled)
    timed = sum(1 for each in labelled if each.stamp) > len(labelled) / 2
    names = names_among([*counts.elements(), *[""] * (len(lines) - len(labelled))], timed)
    named = [each for each in labelled if each.speaker in names]
    # Far down a list of utterances, `Order ID: 12` does not begin a speaker's turn.
    if (
        len(named) < len(lines) / 4
        and sum(counts[name] > 1 for name in names) < 2
        and not any(each.place < 3 or each.stamp or not each.text for each in named)
    ):
        return set()
    headings = [each.speaker for each in named if not each.text]
    if len(headings) > len(named) / 2:  # Under headings, a line such as `Note: ...` is only text.
        names.intersection_update(headings)
    names -= _fields(named, counts, lines)
    speakers, following = set(), len(lines)
    for each in reversed([each for each in named if each.speaker in names]):
        words_follow = each.text or each.stop < following
        if words_follow:
            speakers.add(each.speaker or "")
        if words_follow or counts[each.speaker or ""] > 1:
            following = each.place
    return speakers


def _are_fields_above_captions(labelled: list[Opening], openings: list[Opening]) -> bool:
    """As `Exported: 4 May` is, above timed lines that name nobody."""
    return (
        len(openings) > len(labelled) + 2
        and labelled == openings[: len(labelled)]
        and not any(
            each.stamp
            or not each.text
            or each.text.endswith(SENTENCE_ENDS)
            or has_speech_words(each.text)
            for each in labelled
        )
    )


def _fields(named: list[Opening], counts: Counter[str], lines: Sequence[Line]) -> set[str]:
    """The labels of details that somebody gives, such as `Name:` and `Address:`."""
    sentences = Counter(each.speaker for each in named if each.text.endswith(SENTENCE_ENDS))
    known = set(filter(is_field, counts))
    fields = {
        label for label in known if counts[label] == 1 or not _talks(label, counts, sentences)
    }
    if len(known) == len(counts):
        return set()
    odd = [
        each
        for each in named
        if not each.stamp and counts[each.speaker or ""] == 1 and not sentences[each.speaker]
    ]
    regular = [label for label in counts.keys() - known if counts[label] > 1]
    punctuated = sum(sentences[label] for label in regular) > sum(counts[e] for e in regular) / 2
    neighbours = [(a, b) for a, b in pairwise(odd) if a.stop == b.place and punctuated]
    for one, other in [*neighbours, *reversed(neighbours)]:
        if one.speaker in fields or other.speaker in fields:
            fields |= {one.speaker or "", other.speaker or ""}
    announced = [each for each in odd if lines[each.place - 1].whole.endswith(":") and each.text]
    for one in [*(one for one, _ in neighbours), *announced]:
        above = lines[one.place - 1].whole
        if one.place <= named[0].place or above.endswith("?"):  # Several may answer a question.
            break
        if one.speaker not in fields and is_name(one.speaker or ""):
            raise InputError(
                f"line {lines[one.place].number}: {one.speaker!r} may be a speaker or a detail "
                "in the turn above; give each speaker's name with --speaker."
            )
    return fields


def _talks(label: str, counts: Counter[str], sentences: Counter[str | None]) -> bool:
    return sentences[label] > counts[label] / 2 or counts[label] >= counts.total() / 4
