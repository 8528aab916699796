"""The layouts of plain transcripts and chats. `--pattern` and `--speaker` make one like them."""

import re
from dataclasses import dataclass

from da_component.plugin import ReadOptions


@dataclass(frozen=True)
class TextLayout:
    patterns: tuple[str, ...]
    """The ways in which a turn begins, as in `patterns.py`. The first that matches counts."""
    by_program: bool = False
    """Whether the patterns are so particular that any name in them is a speaker's."""
    of_day: bool | None = None
    """Whether its stamps are times of day. None if their values must tell."""
    dated: bool = False
    """Whether a stamp needs a date. One without a speaker is then the program's notice."""
    least_share: float = 0.02
    """Of the lines, at least so many begin a turn."""
    notice: str = r"(?!)"
    """A message that begins so is the program's."""
    remark: str = r"(?!)"
    """What the program adds to a message. Its named groups are carried through."""


ZOOM_CHAT = TextLayout(
    (
        *(
            f"{{time}} {of} {{speaker}} {to} {{}}: {{text}}"
            for of, to in [("From", "to"), ("Von", "an"), ("De", "à"), ("De", "para"), ("De", "a")]
        ),
        "{time} From {speaker}: {text}",
    ),
    by_program=True,
    of_day=True,
    notice=r'(?:Reacted to|Removed an? .{1,20} reaction from) ".*"(?: with \S{1,20})?$',
    remark=r'^Replying to "(?P<replying_to>.{1,200}?)":?(?:\n|$)',
)

_SPOKEN_TIME = r"(?:\d{1,2} [^\W\d]{1,12} ?){1,3}"
_TEAMS_HEAD = (
    f"{{speaker}}\n{_SPOKEN_TIME}(?P<start>[\\d:]{{4,8}})$\n(?P<speaker>.{{1,80}}?) {_SPOKEN_TIME}$"
)
_PASTED_TEAMS = TextLayout(
    (f"(?P<initials>(?-i:[A-Z]{{1,3}}))$\n{_TEAMS_HEAD}", _TEAMS_HEAD),
    by_program=True,
    of_day=False,
    remark=r"(?m)^[^\n]{1,80}? (?:\d{1,2} [^\W\d]{4,12} ?){2,3}$",
)

_DELETED = (
    "This message was deleted|You deleted this message|Diese Nachricht wurde gelöscht"
    "|Du hast diese Nachricht gelöscht|Se eliminó este mensaje|Eliminaste este mensaje"
    "|Ce message a été supprimé|Vous avez supprimé ce message|Mensagem apagada"
    "|Questo messaggio è stato eliminato|Dit bericht is verwijderd|Данное сообщение удалено"
    "|Missed (?:voice|video) call|Waiting for this message|null"
)
_WHATSAPP = TextLayout(
    ("{time} {speaker}: {text}", "{time} {text}"),
    by_program=True,
    dated=True,
    # In every language, an iPhone puts a direction mark before its own words, and Android
    # puts them in angle brackets.
    notice=rf"\u200e|(?:{_DELETED})\.?$",
    remark=r"\u200e?<(?=[^<>]{0,80}(?:[^\x00-\x7f]|\w \w|: ))[^<>=/\n]{2,120}>(?:$|(?=\n))"
    r"|\u200e[^\u200e\n]{1,40}$|^[^\n]{1,120}\.\w{2,4} \([^()\n]{4,30}\)(?=\n|$)",
)

CHAT_EXPORTS = (ZOOM_CHAT, _PASTED_TEAMS, _WHATSAPP)

LAYOUTS = (
    *CHAT_EXPORTS,
    TextLayout(("{speaker} {time}", "{time}")),  # Otter, Teams, Zoom's captions, Slack
    TextLayout(("{time} {speaker}",)),  # Discord
    TextLayout(("{time}\n{speaker}",)),  # Older Teams
    TextLayout(("{speaker}\n{time}",)),
    TextLayout(("{time} <{speaker}> {text}", "<{speaker}> {text}"), least_share=0.5),  # IRC
    TextLayout(("{time} ({speaker}) {text}", "({speaker}) {text}"), least_share=0.8),  # whisper.cpp
    TextLayout(("{time} [{speaker}] {text}", "[{speaker}] {text}"), least_share=0.5),
    TextLayout(("{speaker}\t{time}\t{text}", "{speaker}  {time}  {text}")),  # Rev
    TextLayout(("{speaker}\t{text}",), least_share=0.25),
)

NAMED_LINES = TextLayout(
    (
        "{time} {speaker}\t{text}",
        "{time} {speaker}: {text}",
        "{speaker} {time}: {text}",
        r"(?P<speaker>[^:：]{1,80}?)\s?:\s{0,8}(?=[\[(]){time}\s*",
        "{speaker}: {text}",
        "{time} {text}",
    )
)
"""The layout of last resort, in which the whole file must tell a name from other labels."""

_AROUND_KNOWN_NAMES = (
    "{speaker} {time}",
    "{speaker} {time} {text}",
    *NAMED_LINES.patterns[:-1],
    "{time} {speaker}",
    *(f"{opening}{{speaker}}{mark} {{text}}" for opening, mark in ("[]", "<>", "()")),
    *(
        f"{{speaker}}{mark}{{text}}"
        for mark in (" - ", " – ", " — ", "> ", " | ", " = ", "\t", "  ")
    ),
    "{speaker}",
    "{time}",
)

NOTICE = re.compile(
    r"\W{0,4}(?:This editable transcript was computer generated"
    r"|(?:Meeting|Transcription) ended after \d+:|Transcribed by (?:https?://)?\S+\.\w{2,4}\W*$)"
)
"""A line of Meet's or Otter's, in any layout."""
TRANSCRIPTION = re.compile(r"(?:\w+ ){1,3}(?i:trans[ck]ri|trascri)\w+(?: \w+)?")
"""After a speaker's name, Teams's `started transcription` in any of several languages."""


def users_layout(options: ReadOptions) -> TextLayout | None:
    if options.patterns:
        return TextLayout(tuple(options.patterns), by_program=True)
    return TextLayout(_AROUND_KNOWN_NAMES, by_program=True) if options.speakers else None
