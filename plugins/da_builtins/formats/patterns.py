"""Patterns for the lines that begin a turn, such as `[{time}] {speaker}: {text}`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from unicodedata import normalize

from da_builtins.formats.notation import with_any_spaces
from da_builtins.formats.times import CLOCK
from da_component.plugin import SettingsError

DIRECTION_MARKS = "\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069"
_STAMP = "\ue000"  # Stands for a line's stamp, so that no pattern need spell out all their kinds.
_REACH = 160  # A stamp lies within so many characters of its line's start.

_MAY_BE_STAMPED = re.compile(r"\d(?::|\.| ?h ?)\d\d|\d\.\ds")
_MONTH = r"[^\W\d]{3,10}\.?"
_ENGLISH_MONTH = (
    "(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    "|Sep(?:tember)?|Oct(?:ober)?|(?:Nov|Dec)(?:ember)?)"
)
_WEEKDAY = r"(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)(?:[a-z]{0,3}day)?,? "
_DATE = (
    rf"(?:{_WEEKDAY})?(?:\d{{1,4}}\u200f?[-/.年년]\s?\d\d?\u200f?[-/.月월]\s?\d{{1,4}}"
    rf"|\d\d?\.?[ -]{_MONTH}(?:[ -]\d{{4}}|-\d\d)|{_MONTH} \d\d?, \d{{4}})"
)
# Without a year, a date is one only where a program would put it.
_DAY = (
    rf"(?:^|(?<=\[))(?:{_WEEKDAY})?(?:\d\d?[/.]\d\d?\.?,|{_ENGLISH_MONTH} \d\d?,?"
    rf"|\d\d? {_ENGLISH_MONTH},?) |(?<=— )(?:Today|Yesterday) at "
    rf"|(?<=\[)(?:Yesterday |{_WEEKDAY}|\d\d?/\d\d? )"
)
_HALF_DAY = (
    r"\s?(?:[AaPp]\.?\s?[Mm]\b\.?|[上下]午|Uhr\b|(?:UTC|GMT|[A-Z]{1,2}[SDE]T)\b(?!:)"
    r"|(?:Africa|America|Asia|Australia|Europe|Pacific)/\w+)"
)
# Between a date and its time, and before the mark that closes them, a locale may put any word.
_ANY_HALF_DAY = r"(?!\s[A-Z][a-z])[^\d\n:\[\]<]{1,16}?(?=\]|\s[-–]\s[^:]{1,80}:)"
_DATED = (
    rf"(?:{_DATE}[^\d\n\[\]]{{1,16}}?|{_DAY})"
    r"\d\d?(?:[:.]| ?h ?)\d\d(?:[:.]\d\d)?(?:[.,]\d{1,6})?"
    rf"(?: \| (?:Edited|Removed) {CLOCK}(?:{_HALF_DAY})?(?=\])"
    r"|Z|[+-]\d\d:?\d\d| [+-]?\d{4}(?=\])| [+-]\d{4}"
    rf"|{_ANY_HALF_DAY}|(?:{_HALF_DAY}){{1,2}})?"
    rf"|{CLOCK}(?:{_HALF_DAY})?,\s(?:{_DATE}|{_ENGLISH_MONTH} \d\d?(?= - ))"
)
_SECONDS = r"\d{1,6}\.\d{1,6}s?"
_STAMPS = (
    rf"(?<![\d:])(?:(?P<dated>{_DATED})|(?P<timestamp>{CLOCK}{_HALF_DAY}"
    rf"|(?<=\[)(?:[AP]M|오[전후]|[上下]午|午[前後]) ?{CLOCK})"
    rf"|(?P<start>{CLOCK}|(?<=[\[(]){_SECONDS}(?= ?[-–]))"
    rf"(?: ?(?:--?>|-|–) {{0,2}}(?P<end>{CLOCK}|{_SECONDS}(?=[\])])))?)"
)
_EMPHASIS = re.compile(r"^(\*\*|__|\*(?=[^*]{1,80}(?::\*|\*:)))(.*?)\1")
_PIECE = re.compile(r"\{(\w*)\}|\s+|.", re.DOTALL)
_TIME = rf"(?P<open>[\[(][ \u00a0]?)?{_STAMP}(?(open)[ \u00a0]?[\])])"
_AFTER_TIME = r"(?:\s{0,8}[-–|:](?:\s|$)|\s|$|(?<=[\])]))\s{0,40}"
_FIELDS = {
    "time": _TIME,
    "start": rf"(?P<start>{CLOCK}|\d{{1,9}}(?:[.,]\d{{1,9}})?)",
    "end": rf"(?P<end>{CLOCK}|\d{{1,9}}(?:[.,]\d{{1,9}})?)",
    "speaker": rf"(?P<speaker>[^:：\t{_STAMP}]{{1,80}}?)",
    "": r".{1,120}?",
}

# With nothing else on its line, a name is told from a sentence only by its form.
_LONE_NAME = r"(?P<speaker>\w[\w'’-]*(?:\.? [\w'’-]+){0,3})$"

Fields = dict[str, str | None]


class Line:
    """A line that is not empty, with the first stamp in it."""

    __slots__ = ("masked", "number", "plain", "stamp", "whole")

    def __init__(self, number: int, whole: str) -> None:
        self.number, self.whole = number, whole
        self.plain = self.masked = _without_markdown(whole) if whole[0] in "*#_" else whole
        self.stamp = None
        if _MAY_BE_STAMPED.search(self.plain, 0, _REACH) and _STAMP not in whole:
            self.stamp = stamp = _stamps().search(self.plain, 0, _REACH)
            if stamp:
                self.masked = self.plain[: stamp.start()] + _STAMP + self.plain[stamp.end() :]

    @property
    def unstamped(self) -> str:
        """What follows a stamp that begins the line, or else the whole of it."""
        before, stamp, after = self.masked.partition(_STAMP)
        return after.lstrip("]) \t") if stamp and before in ("", "[", "(") else self.whole


def lines_of(text: str) -> list[Line]:
    stripped = (line.strip(" \t\u00a0\ufeff" + DIRECTION_MARKS) for line in text.split("\n"))
    return [Line(number, line) for number, line in enumerate(stripped, 1) if line]


@cache
def _stamps() -> re.Pattern[str]:
    return with_any_spaces(_STAMPS)


def _without_markdown(line: str) -> str:
    if (title := line.lstrip("#")) != line and title[:1] == " ":
        line = title.lstrip().partition(" {#")[0] or line  # Google Docs adds an anchor.
    return _EMPHASIS.sub(r"\2", line)


@dataclass(frozen=True)
class Pattern:
    """One expression for each line of a turn's opening. The words follow what they match."""

    written: tuple[str, ...]
    timed: tuple[bool, ...]
    speakers: tuple[str, ...]

    @cached_property
    def expressions(self) -> tuple[re.Pattern[str], ...]:
        return tuple(_expression(line, self.speakers) for line in self.written)

    @cached_property
    def mark(self) -> str:
        """A character that its first line must have, by which most lines are soon ruled out."""
        first = "" if "(?P<" in self.written[0] else self.written[0]
        return next((piece[0] for piece in _PIECE.finditer(first) if piece[0] in "\t<[("), "")

    def match(self, lines: Sequence[Line], place: int) -> Fields | None:
        if place + len(self.timed) > len(lines):
            return None
        fields: Fields = {}
        for offset, timed in enumerate(self.timed):
            line = lines[place + offset]
            if timed and not line.stamp:
                return None
            text = line.masked if timed else line.plain
            if not (found := self.expressions[offset].match(text)):
                return None
            own = found.groupdict()
            if (
                offset
                and fields.get("speaker")
                and own.get("speaker") not in (None, fields["speaker"])
            ):
                return None
            fields |= own
            if timed and line.stamp:
                fields |= line.stamp.groupdict()
            if "text" not in own:
                fields["text"] = text[found.end() :]
        return fields


