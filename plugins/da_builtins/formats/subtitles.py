"""SRT and WebVTT, with speakers in voice tags (Teams) or as `Name:` (Zoom, WhisperX)."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from unicodedata import normalize

from msgspec import Struct

from da_builtins.formats.accounting import SAMPLE, Reading, check
from da_builtins.formats.conversations import spelt_alike
from da_builtins.formats.notation import (
    names_among,
    names_with_colons,
    split_label,
    tidy_name,
    with_padded_times,
)
from da_builtins.formats.openings import openings_in
from da_builtins.formats.patterns import lines_of
from da_builtins.formats.text_layouts import TextLayout, users_layout
from da_builtins.formats.turns import (
    UNNAMED,
    VOICE_CHANGE,
    Run,
    interleave,
    join_runs,
    timed_words,
    unnamed,
)
from da_builtins.formats.voice_marks import NOBODY, NUMBERED_VOICE, with_voice_tags
from da_component.plugin import Dialog, InputError, ReadOptions, Source, Turn

_TIME = r"(?:(\d{1,5}):)?(\d\d?):(\d\d?(?:[.,]\d{1,9})?)"
_TIMING = re.compile(rf"\n[ \t]*{_TIME}[ \t]*-->[ \t]*{_TIME}[^\n]*")
_BROKEN_TIMING = re.compile(r"^[ \t]*(?:\d+:\S*[ \t]*-+>|\S*[ \t]*-->[ \t]*\d+:)", re.MULTILINE)
_SRT_START = re.compile(r"\d+\s{1,9}\d+:\d+:\d+[,.]\d+\s*-->")
_TITLED_SRT = re.compile(r"[^{\[].{0,120}\n\s{0,9}1\r?\n\d+:\d+:\d+,\d+ -->")
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_NOT_CUE = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_STYLE = re.compile(
    r"<rt(?:\.[^\s<>]*)?>[^<>]*</rt>|<lang\.[^<>]*>"
    r"|</?(?:[biuvcsp]|ruby|rt|lang|font|span|em|strong|su[bp])(?:\.[^\s<>]*)?"
    r"(?:(?<=lang|font|span) [^<>]*)?>"
    r"|<\d+:[\d:.]+>|\{\\[^{}]*\}",
    re.IGNORECASE,
)
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_ESCAPE = re.compile(r"&#?\w{1,32};")
_HIGHLIGHT = re.compile("<u>|<font ")
_NEW_VOICE = re.compile(r"[-–—] |>> |-(?=[^\W\d])")
_SBV_TIMING = re.compile(r"^(\d+:\d\d:\d\d\.\d+),(\d+:\d\d:\d\d\.\d+)[ \t\r]*$", re.MULTILINE)
_NAMED_CUE = re.compile(r"^[\w/-]{1,80}\n[\d:.]{9,12} --> [\d:.]{9,12}\s", re.MULTILINE)
_TAGGED_CUE = re.compile(r"-->[^\n]{1,200}\n<v[ .]")

_Cue = tuple[float | None, float | None, str]


class _Part(Struct, gc=False):
    """One voice's part of a cue."""

    start: float | None
    end: float | None
    label: str
    words: str
    whole: str
    """The text with its label, which may be no name."""
    tagged: bool
    """Whether the label is a voice tag's."""


class WebVtt:
    def recognises(self, source: Source) -> bool:
        if source.head.startswith("WEBVTT") or source.suffix == ".vtt":
            return True
        # Copied from Teams, the cues come without the header, and perhaps with their names.
        head = source.head[:2000].replace("\r\n", "\n").replace("\r", "\n")
        cued = _TAGGED_CUE.search(head) or len(_NAMED_CUE.findall(head)) > 1
        return bool(cued) and not source.is_json and not _SRT_START.match(head)

    def read(self, source: Source) -> Iterator[Dialog]:
        cues = _cues(normalize("NFC", self.text(source)))
        if "><c>" in source.text:
            cues = _without_repeated_lines(cues)
        elif _HIGHLIGHT.search(source.text) and _highlight_moves(cues):
            cues = _without_highlights(cues)
        parts = _parts(cues, source.options)
        if source.options.speakers and not any(part.tagged for part in parts):
            raise InputError("no caption begins as --speaker says; mend the option.")
        runs = list(_runs(parts))
        turns = self.turns(runs, parts)
        # Only where names are lacking can a caption's words be a layout that was not parsed.
        if not source.options.patterns:
            bare = [run for run in runs[:SAMPLE] if run.speaker is None]
            lines = [("", " ".join(word.text for word in run.words)) for run in bare]
            if len(bare) == len(runs[:SAMPLE]):  # A name may stand on a line of its own.
                lines = [("", part.whole) for part in parts[:SAMPLE]]
            count = max(len(lines), len(runs[:SAMPLE]))
            check(Reading(turns=turns, lines=lines, line_count=count), source.options)
        if turns:
            yield Dialog(turns=turns)

    def text(self, source: Source) -> str:
        return with_voice_tags(with_padded_times(source.text))

    def turns(self, runs: list[Run], parts: list[_Part]) -> list[Turn]:
        return unnamed(interleave(runs))


