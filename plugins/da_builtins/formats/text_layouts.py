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
    name_marks: str = ""
    """Marks of rank that may stand before a name."""
    notice: str = r'(?:Reacted to|Removed an? .{1,20} reaction from) ["“].*["”](?: with \S{1,20})?$'
    """A message that begins so is the program's. Zoom writes these in several layouts."""
    remark: str = ""
    """What the program adds to a message. A named group is carried through, and `text` stays."""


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
    rf".*[{EMOJI}](?:.{{0,12}}|.{{1,12}}[\"“«„].*[\"”»“])$|{TextLayout.notice}",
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
    "|Chamada de (?:voz|vídeo) perdida|Chiamata (?:vocale )?persa|Videochiamata persa"
    "|Llamada de voz perdida|Videollamada perdida|Gemiste (?:spraak|video)-?oproep"
    "|Пропущенный (?:аудио|видео)звонок|Cevapsız (?:sesli|görüntülü) arama"
    "|(?:Je|U) (?:hebt|heeft) dit bericht verwijderd|Você apagou esta mensagem|Bu mesajı sildiniz"
    "|Este mensaje fue eliminado|Это сообщение удалено|Вы удалили это сообщение"
    "|Anda (?:telah )?menghapus pesan ini|تم حذف هذه الرسالة|(?:لقد )?حذفت هذه الرسالة"
    "|此消息已被?删除|[你您]删除了此消息|此訊息已刪除"
    "|このメッセージは削除されました|삭제된 메시지입니다"
    "|This message was deleted by admin.{0,80}|You deleted this message as admin"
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
    notice=rf"\u200e|(?:{_DELETED})\.?$|POLL:\n|EVENT: .*\nEvent "
    r"|[A-ZÀ-Ü]{4,12} ?:\n.*(?:\n[A-ZÀ-Ü]{4,12} ?: .*\(\D{0,12}\d+\D{0,12}\)){2}"  # A poll.
    r"|Messages (?:and calls|to this \w+) are .{0,20}end-to"
    rf"|.{{1,200}}\.(?:{_ATTACHED}) (?:• )?\u200e.*$",
    remark=r"\u200e?<(?=[^<>]{0,80}(?:[^\x00-\x7f]|\w \w|: ))[^<>=/\n]{2,120}>(?=\n|$)"
    r"|(?: • \u200e\d[^\u200e\n]{1,20})?\u200e[^\u200e\n]{1,40}$"
    # Under a document stands its name again.
    rf"|^([^\n]{{1,120}})\.({_ATTACHED}) \([^()\n]{{4,30}}\)(?:\n\1(?:\.\2)?)?(?=\n|$)",
)

_PASTED_REMARKS = (
    # Slack's edits, reactions and threads, then Telegram's replies and attachments.
    r"(?m) \(edited\)$|(?:\n:[\w+:-]{1,60}:\n\d{1,4}$)+"
    r"|\n\d+ repl(?:y|ies)\s?[^\n]{0,60}View thread$"
    r"|^\[(?:(?:In reply to|Forwarded from) [^\n]{1,80}| [^\n\[\]]{1,80} )\]$"
)
_DISCORD = TextLayout(
    ("{time} {speaker} (pinned)", "{time} {speaker}"),  # Also a chat copied from Teams.
    notice=r"(?:Pinned a message|Joined the server|Started a thread|Changed the channel icon"
    r"|Left the group|(?:Added .{1,40} to|Removed .{1,40} from) the group"
    rf"|Started a call that lasted [\d,.]+ minutes)\.(?:\n[{{E]|$)|Changed the channel name: "
    rf"|{TextLayout.notice}",
    remark=r"\nExported [\d,.]+ message\(s\)$|(?:\n(?:like|heart|laugh|surprised|sad) \d+)+$"
    r"|(?:^|\n)\{(?:Attachments|Embed|Components|Stickers|Reactions|Forwarded Message)\}\n(?s:.*)",
)
_LINE = TextLayout(
    ("{time} {speaker}  {text}",),  # Also Krisp's.
    least_share=0.25,
    notice=r"\[(?:Sticker|Photo|Video|File|Voice message|Contact|Albums?|スタンプ|写真|動画"
    rf"|ファイル|ボイスメッセージ|貼圖|照片|影片)\](?:\n|$)|☎ |{TextLayout.notice}",
    # The line of a new day, and the quotes around a message of several lines.
    remark=r"(?m)\n(?:\w{2,9}, )?\d{1,4}[/.]\d\d?[/.]\d{1,4}(?: ?\(?\w{1,9}\)?)?$"
    r'|\A"(?P<text>[^"\n]*\n[^"]*)"$',
)
_SALESFORCE = TextLayout(
    (r"\(\s(?P<timestamp>(?:\d{1,3}[hms]\s){0,2}\d\d?[hms])\s\)\s(?P<speaker>[^:]{1,80}):\s?",),
    by_program=True,
)
_IRC = TextLayout(
    ("{time} <{speaker}> {text}", "<{speaker}> {text}"), least_share=0.5, name_marks="@+%&"
)
_FRAMES = r"\d\d(?:[:;]\d\d){3}"
_LLM_ROLES = "User|Human|You|Assistant|ChatGPT|Claude|Gemini|System"

