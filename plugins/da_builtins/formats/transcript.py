"""Plain transcripts: `Name: words`, with or without times, or a heading above each turn."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from da_builtins.formats.meetings import is_field, is_notice, with_plain_cues
from da_builtins.formats.notation import CLOCK, names_among, seconds, split_label
from da_builtins.formats.turns import Run, join_runs, timed_words
from da_component.plugin import Dialog, Source, Turn, Word

_SPAN = rf"(?P<start>{CLOCK})(?: ?(?:-->|-|–) ?(?P<end>{CLOCK}))?"
_DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"
_HALF_DAY = r"\s?[AaPp]\.?[Mm]\b\.?"
_MOMENT = (
    rf"(?P<moment>{_DATE}(?:,? |T){CLOCK}(?:{_HALF_DAY}|Z|[+-]\d\d:?\d\d)?|{CLOCK}{_HALF_DAY})"
)
_STAMP = rf"(?P<open>[\[(] ?)?(?:{_MOMENT}|{_SPAN})(?(open) ?[\])])"
_STAMP_FIRST = re.compile(rf"{_STAMP}(?:\s*[-–|:]\s|\s|$|(?<=[\])]))\s*")
_STAMP_AFTER_NAME = re.compile(rf"(?P<name>[^:]{{1,80}}?)[\s,|-]{{1,8}}{_STAMP}(?:\s?:\s*|\t\s*|$)")
_HAS_CLOCK = re.compile(r"\d:\d\d")
_TIME_OF_DAY = re.compile(rf"(?:0?[1-9]|[12]\d):\d\d(?:{_HALF_DAY})?")
_GAP = re.compile(r"\t|\s\s")  # Programs set a time apart, and writers do not.
_ONE_WORD = re.compile(r"[\w-]+")
_TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".transcript")
_MOST_HEADING_LINES = 20


@dataclass(slots=True)
class _Line:
    whole: str
    label: str
    words: str
    stamp: re.Match[str] | None = None


class Transcript:
    loose = True
    any_text = True

    def recognises(self, source: Source) -> bool:
        if "\0" in source.head or source.head.startswith(("%PDF", "{\\rtf", "<?xml")):
            return False
        if source.is_json:
            return False
        if source.suffix in _TEXT_SUFFIXES:
            return True
        lines = [_parse(line.strip()) for line in source.head.split("\n")[:40] if line.strip()]
        labels = [line.label for line in lines]
        return sum(map(names_among(labels).__contains__, labels)) > len(lines) / 2

    def read(self, source: Source) -> Iterator[Dialog]:
        return read_transcript(source.text)


def read_transcript(text: str) -> Iterator[Dialog]:
    stripped = (line.strip(" \t\u00a0\u200e\ufeff") for line in with_plain_cues(text).split("\n"))
    lines = [_parse(line) for line in stripped if line]
    _find_names_before_tabs(lines)
    timed = _is_timed(lines)
    names = _names(lines, timed)
    lines = [line for line in lines if not is_notice(line.whole, names)]
    top = _heading_length(lines, names)
    if turns := list(_turns(_entries(lines[top:], names, timed))):
        heading = " | ".join(line.whole for line in lines[:top])
        yield Dialog(turns=turns, extra={"heading": heading} if heading else None)


def _parse(line: str) -> _Line:
    colon = line.find(":")
    if colon > 0 and _HAS_CLOCK.match(line, colon - 1):
        if stamp := _STAMP_FIRST.match(line):
            rest = line[stamp.end() :]
            name, tab, words = rest.partition("\t")
            label, words = (name, words.strip()) if tab and ":" not in name else split_label(rest)
            return _Line(line, label, words, stamp)
        if stamp := _STAMP_AFTER_NAME.match(line):
            return _Line(line, stamp["name"].strip("*[] \t"), line[stamp.end() :], stamp)
    label, words = split_label(line)
    if label and words[:1] in ("[", "(") and (stamp := _STAMP_FIRST.match(words)):
        return _Line(line, label, words[stamp.end() :], stamp)
    return _Line(line, label, words)


def _find_names_before_tabs(lines: list[_Line]) -> None:
    """A tab may stand for the colon. It may also follow a line's number, or precede its label."""
    split = ((line, line.whole.partition("\t")) for line in lines if not line.stamp)
    tabbed = [(line, label, rest) for line, (label, tab, rest) in split if tab and ":" not in label]
    colons = sum(1 for line in lines if line.label and "\t" not in line.whole)
    if len(tabbed) <= colons or len(tabbed) < len(lines) / 4:
        return
    labels = [label.strip() for _, label, _ in tabbed]
    names = {name for name in names_among(labels, False) if any(map(str.isalpha, name))}
    if sum(map(names.__contains__, labels)) < 0.9 * len(labels):
        return
    recur = len(names) <= len(labels) / 2
    if recur or not all(_ONE_WORD.fullmatch(rest) for _, _, rest in tabbed):
        for label, (line, _, words) in zip(labels, tabbed):
            line.label, line.words = label, words.strip()


def _is_timed(lines: list[_Line]) -> bool:
    """Whether times are a part of the layout. Those of an agenda inside a message are not."""
    stamps = sum(line.stamp is not None for line in lines)
    if stamps < max(5, len(lines) / 4) and _are_appointments(lines):
        return False
    said = [line for line in lines if line.words]
    bare = sum(1 for line in said if line.stamp and not line.label and not line.stamp["open"])
    if bare < sum(1 for line in said if line.label and not line.stamp):
        stamps -= bare
    return stamps > max(1, len(lines) / 50)