class Srt(WebVtt):
    def recognises(self, source: Source) -> bool:
        return source.suffix == ".srt" or bool(
            _SRT_START.match(source.head) or _TITLED_SRT.match(source.head)
        )


class Sbv(WebVtt):
    def recognises(self, source: Source) -> bool:
        return source.suffix == ".sbv" or bool(_SBV_TIMING.match(source.head))

    def text(self, source: Source) -> str:
        return _SBV_TIMING.sub(r"\1 --> \2", source.text).replace("[br]", "\n")

    def turns(self, runs: list[Run], parts: list[_Part]) -> list[Turn]:
        """With a name on every caption it is Meet's chat, and a message stays a turn."""
        if all(run.speaker for run in runs) and all(p.label for p in parts if p.start is not None):
            return unnamed([join_runs([run]) for run in runs if run.words])
        return super().turns(runs, parts)


def _cues(text: str) -> list[_Cue]:
    """Everything up to the next timing is a cue's text, so a stray blank line loses no words."""
    fields = _TIMING.split("\n" + text)
    bodies = fields[7::7]
    if (text.count("->") != len(bodies) or not bodies) and (line := _broken_timing(text)):
        raise InputError(f"line {line}: write the times as 00:00:01.000 --> 00:00:02.500.")
    starts, ends = _times(fields, 1), _times(fields, 4)
    last = len(bodies) - 1
    cues: list[_Cue] = []
    for number, body in enumerate(bodies):
        said, blank, name = body.rpartition("\n\n")
        if not blank or "\n\n" in said or "\n" in name or number == last:
            said = _said(body, number < last)
        cues.append((starts[number], ends[number], said.strip()))
    return cues