CHAT_EXPORTS = (ZOOM_CHAT, _PASTED_TEAMS, _WHATSAPP)

LAYOUTS = (
    *CHAT_EXPORTS,
    TextLayout(("[{speaker}] {time}", "{time}"), earliest_hour=1),  # Zoom's captions
    _SALESFORCE,
    TextLayout(("from {speaker} to {}: {time}",), by_program=True, of_day=True),  # Webex's chat
    TextLayout(("{speaker} (to {}): {time}: {text}",), by_program=True, of_day=True),  # GoTo's
    TextLayout(
        (
            r"\[(?P<speaker>Speaker: ?\d+)\]\s*",  # Deepgram
            r"SPEAKER: (?P<speaker>[SMF]\d+|UU)$",  # Speechmatics
            r"{time}\s(?P<speaker>SPEAKER_\d+)\s+(?![:-])",  # pyannote
        ),
        by_program=True,
        least_share=0.25,
    ),
    TextLayout(
        ("{speaker} {time}", "{time}", r"(?=\[){time}\s?(?P<text>.+)"),  # Otter, Teams, Slack
        remark=_PASTED_REMARKS,
    ),
    TextLayout((f"(?P<speaker>.{{1,80}}?) (?P<start>{_SPOKEN_TIME})$",), least_share=0.25),  # Teams
    _DISCORD,
    TextLayout(("{time}\n{speaker}", "{time} (Read by {})\n{speaker}")),  # Older Teams, iMessage
    TextLayout((f"(?P<timestamp>{_FRAMES} - {_FRAMES})$\n{{speaker}}",)),  # Premiere
    TextLayout(("{speaker}\n{time}",), remark=_PASTED_REMARKS),
    TextLayout(("[{speaker}] [{time}] {text}",), least_share=0.25),  # KakaoTalk
    _IRC,
    TextLayout(("{time} ({speaker}) {text}", "({speaker}) {text}"), least_share=0.8),  # whisper.cpp
    TextLayout(("{time} [{speaker}] {text}", "[{speaker}] {text}"), least_share=0.5),
    TextLayout(("{speaker}\t{time}\t{text}", "{speaker}  {time}  {text}")),  # Rev
    _LINE,
    TextLayout(("{speaker}\t{text}",), least_share=0.25),
    TextLayout(("{start} {end} {speaker}: {text}",), least_share=0.5),  # The LDC's calls
    TextLayout((f"(?P<speaker>(?-i:{_LLM_ROLES}))$",)),
)

NAMED_LINES = TextLayout(
    (
        r"(?P<start>\d{1,6}[.,]\d{6})\t(?P<end>\d{1,6}[.,]\d{6})\t",  # Audacity's labels
        "{time} {speaker}\t{text}",
        "{time} {speaker}: {text}",
        "{speaker} {time}: {text}",
        r"(?P<speaker>[^:：]{1,80}?)\s?:\s{0,8}(?=[\[(]){time}\s*",
        "{speaker}: {text}",
        "{time} {text}",
    ),
    # What a reply quotes in the chat of Zoom's cloud recordings, and stamps amid the words.
    remark=rf'^(?:{_REPLYING}) ".{{1,200}}":?\n| ?#(?P<timestamp>\d\d:\d\d:\d\d-\d)#'
    r"| \[\d\d:\d\d:\d\d\]",
)
"""The layout of last resort, in which the whole file must tell a name from other labels."""

_AROUND_KNOWN_NAMES = (
    "{speaker} {time}",
    "{speaker} {time} {text}",
    *NAMED_LINES.patterns[1:-1],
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
