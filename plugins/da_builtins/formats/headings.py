"""What stands around a plain transcript: its title and fields, notes, and a program's credits."""

import re
from collections.abc import Sequence

from da_builtins.formats.notation import SENTENCE_ENDS, has_speech_words, is_field
from da_builtins.formats.notices import is_closing, is_credit, is_notice
from da_builtins.formats.openings import Opening
from da_builtins.formats.patterns import Line
from da_builtins.formats.text_layouts import CHAT_EXPORTS, TextLayout

_MOST_HEADING_LINES = 20
_MOST_NOTE_LINES = 300
_DATE_OR_LINK = re.compile(r": (?:https?://\S+$|(?:\w+,? ){0,3}\d.{0,20}\d\d:\d\d)")


def without_surroundings(lines: list[Line]) -> tuple[list[Line], list[Line], list[Line]]:
    """The notes above a heading `Transcript`, the transcript, and its program's credits."""
    titles = [line.plain.strip("📖 :").lower() for line in lines[:_MOST_NOTE_LINES]]
    top = titles.index("transcript") if "transcript" in titles else 0
    top = top if "summary" in titles[:top] else 0
    last = range(max(top + 1, len(lines) - 3), len(lines))
    stop = next((place for place in last if is_closing(lines[place].plain)), len(lines))
    body = lines[top:stop]
    if credits := [line for line in body if is_credit(line.plain)]:
        body = [line for line in body if not is_credit(line.plain)]
    return lines[:top], body, credits + lines[stop:]


def below_heading(
    lines: Sequence[Line], openings: list[Opening], layout: TextLayout
) -> tuple[int, list[Opening]]:
    """How many lines are a title or fields such as `Date:`, and the openings after them."""
    if layout not in CHAT_EXPORTS and any(each.speaker for each in openings[1:3]):
        date = openings[0]  # That of the meeting, on a line of its own.
        if openings[1].stamp and not (date.speaker or date.text or date.fields.get("start")):
            openings = openings[1:]
    first = openings[0].place if openings else 0
    if first > _MOST_HEADING_LINES:
        return 0, openings
    captions = len(openings) > 2 and all(e.fields.get("start") and not e.speaker for e in openings)
    if captions and all(each.fields.get("end") for each in openings):
        return first, openings  # A recogniser times all that it hears. The rest is its log.
    if not captions and sum(1 for each in openings[:50] if each.speaker) < 2:
        return 0, openings
    titled = [place for place in range(first) if lines[place].plain.lower() == "transcript"]
    for place in range(max(titled, default=0), first) if layout not in CHAT_EXPORTS else ():
        line = lines[place]
        label, colon, _ = line.plain.partition(":")
        listed = place and lines[place - 1].plain.isupper()  # As under Otter's `SUMMARY KEYWORDS`.
        known = listed or (colon and is_field(label.strip("[]"))) or is_notice(line.plain, ())
        marked = line.whole.startswith("# ") or _DATE_OR_LINK.search(line.plain, 0, 300)
        if not (known or marked) and _is_speech(line.plain):
            return place, openings
    return first, openings


def _is_speech(line: str) -> bool:
    label, colon, _ = line.partition(": ")
    in_sentence = bool(colon) and not label.istitle() and not label.isupper()
    sentence = line[:1].islower() or line.endswith(SENTENCE_ENDS)
    return sentence or in_sentence or has_speech_words(line)
