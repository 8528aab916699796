"""Plain transcripts and chats, in a layout that is known here or that the user describes."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress, groupby
from typing import Any
from unicodedata import normalize

from da_builtins.formats.accounting import Reading, check
from da_builtins.formats.conversations import by_conversation, spelt_alike
from da_builtins.formats.headings import below_heading, without_surroundings
from da_builtins.formats.notation import (
    is_foreign,
    names_with_colons,
    with_any_spaces,
    with_padded_times,
)
from da_builtins.formats.notices import is_announcement, is_notice, programs_own
from da_builtins.formats.openings import (
    Opening,
    find_layout,
    openings_in,
    sample_of,
    true_openings,
)
from da_builtins.formats.patterns import Line, lines_of
from da_builtins.formats.records import own_key
from da_builtins.formats.text_layouts import (
    CHAT_EXPORTS,
    ZOOM_CHAT,
    TextLayout,
    users_layout,
)
from da_builtins.formats.times import are_times_of_day, written_seconds
from da_builtins.formats.turns import VOICE_CHANGE, Run, join_runs, timed_words
from da_component.plugin import Dialog, InputError, ReadOptions, Source, Turn

_TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".transcript", ".lrc")
_TITLE = re.compile("#{1,4} ")
_VERB = re.compile(r" (?:said|says|wrote|to Everyone)$")
_MARKDOWN_ESCAPE = re.compile(r"\\(?=[-!#().+_*\[\]=<>&~])")
_OUR_FIELDS = ("open", "initials", "dated", "timestamp", "start", "end", "dialog")


class Transcript:
    loose = True
    any_text = True

    def recognises(self, source: Source) -> bool:
        if "\0" in source.head or source.is_json:
            return False
        if is_foreign(source.head) and not source.options.patterns:
            return False
        if source.suffix in _TEXT_SUFFIXES or users_layout(source.options):
            return True
        lines = sample_of(lines_of(source.head))[:40]
        layout = find_layout(lines)
        found = true_openings(openings_in(lines, layout), lines, layout)
        return sum(2 - bool(each.text) for each in found if each.speaker) > len(lines) / 2

    def read(self, source: Source) -> Iterator[Dialog]:
        text = _MARKDOWN_ESCAPE.sub("", source.text) if source.suffix == ".md" else source.text
        return iter(read_transcript(text, source.options))


class ZoomChat:
    def recognises(self, source: Source) -> bool:
        lines = lines_of(source.head[:400])[:1] if source.head[:1].isdigit() else []
        return bool(openings_in(lines, ZOOM_CHAT)) and not source.options.patterns

    def read(self, source: Source) -> Iterator[Dialog]:
        return iter(read_transcript(source.text, source.options, ZOOM_CHAT))


def read_transcript(
    text: str, options: ReadOptions, layout: TextLayout | None = None
) -> list[Dialog]:
    text = normalize("NFC", text)  # A separate accent is no letter to a pattern.
    if options.speakers and "\n" not in text.strip():  # A whole conversation on one line.
        text = re.sub(rf" (?=(?:{'|'.join(map(re.escape, options.speakers))}): )", "\n", text)
    notes, lines, credits = without_surroundings(lines_of(with_padded_times(text)))
    unspoken: list[Any] = [{"text": line.whole} for line in credits]
    if not layout:
        layout = find_layout(lines) if not options.patterns else None
        layout = layout if layout in CHAT_EXPORTS else users_layout(options) or layout
    assert layout
    speakers = () if layout in CHAT_EXPORTS else tuple(options.speakers)
    openings = true_openings(openings_in(lines, layout, speakers), lines, layout)
    if not openings and lines and users_layout(options):
        raise InputError("no line begins as --pattern or --speaker says; mend the option.")
    top, openings = below_heading(lines, openings, layout)
    if not users_layout(options):
        _join_names_with_colons(openings)
    names = _without_verb([each.speaker for each in openings])
    for opening, name in zip(openings, spelt_alike(names)):
        opening.speaker = name
    entries, left = _entries(lines, top, openings, layout, unspoken)
    aside = programs_own([each.speaker for each in entries], [each.text for each in entries])
    unspoken += [{"speaker": each.speaker, "text": each.text} for each in compress(entries, aside)]
    entries = [each for each, own in zip(entries, aside) if not own]
    if options.patterns:  # The user has said what the opening lines hold.
        opened = {f"line {lines[each.place].number}: " for each in openings}
        left = [(place, line) for place, line in left if place not in opened]
    groups = by_conversation([each.fields.get("dialog") for each in entries], entries)
    found = {id: list(_turns(own, layout)) for id, own in groups.items()}
    turns = [turn for own in found.values() for turn in own]
    check(Reading(turns=turns, lines=left, line_count=len(lines)), options)
    about = {
        "heading": " | ".join(line.whole for line in [*notes, *lines[:top]]),
        "unspoken_messages": unspoken,
    }
    extra = {key: value for key, value in about.items() if value}
    return [
        Dialog(id=id, turns=own, extra=extra if extra and not number else None)
        for number, (id, own) in enumerate(found.items())
        if own
    ]


def _join_names_with_colons(openings: list[Opening]) -> None:
    seconds = names_with_colons([e.speaker for e in openings], [e.text for e in openings])
    for each in openings if seconds else ():
        if second := seconds.get(each.speaker or ""):
            each.speaker, each.text = f"{each.speaker}: {second}", each.text[len(second) + 2 :]


def _without_verb(labels: list[str | None]) -> list[str | None]:
    """Some programs write `Anna said:` above every message."""
    if all(_VERB.search(label) for label in set(labels) if label):
        return [label and _VERB.sub("", label) for label in labels]
    return labels


def _entries(
    lines: Sequence[Line],
    top: int,
    openings: list[Opening],
    layout: TextLayout,
    unspoken: list[Any],
) -> tuple[list[Opening], list[tuple[str, str]]]:
    """Each opening with all its words, and every line of those words with its place."""
    names = {each.speaker for each in openings if each.speaker}
    notice = with_any_spaces(layout.notice)
    first = openings[0].place if openings else len(lines)
    loose = [Opening(place, place, None, "", {}) for place in range(top, first)]
    stops = [each.place for each in [*loose, *openings][1:]] + [len(lines)]
    entries, left = [], []
    speaker, waiting = None, None
    announcements = _announcements(lines, openings, layout)
    for opening, stop in zip([*loose, *openings], stops):
        own = [(lines[opening.stop - 1], opening.text)] if opening.text else []
        for line in lines[opening.stop : stop]:
            title = own and line is lines[stop - 1] and _TITLE.match(line.whole)  # Of what follows.
            # In a chat's export, only a line with a stamp can be the program's.
            if (
                names
                and not layout.dated
                and (title or line in announcements or is_notice(line.unstamped, names))
            ):
                unspoken.append({"text": line.whole})
            else:
                own.append((line, line.whole))
        text = "\n".join([words for _, words in own])
        if (
            notice.match(text)
            or (layout.dated and _is_event(opening.speaker, names))
            or (names and not opening.speaker and is_notice(text, names))
            or lines[opening.place] in announcements
        ):
            unspoken.append({"text": " ".join(each.whole for each in lines[opening.place : stop])})
            if layout.dated and not opening.speaker and _holds_a_name(text, names):
                left.append((f"line {own[0][0].number}: ", own[0][0].whole))
            continue
        if layout.remark and (said := _without_remarks(text, opening, layout, unspoken)) != text:
            text, own = said, [(own[0][0], words) for words in said.split("\n")]
        if waiting and not opening.stamp:  # The time stood on a line of its own.
            opening.fields = waiting.fields | opening.fields
        waiting = opening if opening.stamp and not opening.speaker and not text else None
        speaker = opening.speaker = opening.speaker or (speaker if opening.stamp else None)
        if text := text.replace("\n", " ").strip():
            opening.text = text
            entries.append(opening)
            if layout not in CHAT_EXPORTS or layout.dated:
                left += [(f"line {line.number}: ", words) for line, words in own[layout.dated :]]
    return entries, left


def _announcements(lines: Sequence[Line], openings: list[Opening], layout: TextLayout) -> set[Line]:
    """In a chat where each line begins with its time and its sender, those that have no sender."""
    sent = [each for each in openings if each.speaker]
    if layout.by_program or len(sent) < 2 or not all(each.stamp and each.text for each in sent):
        return set()
    if not _are_of_day(sent, layout):
        return set()
    named = {lines[each.place] for each in sent}
    bracket = lines[sent[0].place].whole[0].strip("0123456789")
    found = {
        line
        for line in lines[sent[0].place :]
        if line not in named and (text := line.unstamped) not in ("", line.whole)
        # A bare time before a word may be a point of an agenda inside a message.
        if (line.whole[0] == bracket or not text[0].isalnum()) and is_announcement(text)
    }
    return found if len(found) < len(sent) else set()


def _without_remarks(text: str, opening: Opening, layout: TextLayout, unspoken: list[Any]) -> str:
    def taken(found: re.Match[str]) -> str:
        if found.lastgroup == "text":
            return found["text"]
        if found.lastgroup:
            opening.fields[found.lastgroup] = found[found.lastgroup]
        else:
            unspoken.append({"text": found[0].strip("\u200e\n")})
        return ""

    return _remark_of(layout.remark, opening.speaker or "").sub(taken, text)


@lru_cache(256)
def _remark_of(remark: str, speaker: str) -> re.Pattern[str]:
    return with_any_spaces(remark.replace("{speaker}", re.escape(speaker)))


def _holds_a_name(notice: str, names: set[str]) -> bool:
    """Then it may be a message whose stamp was read only in part."""
    before, colon, _ = notice.partition(": ")
    return bool(colon) and before.rpartition("] ")[2] in names


def _is_event(label: str | None, names: set[str]) -> bool:
    """Whether a dated line is as `Anna changed the subject to "Plan: May"`, with no speaker."""
    if not label or '"' in label or "“" in label:
        return True
    words = label.split(" ")
    return any(
        " ".join(words[:length]) in names and words[length].islower()
        for length in range(1, len(words) - 2)
    )


def _are_of_day(entries: list[Opening], layout: TextLayout) -> bool:
    if layout.of_day is not None:
        return layout.of_day
    timed = [each for each in entries if each.fields.get("start")]
    told = any("{start}" in pattern for pattern in layout.patterns)
    if told or any(each.fields.get("end") for each in timed):
        return False
    stamps, texts = [each.fields["start"] or "" for each in timed], [each.text for each in timed]
    return not timed or are_times_of_day(stamps, texts, layout.earliest_hour)


def _turns(entries: list[Opening], layout: TextLayout) -> Iterator[Turn]:
    """A line with a time in the recording is a caption. Any other is a message, and a turn."""
    of_day = _are_of_day(entries, layout)

    def kind(entry: Opening) -> tuple[str | None, bool]:
        return entry.speaker, not of_day and bool(entry.fields.get("start"))

    for (speaker, captions), group in groupby(entries, kind):
        if captions:
            turns: list[list[Run]] = [[]]
            for each in group:
                if words := timed_words(each.text.removesuffix(VOICE_CHANGE), *_span(each)):
                    turns[-1].append(Run(words, speaker))
                if each.text.endswith(VOICE_CHANGE):
                    turns.append([])
            yield from map(join_runs, filter(None, turns))
            continue
        for each in group:
            extra = {"timestamp": stamp} if (stamp := each.stamp) else {}
            if each.fields:
                extra |= {
                    own_key(k): v for k, v in each.fields.items() if v and k not in _OUR_FIELDS
                }
            yield Turn(each.text, speaker, extra=extra or None)


def _span(entry: Opening) -> tuple[float | None, float | None]:
    start, end = entry.fields.get("start"), entry.fields.get("end")
    try:
        return written_seconds(start or ""), written_seconds(end) if end else None
    except ValueError:
        raise InputError(
            f"{start!r:.40} or its end is not a time such as 1:02.5; mend it."
        ) from None
