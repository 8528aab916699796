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
    notice: str = r'(?:Reacted to|Removed an? .{1,20} reaction from) ["“].*["”](?: with \S{1,20})?$'
    """A message that begins so is the program's. Zoom writes these in several layouts."""
    remark: str = ""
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
    remark=r'^Replying to "(?P<replying_to>.{1,200}?)":?(?:\n|$)',
)

_SPOKEN_TIME = r"(?:\d\d? (?i:h|min|se[ckg]|stu|or[ae]|uur)[^\W\d]{0,9} ?){1,3}"
_ANY_SPOKEN_TIME = r"(?:\d\d? ?[^\W\d]{1,12} ?){1,3}"
_TEAMS_HEAD = (
    f"{{speaker}}\n{_ANY_SPOKEN_TIME}(?P<start>[\\d:]{{4,8}})$\n"
    f"(?P<speaker>.{{1,80}}?) {_ANY_SPOKEN_TIME}$"
)
_PASTED_TEAMS = TextLayout(
    (f"(?P<initials>(?-i:[A-Z]{{1,3}}))$\n{_TEAMS_HEAD}", _TEAMS_HEAD),
    by_program=True,
    of_day=False,
    remark=rf"(?m)^{{speaker}} {_ANY_SPOKEN_TIME}$\n?",
)

_DELETED = (
    "This message was deleted|You deleted this message|Diese Nachricht wurde gelöscht"
    "|Du hast diese Nachricht gelöscht|Se eliminó este mensaje|Eliminaste este mensaje"
    "|Ce message a été supprimé|Vous avez supprimé ce message|Mensagem apagada"
    "|Questo messaggio è stato eliminato|Dit bericht is verwijderd|Данное сообщение удалено"
    "|Missed (?:voice|video) call|Waiting for this message|null"
)
_ATTACHED = "jpe?g|png|webp|gif|opus|ogg|aac|m4a|mp[34]|pdf|vcf|docx?|xlsx?|pptx?|zip"
_WHATSAPP = TextLayout(
    ("{time} {speaker}: {text}", "{time} {text}"),
    by_program=True,
    dated=True,
    # In every language, an iPhone puts a direction mark before its own words, and Android
    # puts them in angle brackets.
    notice=rf"\u200e|(?:{_DELETED})\.?$|POLL:\n"
    r"|Messages (?:and calls|to this \w+) are .{{0,20}}end-to",
    remark=r"\u200e?<(?=[^<>]{0,80}(?:[^\x00-\x7f]|\w \w|: ))[^<>=/\n]{2,120}>(?=\n|$)"
    rf"|\u200e[^\u200e\n]{{1,40}}$|^[^\n]{{1,120}}\.(?:{_ATTACHED}) \([^()\n]{{4,30}}\)(?=\n|$)",
)

CHAT_EXPORTS = (ZOOM_CHAT, _PASTED_TEAMS, _WHATSAPP)

LAYOUTS = (
    *CHAT_EXPORTS,
    TextLayout(("{speaker} {time}", "{time}")),  # Otter, Teams, Zoom's captions, Slack
    TextLayout((f"(?P<speaker>.{{1,80}}?) (?P<start>{_SPOKEN_TIME})$",), least_share=0.25),  # Teams
    TextLayout(("{time} {speaker}",), remark=r"(?m)^={9,}\nExported \d+ .*\n={9,}$"),  # Discord
    TextLayout(("{time}\n{speaker}",)),  # Older Teams
    TextLayout(("{speaker}\n{time}",)),
    TextLayout(("{time} <{speaker}> {text}", "<{speaker}> {text}"), least_share=0.5),  # IRC
    TextLayout(("{time} ({speaker}) {text}", "({speaker}) {text}"), least_share=0.8),  # whisper.cpp
    TextLayout(("{time} [{speaker}] {text}", "[{speaker}] {text}"), least_share=0.5),
    TextLayout(("{speaker}\t{time}\t{text}", "{speaker}  {time}  {text}")),  # Rev
    TextLayout(
        ("{time} {speaker}  {text}",),  # Krisp, and LINE with its lines of days
        least_share=0.25,
        remark=r"(?m)\n(?:\w{2,9}, )?\d{1,4}[/.]\d\d?[/.]\d{1,4}(?: ?\(?\w{1,9}\)?)?$",
    ),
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
