"""What Teams, Meet and transcribers write around the words of a plain transcript."""

import re

_CUE_TIME = r"(\d{1,3}):(\d\d?):(\d\d?)\.(\d{1,3})"
_CUE_TIMES = re.compile(rf"^{_CUE_TIME} --> {_CUE_TIME}", re.MULTILINE)
_TEAMS_CUE = re.compile(
    r"^([\d:.]{12,13} --> [\d:.]{12,13})[ \t]*\n{1,2}([^\n:]{1,80})\n{1,2}(?=.)(?!\d+:\d+:)",
    re.MULTILINE,
)
_UNPADDED_CUE = re.compile(r"^\d:\d:\d\d?\.\d{1,3} --> ", re.MULTILINE)
_TEAMS_NOTICE = re.compile(r"\*{0,2}(.{1,80}?)\*{0,2} (?:started|stopped) transcription")
_MEET_NOTICE = re.compile(
    r"This editable transcript was computer generated|(?:Meeting|Transcription) ended after \d+:"
)
_FIELD = re.compile(
    r"(?:(?:call|meeting|interview|audio|recording|start|end) )?"
    r"(?:date|time|duration|length|id|title|subject|topic|location|language|file(?: ?name)?)"
    r"|participants|attendees|speakers|present|transcriber|transcribed by"
    r"|.*\b(?:19|20)\d\d",  # Of a date before its time, as in `March 12, 2024, 10:01AM`.
    re.IGNORECASE,
)


def with_padded_times(text: str) -> str:
    """Older Teams pads no number, not even the milliseconds: `0:0:2.90` is 2.09 s."""
    if not _UNPADDED_CUE.search(text, 0, 2**12):
        return text
    clock = "{:0>2}:{:0>2}:{:0>2}.{:0>3}"
    return _CUE_TIMES.sub(lambda cue: f"{clock} --> {clock}".format(*cue.groups()), text)


def with_plain_cues(text: str) -> str:
    """Older Teams puts the times, the name and the words on three lines."""
    padded = with_padded_times(text)
    return text if padded == text else _TEAMS_CUE.sub(r"[\1] \2: ", padded)


def is_notice(line: str, names: set[str]) -> bool:
    """Whether the program wrote this line, such as `Anna Lee started transcription`."""
    if line.endswith(" transcription") and (notice := _TEAMS_NOTICE.fullmatch(line)):
        return notice[1] in names
    return bool(_MEET_NOTICE.match(line))


def is_field(label: str) -> bool:
    """Whether a label above the first turn is one such as `Date:`, and no speaker."""
    return bool(_FIELD.fullmatch(label))
