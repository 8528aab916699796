"""Plain transcripts: `Name: words`, with or without times, or a heading above each turn."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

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
_STAMP_AFTER_NAME = re.compile(rf"(?P<name>[^:]{{1,80}}?)[\s,|-]{{1,8}}{_STAMP}(?:\s?:\s*|$)")
_HAS_CLOCK = re.compile(r"\d:\d\d")
_TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".log", ".transcript")


@dataclass(slots=True)
class _Line:
    whole: str
    label: str
    words: str
    stamp: re.Match[str] | None = None


class Transcript:
    loose = True

    def recognises(self, source: Source) -> bool:
        if "\0" in source.head or source.head.startswith(("%PDF", "{\\rtf", "<?xml")):
            return False
        if source.suffix in _TEXT_SUFFIXES:
            return True
        lines = [_parse(line.strip()) for line in source.head.split("\n")[:40] if line.strip()]
        labels = [line.label for line in lines]
        return sum(map(names_among(labels).__contains__, labels)) > len(lines) / 2

    def read(self, source: Source) -> Iterator[Dialog]:
        stripped = (line.strip(" \t\u00a0\u200e\ufeff") for line in source.text.split("\n"))
        entries = _entries([_parse(line) for line in stripped if line])
        if turns := list(_turns(entries)):
            yield Dialog(turns=turns)


def _parse(line: str) -> _Line:
    colon = line.find(":")
    if colon < 1 or not _HAS_CLOCK.match(line, colon - 1):
        return _Line(line, *split_label(line))
    if stamp := _STAMP_FIRST.match(line):
        return _Line(line, *split_label(line[stamp.end() :]), stamp)
    if stamp := _STAMP_AFTER_NAME.match(line):
        return _Line(line, stamp["name"].strip("*[] \t"), line[stamp.end() :], stamp)
    return _Line(line, *split_label(line))


_Entry = tuple[str | None, re.Match[str] | None, list[str]]


def _entries(lines: list[_Line]) -> list[_Entry]:
    """Who speaks from when, with the lines that they say."""
    names = names_among(line.label for line in lines)
    # One line that begins with a time of day does not make the times a part of the layout.
    stamped = sum(line.stamp is not None for line in lines) > max(1, len(lines) / 10)
    entries: list[_Entry] = []
    speaker = None
    for line in lines:
        stamp = line.stamp
        if line.label in names:
            if not stamp and entries and entries[-1][1] and not entries[-1][2]:
                stamp = entries[-1][1]  # The time stood on a line of its own.
            speaker = line.label
            entries.append((speaker, stamp, [line.words] if line.words else []))
        elif stamp and stamp.re is _STAMP_FIRST and (stamped or stamp["open"]):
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
