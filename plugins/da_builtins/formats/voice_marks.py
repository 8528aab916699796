"""The marks of speakers that a recogniser writes inside the text of its segments."""

import re
from collections.abc import Iterator, Sequence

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
