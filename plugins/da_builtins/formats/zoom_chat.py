"""The chat that Zoom saves: `10:01:02 From Anna to Everyone:`, and then the message."""

import re
from collections.abc import Iterator

from da_component.plugin import Dialog, Source, Turn

_HEADING = re.compile(
    r"^((?:\d{4}-\d\d-\d\d\s)?\d\d:\d\d:\d\d)\s{1,3}From\s{1,2}([^:\n]{1,80}?)"
    r"(?:\s{1,2}[Tt]o\s[^:\n]{1,120}|\s{0,2}):",
    re.MULTILINE,
)
_REPLY = re.compile(r'\s*Replying to "(.{1,200})":?[ \t]*\n')


class ZoomChat:
    def recognises(self, source: Source) -> bool:
        return bool(_HEADING.match(source.head))

    def read(self, source: Source) -> Iterator[Dialog]:
        _, *fields = _HEADING.split(source.text.lstrip())
        turns = list(map(_turn, fields[::3], fields[1::3], fields[2::3]))
        if turns:
            yield Dialog(turns=turns)


def _turn(time: str, name: str, text: str) -> Turn:
    extra = {"timestamp": time}
    if reply := _REPLY.match(text):  # Zoom quotes the message that is answered.
        extra["replying_to"], text = reply[1], text[reply.end() :]
    return Turn(" ".join(text.split()), name, extra=extra)
