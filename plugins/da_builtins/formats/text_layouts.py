"""The layouts of plain transcripts and chats. `--pattern` and `--speaker` make one like them."""

from dataclasses import dataclass

from da_builtins.formats.notices import EMOJI
from da_builtins.formats.times import EARLIEST_HOUR
from da_component.plugin import ReadOptions


@dataclass(frozen=True, eq=False)
class TextLayout:
    patterns: tuple[str, ...]
    """The ways in which a turn begins, as in `patterns.py`. The first that matches counts."""
    by_program: bool = False
    """Whether the patterns are so particular that any name in them is a speaker's."""
    of_day: bool | None = None
    """Whether its stamps are times of day. None if their values must tell."""
    earliest_hour: int = EARLIEST_HOUR
    """A first stamp from this hour on is a time of day."""
    dated: bool = False
    """Whether a stamp needs a date. One without a speaker is then the program's notice."""
    least_share: float = 0.02
    """Of the lines, at least so many begin a turn."""
    notice: str = r'(?:Reacted to|Removed an? .{1,20} reaction from) ["“].*["”](?: with \S{1,20})?$'
    """A message that begins so is the program's. Zoom writes these in several layouts."""
    remark: str = ""
    """What the program adds to a message. Its named groups are carried through."""


_FROM_AND_TO = "From to|Von an|De à|De para|De a|Da a|Van aan|Od do|Från till|Fra til"
_REPLYING = "Replying to|Antwort auf|Répondre à|Respondiendo a|Respondendo a|Rispondendo a"
ZOOM_CHAT = TextLayout(
    (
        *(
            f"{{time}} {of} {{speaker}} {to} {{}}: {{text}}"
            for of, to in map(str.split, _FROM_AND_TO.split("|"))
        ),
        "{time} From {speaker}: {text}",
    ),
    by_program=True,
    of_day=True,
    # In any language, a reaction has its verb, a quotation and an emoji near its end.
    notice=r"(?=.{0,120}$)(?=.*[\"“«„])(?=.*(?i:\br[eé]a(?:ct|cc|g[ie]|kt|zi|çã)|реа[гк]))"
    rf".*[{EMOJI}].{{0,12}}$|{TextLayout.notice}",
    remark=rf'^(?:{_REPLYING}) "(?P<replying_to>.{{1,200}}?)":?(?:\n|$)'
    rf"|\n[^\n:]{{1,200}}:[{EMOJI}][{EMOJI}\ufe0f\u200d]{{0,9}}(?=\n|$)",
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
    "|Esta mensagem foi apagada|Bu mesaj silindi|Pesan ini (?:telah )?dihapus|Llamada perdida"
    "|Ta wiadomość została usunięta|Hai eliminato questo messaggio|Вы удалили данное сообщение"
    "|Verpasster (?:Sprach|Video)anruf|Appel (?:vocal|vidéo) manqué"
    "|Chamada de (?:voz|vídeo) perdida"
    "|Missed (?:group )?(?:voice|video) call|Waiting for this message|null|live location shared"
    r"|(?:image|video|audio|sticker|GIF|document|Contact card) omitted"
    r"|\w+: https://maps\.google\.com/\?q=\S+"
)
_ATTACHED = "jpe?g|png|webp|gif|opus|ogg|aac|m4a|mp[34]|pdf|vcf|docx?|xlsx?|pptx?|zip|txt|csv|apk"
_WHATSAPP = TextLayout(
    ("{time} {speaker}: {text}", "{time} {text}"),
    by_program=True,
    dated=True,
    # In every language, an iPhone puts a direction mark before its own words, and Android
    # puts them in angle brackets.
    notice=rf"\u200e|(?:{_DELETED})\.?$|POLL:\n"
    r"|Messages (?:and calls|to this \w+) are .{0,20}end-to",
    remark=r"\u200e?<(?=[^<>]{0,80}(?:[^\x00-\x7f]|\w \w|: ))[^<>=/\n]{2,120}>(?=\n|$)"
    r"|\u200e[^\u200e\n]{1,40}$"
    # Under a document stands its name again.
    rf"|^([^\n]{{1,120}})\.({_ATTACHED}) \([^()\n]{{4,30}}\)(?:\n\1(?:\.\2)?)?(?=\n|$)",
)

CHAT_EXPORTS = (ZOOM_CHAT, _PASTED_TEAMS, _WHATSAPP)

LAYOUTS = (
    *CHAT_EXPORTS,
    TextLayout(("[{speaker}] {time}", "{time}"), earliest_hour=1),  # Zoom's captions
    TextLayout(("{speaker} {time}", "{time}")),  # Otter, Teams, Slack
    TextLayout((f"(?P<speaker>.{{1,80}}?) (?P<start>{_SPOKEN_TIME})$",), least_share=0.25),  # Teams
    TextLayout(("{time} {speaker}",), remark=r"\nExported \d+ message\(s\)$"),  # Discord
    TextLayout(("{time}\n{speaker}",)),  # Older Teams
    TextLayout(("{speaker}\n{time}",)),
    TextLayout(("[{speaker}] [{time}] {text}",), least_share=0.25),  # KakaoTalk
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
    "【{speaker}】{text}",
    *(
        f"{{speaker}}{mark}{{text}}"
        for mark in (" - ", " – ", " — ", "> ", " | ", "|", " = ", "\t", "  ")
    ),
    "{speaker}",
    "{time}",
)


def users_layout(options: ReadOptions) -> TextLayout | None:
    if options.patterns:
        return TextLayout(tuple(options.patterns), by_program=True)
    return TextLayout(_AROUND_KNOWN_NAMES, by_program=True) if options.speakers else None