def _times(fields: list[str], first: int) -> list[float]:
    """In seconds, to the millisecond."""
    milliseconds = [
        (int(hours or 0) * 60 + int(minutes)) * 60_000 + float(rest.replace(",", ".")) * 1000
        for hours, minutes, rest in zip(*(fields[first + place :: 7] for place in range(3)))
    ]
    return [(time + 0.5) // 1 / 1000 for time in milliseconds]


def _said(body: str, cue_follows: bool) -> str:
    """Leave out comments, and the next cue's name or number."""
    first, *blocks = _BLANK_LINE.split(body)
    if cue_follows and blocks:
        blocks[-1] = blocks[-1].rpartition("\n")[0]
    elif cue_follows and first.rpartition("\n")[2].strip().isdigit():
        first = first.rpartition("\n")[0]
    return "\n".join([first, *(block for block in blocks if not _NOT_CUE.match(block.lstrip()))])


def _broken_timing(text: str) -> int | None:
    for number, line in enumerate(text.split("\n"), 1):
        if "->" in line and _BROKEN_TIMING.match(line[:80]) and not _TIMING.match("\n" + line):
            return number
    return None


def _without_repeated_lines(cues: list[_Cue]) -> list[_Cue]:
    """Rolling captions, such as YouTube's, show each line again above the next."""
    kept: list[_Cue] = []
    shown = None
    for start, end, text in cues:
        fresh = []
        for line in filter(str.strip, text.split("\n")):
            plain = _STYLE.sub("", line).strip()
            if plain != shown or "<c>" in line:
                fresh.append(line)
            shown = plain
        kept.append((start, end, "\n".join(fresh)))
    return kept


def _highlight_moves(cues: list[_Cue]) -> bool:
    """A colour that stays in its place only tells the speakers apart."""
    marked = [
        (_STYLE.sub("", text), mark.start())
        for _, _, text in cues
        if (mark := _HIGHLIGHT.search(text))
    ]
    return any(one[0] == other[0] and one[1] < other[1] for one, other in pairwise(marked))


def _without_highlights(cues: list[_Cue]) -> list[_Cue]:
    """Whisper's `--highlight_words` shows a caption again for each word, with that word marked."""
    kept: list[_Cue] = []
    shown, marked = None, -1
    for start, end, text in cues:
        plain, mark = _STYLE.sub("", text), _HIGHLIGHT.search(text)
        if plain == shown and (mark.start() > marked if mark else marked >= 0):
            kept[-1] = (kept[-1][0], end, kept[-1][2])
        else:
            kept.append((start, end, text))
            shown, marked = plain, -1
        marked = mark.start() if mark else marked
    return kept


def _parts(cues: list[_Cue], options: ReadOptions) -> list[_Part]:
    layout, speakers = users_layout(options), tuple(options.speakers)
    parts: list[_Part] = []
    closed = False
    for start, end, text in cues:
        if closed and "<v" not in text:  # A voice that was closed does not go on.
            text = f"<v {NOBODY}>{text}</v>"
        closed = text.endswith("</v>")
        if "<v" in text and len(voices := _VOICE.split(text)) > 1:
            found = []
            for name, span in zip(["", *voices[1::2]], voices[::2]):
                inside, _, after = span.partition("</v>")
                pairs = [
                    (name if name == NOBODY else _plain(name), _plain(inside)),
                    (NOBODY, _plain(after)),
                ]
                if not any(map(str.isalnum, pairs[1][1])):  # The sentence's own last mark.
                    pairs = [(pairs[0][0], _plain(span))]
                found += [
                    (name, words.removeprefix(f"{name}: "), words, True)
                    for name, words in pairs
                    if words
                ]
        else:
            found = [_labelled(line, layout, speakers) for line in _plain(text).split("\n") if line]
        # Only the first part's start is known, and the last part's end.
        for number, part in enumerate(found, 1):
            parts.append(
                _Part(start if number == 1 else None, end if number == len(found) else None, *part)
            )
    return parts


def _labelled(
    line: str, layout: TextLayout | None, speakers: tuple[str, ...]
) -> tuple[str, str, str, bool]:
    if layout:
        for found in openings_in(lines_of(line), layout, speakers):
            return found.speaker or "", found.text, line, bool(found.speaker)
        return "", line, line, False
    if line[0] in "([S" and (voice := NUMBERED_VOICE.match(line)):
        return NOBODY if "?" in voice[1] else voice[1], line[voice.end() :], line, True
    label, words = split_label(line)
    return label.removeprefix("- "), words, line, False


def _plain(text: str) -> str:
    if "<" in text or "{" in text:
        text = _STYLE.sub("", _BREAK.sub("\n", text))
    return (
        _ESCAPE.sub(lambda found: html.unescape(found[0]), text) if "&" in text else text
    ).strip()


def _names(parts: list[_Part]) -> set[str]:
    if any(part.tagged for part in parts):
        return set()  # With voice tags, a colon is only a colon.
    names = names_among(part.label for part in parts if part.label or part.start is not None)
    opening = [part.label in names for part in parts if part.start is not None]
    lone = sum(part.label in names for part in parts) == 1 and parts[0].label not in names
    if lone or (not any(opening[:3]) and sum(opening) < len(opening) / 10):
        return set()
    return names


def _runs(parts: list[_Part]) -> Iterator[Run]:
    for part, label in zip(
        parts, spelt_alike([tidy_name(p.label) if "\xa0" in p.label else p.label for p in parts])
    ):
        part.label = label
    names = _names(parts)
    seconds = names_with_colons([p.label for p in parts], [p.words for p in parts]) if names else {}
    for part in parts if seconds else ():
        if part.label in names and (second := seconds.get(part.label)):
            part.label, part.words = f"{part.label}: {second}", part.words[len(second) + 2 :]
            names.add(part.label)
    opening = [part.label in names or part.tagged for part in parts if part.start is not None]
    # Where nearly every cue has a name, one without is by someone unknown. Else it goes on.
    always_named = sum(opening) >= 0.9 * len(opening)
    speaker: str | None = None
    run, began = None, None
    words: str | None
    for number, part in enumerate(parts):
        if changes := part.whole.endswith(VOICE_CHANGE):
            part.words, part.whole = (
                e.removesuffix(VOICE_CHANGE) for e in (part.words, part.whole)
            )
        if part.label and (part.tagged or part.label in names):
            speaker, words = part.label, part.words
        elif dash := _NEW_VOICE.match(part.whole):
            speaker, words = f"{UNNAMED}{number}", part.whole[dash.end() :]
        elif part.start is None and run:
            words = None
            run.words += timed_words(part.whole, None if run.words else began, part.end)
        else:
            speaker, words = None if always_named else speaker, part.whole
        if words is not None:
            run, began = Run(timed_words(words, part.start, part.end), speaker), part.start
            yield run
        if changes:
            speaker = f"{UNNAMED}{number}+"