@lru_cache(256)
def pattern_of(written: str, speakers: tuple[str, ...] = ()) -> Pattern:
    """`\\n` parts lines and `\\t` is a tab, whether they are typed so or are the characters."""
    written, speakers = normalize("NFC", written), tuple(normalize("NFC", e) for e in speakers)
    lines = written.split("\n") if "(?P<" in written else re.split(r"\n|\\n", written)
    if not speakers and lines[0] == "{speaker}" and lines[1:] in ([], ["{text}"]):
        lines[0] = _LONE_NAME
    return Pattern(tuple(lines), tuple("{time}" in line for line in lines), speakers)


@lru_cache(256)
def _expression(written: str, speakers: tuple[str, ...]) -> re.Pattern[str]:
    if "(?P<" in written:
        source = written.replace("{time}", _TIME)
    else:
        pieces = list(_PIECE.finditer(written.replace("\\t", "\t")))
        names = [piece[0] for piece in pieces]
        source = "".join(
            _piece(piece, before, after, speakers)
            for piece, before, after in zip(pieces, ["", *names], [*names[1:], ""])
        )
        source += "" if written.endswith("{text}") else "$"
    try:
        return re.compile(source, re.IGNORECASE)
    except re.error as error:
        raise SettingsError(
            f"the pattern {written!r} cannot be used ({error.msg}); mend it."
        ) from None


def _piece(piece: re.Match[str], before: str, after: str, speakers: tuple[str, ...]) -> str:
    name, literal = piece[1], piece[0]
    if name == "text":
        return r"(?P<text>.*?)" if after else ""
    if name == "speaker" and speakers:
        names = "|".join(map(re.escape, sorted(speakers, key=len, reverse=True)))
        return rf"(?P<speaker>{names})(?![^\W_])"
    if name is not None:
        return _FIELDS.get(name) or rf"(?P<{name}>.{{1,80}}?)"
    if literal == ":":  # Not that of a time or an address.
        return r"\s?(?::(?!//)(?!(?<=\d:)\d)|：)"
    if not literal.isspace():
        return re.escape(literal)
    if literal != " ":  # Programs set a field apart with a tab, or with several spaces.
        return r"\s{0,40}\t\s{0,40}" if literal == "\t" else r"(?:\t|\s\s)\s{0,40}"
    if before == "{time}":
        return _AFTER_TIME
    if after == "{time}":
        return r"[\s,|•·—–-]{1,12}"
    return r"\s*" if before == ":" else r"(?:\s{1,40}|$)"
