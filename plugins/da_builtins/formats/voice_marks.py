"""The marks of speakers that programs write in and around their segments and captions."""

import re
from collections.abc import Iterator, Sequence

from da_builtins.formats.notation import is_name
from da_builtins.formats.openings import openings_in
from da_builtins.formats.patterns import lines_of
from da_builtins.formats.text_layouts import users_layout
from da_builtins.formats.turns import UNNAMED, VOICE_CHANGE
from da_component.plugin import InputError, ReadOptions

_NUMBER = r"(?i:speaker|spk)[\s_]?[\d?]{1,3}"
NUMBERED_VOICE = re.compile(rf"(?:[(\[]|(?=SPEAKER_))({_NUMBER})(?:[)\]](?!:)|\||\s|$)\s*")
NOBODY = UNNAMED + "nobody"
"""The stand-in name for `(speaker ?)`."""

_NEW_VOICE = ">> "
_ANY_MARK = re.compile(rf"[(\[](?:{_NUMBER}|SPEAKER_TURN)[)\]]")
_CUE_NAME = re.compile(
    r"\n\n(?:\d+ \"(.{1,80})\" \(\d+\)|([^\W\d_].{0,80}))\n(.{9,30}-->.*\n)(?!<v)"
)
_NAME_AFTER_TIMES = re.compile(r"(--> [\d:,.]{9,13}) \[(.{1,80})\] *\n")  # ElevenLabs
_BRACKETED_NAME = re.compile(r"(-->.*\n)\((.{0,80})\) *\n(?=.)")


def with_voice_tags(captions: str) -> str:
    """With a voice tag in place of each name that a program has put elsewhere in a cue."""
    if _NAME_AFTER_TIMES.search(captions, 0, 2**14):
        return _NAME_AFTER_TIMES.sub(r"\1\n<v \2>", captions)
    names = [name for _, name in _BRACKETED_NAME.findall(captions, 0, 2**14)]
    # Meet has a line `(Anna Lee)` in every cue. A film has `(Applause)` in a few.
    if len(names) > max(1, 0.8 * captions.count("-->", 0, 2**14)) and any(map(is_name, names)):
        return _BRACKETED_NAME.sub(lambda cue: f"{cue[1]}<v {cue[2] or NOBODY}>", captions)
    return _with_voices_from_cue_names(captions)


def _with_voices_from_cue_names(text: str) -> str:
    """Webex names the speaker in a cue's identifier, and so do others, whose identifiers recur."""
    found = _CUE_NAME.findall(text, 0, 2**14)
    names = [name for _, name, _ in found if name]
    recur = len(set(names)) < len(names) and all(map(is_name, names))
    if not (recur or any(webex for webex, _, _ in found)):
        return text
    return _CUE_NAME.sub(lambda cue: f"\n\n{cue[3]}<v {cue[1] or cue[2]}>", text)


def without_voice_marks(
    texts: Sequence[str | None], options: ReadOptions
) -> Iterator[tuple[str | None, str | None]]:
    """Each segment's speaker and its words. One without a mark goes on from the one before."""
    speaker = None
    described = _described(texts, options)
    for place, text in enumerate(texts):
        if not text:
            yield speaker, text
            continue
        if place in described:
            speaker, text = described[place]
        elif text[0] in "([S" and (voice := NUMBERED_VOICE.match(text)):
            speaker, text = NOBODY if "?" in voice[1] else voice[1], text[voice.end() :]
        elif text.startswith(_NEW_VOICE):
            speaker, text = f"{UNNAMED}{place}>", text.removeprefix(_NEW_VOICE)
        words = text.removesuffix(VOICE_CHANGE)
        if ("(" in words or "[" in words) and (mark := _ANY_MARK.search(words)):
            raise InputError(
                f"segment {place + 1}: {mark[0]!r} marks a speaker in the middle of the text; "
                "give each speaker's words a segment of their own."
            )
        yield speaker, words
        if words != text:
            speaker = f"{UNNAMED}{place}+"


def _described(texts: Sequence[str | None], options: ReadOptions) -> dict[int, tuple[str, str]]:
    """The segments that begin as the user says. None if they hold several turns each."""
    if not (layout := users_layout(options)):
        return {}
    found = {}
    for place, text in enumerate(texts):
        lines = lines_of(text or "")
        for opening in openings_in(lines[:1], layout, tuple(options.speakers)):
            if len(lines) > 1 or any(f" {name}: " in opening.text for name in options.speakers):
                return {}
            if opening.speaker:
                found[place] = opening.speaker, opening.text
    return found