def _are_appointments(lines: list[_Line]) -> bool:
    """Whether the times are as in "Room B 10:30": of the day, and never twice after one label."""
    labels = [line.label for line in lines if line.stamp and line.label]
    return len(labels) == len(set(labels)) and all(
        place
        and not stamp["open"]
        and not _GAP.search(line.whole)
        and _TIME_OF_DAY.fullmatch(stamp["moment"] or stamp["start"])
        for place, line in enumerate(lines)
        if (stamp := line.stamp)
    )


def _names(lines: list[_Line], timed: bool) -> set[str]:
    """Settle by the layout of the whole file which labels are speakers' names."""
    for line in lines[1:] if not timed else ():
        if line.stamp and not line.words:  # A wrapped line that ends as in "Friday 10:30".
            line.label = ""
    if timed and not any(line.label for line in lines if line.stamp):
        _find_names_after_times(lines)
    counts = Counter(line.label for line in lines)
    names = names_among(counts.elements(), by_program=timed)
    named = [line for line in lines if line.label in names]
    # Far down a list of utterances, `Order ID: 12` does not begin a speaker's turn.
    if (
        len(named) < len(lines) / 4
        and sum(counts[name] > 1 for name in names) < 2
        and not any(line.label in names for line in lines[:3])
        and not any(line.stamp or not line.words for line in named)
    ):
        return set()
    headings = [line.label for line in named if not line.words]
    # Under headings, a line that begins as in "Note: ..." is only text.
    return _who_speaks(lines, set(headings) if len(headings) > len(named) / 2 else names, counts)


def _who_speaks(lines: list[_Line], names: set[str], counts: Counter[str]) -> set[str]:
    """A heading that never has words under it was itself said, as "Monday 10:30" may be."""
    speakers = set()
    words_follow = False
    for line in reversed(lines):
        if line.label not in names:
            words_follow = True
        elif line.words or words_follow:
            speakers.add(line.label)
            words_follow = False
        else:
            words_follow = counts[line.label] == 1
    return speakers


def _find_names_after_times(lines: list[_Line]) -> None:
    """`0:05 Anna` is a heading if all such lines are names, with their words on the next line."""
    places = [place for place, line in enumerate(lines) if line.stamp]
    rests = [lines[place].words for place in places]
    apart = all(later - place > 1 for place, later in zip(places, [*places[1:], len(lines)]))
    if apart and names_among(rests) >= set(rests) and not any(rest[-1] == "." for rest in rests):
        for place, rest in zip(places, rests):
            lines[place].label, lines[place].words = rest, ""


def _heading_length(lines: list[_Line], names: set[str]) -> int:
    """How many lines above the first speaker are a title, or fields such as `Date:`."""
    for place, line in enumerate(lines[:_MOST_HEADING_LINES]):
        if is_field(line.label):
            continue
        if line.stamp or line.label in names:
            later = [each.label for each in lines[place:] if each.label in names]
            # A label that comes again is a speaker's after all.
            is_heading = len(later) > 1 and {each.label for each in lines[:place]}.isdisjoint(later)
            return place if is_heading else 0
        if line.label or line.whole[0].islower() or line.whole[-1] in ".?!…。？！":
            break
    return 0


_Entry = tuple[str | None, re.Match[str] | None, list[str]]


def _entries(lines: list[_Line], names: set[str], timed: bool) -> list[_Entry]:
    """Who speaks from when, with the lines that they say."""
    entries: list[_Entry] = []
    speaker = None
    for line in lines:
        stamp = line.stamp
        if line.label in names:
            if not stamp and entries and entries[-1][1] and not entries[-1][2]:
                stamp = entries[-1][1]  # The time stood on a line of its own.
            speaker = line.label
            entries.append((speaker, stamp, [line.words] if line.words else []))
        elif (
            stamp
            and stamp.re is _STAMP_FIRST
            and stamp.string is line.whole
            and (timed or stamp["open"])
        ):
            words = line.whole[stamp.end() :]
            entries.append((speaker, stamp, [words] if words else []))
        elif entries and (speaker or entries[-1][1]):
            entries[-1][2].append(line.whole)
        else:
            entries.append((None, None, [line.whole]))
    return [entry for entry in entries if entry[2]]


def _turns(entries: list[_Entry]) -> Iterator[Turn]:
    """A line with a time in the recording is a caption. Any other is a message, and a turn."""
    for (speaker, captions), group in groupby(entries, _kind):
        if captions:
            runs = [
                Run(_caption(" ".join(lines), stamp), speaker) for _, stamp, lines in group if stamp
            ]
            if runs := [run for run in runs if run.words]:
                yield join_runs(runs)
        else:
            for _, stamp, lines in group:
                extra = {"timestamp": stamp["moment"]} if stamp else None
                yield Turn(" ".join(lines), speaker, extra=extra)


def _kind(entry: _Entry) -> tuple[str | None, bool]:
    speaker, stamp, _ = entry
    return speaker, bool(stamp and stamp["start"])


def _caption(text: str, stamp: re.Match[str]) -> list[Word]:
    return timed_words(
        text, seconds(stamp["start"]), seconds(stamp["end"]) if stamp["end"] else None
    )
