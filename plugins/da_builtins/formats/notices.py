"""What programs write among people's words, in any format."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from da_builtins.formats.notation import SENTENCE_ENDS, has_speech_words, with_any_spaces

EMOJI = "\u2600-\u27bf\U0001f000-\U0001faff"

_CHAT = r"(?:chat|meeting|conversation|call|room|session|group|channel)"
_CREDIT = with_any_spaces(
    r"\W{0,4}(?:This editable transcript was computer generated"
    r"|(?:Meeting|Transcription) ended after \d+:"
    r"|This transcript was exported on |[A-Z][A-Z\s]{3,20}: .{1,300} [-–] WATCH: https://"
    r"|Exported from .{1,80} on \w+ \d\d?, \d{4} at \d|PART \d+ OF \d+ ENDS \["
    r"|Transcribed (?:by|with) (?:https?://)?\S+\.[a-z]{2,4}(?:\W*$|\. Go Unlimited))"
)
_CLOSING = re.compile(r"(?=.{0,20}(?i:tran?s[ck]ri))[^:]{9,60} \d\d:\d\d:\d\d(?: \w{1,12})?")
_STATUS = with_any_spaces(
    r"(?:\*\*\*|-->|<--) .*\b(?:joined|left|quit|known as|started|ended|transferred)\b.*"
    r"|--- (?:Log opened|Log closed|Day changed) .*|-!- .*"
    r"|(?!I |We )[^\W\d][^.?!:]{0,80} (?:started|stopped) transcription"
    r"|(?:[A-ZÀ-Ü][\w'’,-]+ ){2,4}(?:\w+ ){0,3}"
    r"(?:Transkription|la trans?cri\w+|a transcrição)(?: \w+)?"
    rf"|-{{3,}} .* -{{3,}}|---+|[-=_*~]{{5,}}|\W{{0,4}}(?:Page \d+ of \d+"
    rf"|(?i:(?:end|start) of (?:the )?(?:transcript|recording|audio|interview|file|{_CHAT}))"
    rf"|(?:{_CHAT.title()}|Recording) (?i:started|ended|closed)(?:\W.{{0,12}}\d.*)?)\W{{0,4}}"
)
_EVENT = re.compile(
    rf"(?:has )?(?:joined|left|entered|exited|ended) the {_CHAT}\W{{0,4}}"
    # Teams's `started transcription`, in several languages.
    r"|(?:\w+ ){1,3}(?i:trans[ck]ri|trascri)(?:p[tc]|z|ç)\w+(?: \w+)?|\w{0,4}文字起こし\w{1,9}"
)
_ANNOUNCEMENT = re.compile(
    r"(?:\*+|-->|<--|--|==+) .*|(?=[A-Z]).*\b(?i:chat|conversation|ticket|visitor|agent|queue)\b.*"
)
_THE_CHAT = re.compile(f" the {_CHAT}")
_LONGEST = 160
_MACHINES = frozenset(["assistant", "ai", "gpt", "bot", "model"])

NOT_SAID = (
    "type|kind|message_type|event_type=system|notice|placeholder|function_call"
    "|function_call_output|reasoning|tool_call|tool_result|tool_use|web_search_call"
    "|file_search_call|code_interpreter_call|image_generation_call|computer_call|mcp_call"
    "|mcp_list_tools|computer_call_output|custom_tool_call|custom_tool_call_output"
)
"""The condition, as in `paths.py`, of a message or a row that says itself that it is no speech."""


def is_credit(line: str) -> bool:
    """A line of Meet's or Otter's, which is no speech wherever it stands."""
    return bool(_CREDIT.match(line))


def is_closing(line: str) -> bool:
    """Meet's `Transcription ended after 00:02:00`, in any of several languages."""
    return bool(_CLOSING.fullmatch(line))


def is_notice(line: str, names: Collection[str | None]) -> bool:
    """Of a line that bears no speaker's label, in a conversation of these names."""
    return len(line) < _LONGEST and (bool(_STATUS.fullmatch(line)) or tells_of(line, names))


def is_announcement(text: str) -> bool:
    """Of a chat's line that has a time of day and no sender, in whatever wording."""
    if len(text) > _LONGEST or text.endswith("?"):
        return False
    spoken = text[:1].islower() or text.endswith(SENTENCE_ENDS) or has_speech_words(text)
    return not spoken or bool(_ANNOUNCEMENT.fullmatch(text))


def tells_of(line: str, names: Collection[str | None]) -> bool:
    """Whether it is as `Anna Lee left the chat`, with one of these names."""
    if len(line) > _LONGEST:
        return False
    lower = line.lower()
    if not ("cri" in lower or "kri" in lower or "文字起こし" in line or _THE_CHAT.search(line)):
        return False
    words = line.split(" ")
    return any(
        " ".join(words[:length]) in names and _EVENT.fullmatch(" ".join(words[length:]))
        for length in range(1, len(words))
    )


def system_speaks(speakers: Sequence[str | None]) -> bool:
    """Whether `system` is a party, as in corpora of dialog systems, and no prompt or notice."""
    names = [(name or "").lower() for name in speakers]
    others = Counter(name for name in names if name != "system")
    if others.keys() & _MACHINES:
        return False
    places = [place for place, name in enumerate(names) if name != "system"]
    return len(others) < 2 or places[-1] - places[0] + 1 - len(places) >= max(others.values()) / 2


def programs_own(speakers: Sequence[str | None], texts: Sequence[str]) -> list[bool]:
    """For each message of one conversation, whether it is a prompt or a notice."""
    names = set(filter(None, speakers))
    system = {name for name in names if name.lower() == "system"}
    if system and system_speaks(speakers):
        system = set()
    return [
        speaker in system
        or (tells_of(text, [speaker]) if speaker else bool(names) and is_notice(text, names))
        for speaker, text in zip(speakers, texts)
    ]
