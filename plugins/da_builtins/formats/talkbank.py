"""TalkBank's CHAT, of CHILDES and CLAN: `*MOT:` begins an utterance, and `%mor:` a note on it."""

import re
from collections.abc import Iterator

from da_component.plugin import Dialog, InputError, Source, Turn

_TIER = re.compile(r"([*%@])([^:\n]*)(?::\s*(.*))?", re.DOTALL)
_EXCERPT = re.compile(r"(?:[*@\t].*\n){0,20}\*\w+:\s.*\n%\w+:\s")
_BULLET = re.compile(r"[\x15•][^\x15•]{0,200}?(\d{1,12})_(\d{1,12})[\x15•]")
# Codes in brackets, events, pauses, omitted words, linkers and the marks of special forms.
_CODE = re.compile(
    r"\[[^\[\]]*\]|&[=*{}]\S+|\([\d:.]{0,9}\.\d{0,9}\)|(?<!\S)(?:0\S*|www|\+[<^,+\"]|[‡„])(?!\S)"
    r"|\+(?=\.\.\.)|(?<!\S)\+[/\"!.]*(?=[.?](?!\S))|@[\w:$]+|&[-+~]?|[<>()⌈⌉⌊⌋↑↓^]|(?<=\w):"
)


class Talkbank:
    def recognises(self, source: Source) -> bool:
        if source.suffix == ".cha" or source.head.startswith(("@UTF8", "@Begin")):
            return True
        return bool(_EXCERPT.match(source.head))

    def read(self, source: Source) -> Iterator[Dialog]:
        turns, notes = [], []
        number = 1
        for tier in re.split(r"\n(?![ \t])", source.text):
            if found := _TIER.fullmatch(tier.strip()):
                turn = _turn(found[2], found[3] or "") if found[1] == "*" else None
                if turn:
                    turns.append(turn)
                elif found[1] != "%":
                    notes.append({"text": tier.strip()})
            elif tier.strip():
                raise InputError(
                    f"line {number}: a line of CHAT begins with *, %, @ or a tab; mend it."
                )
            number += tier.count("\n") + 1
        if turns:
            yield Dialog(turns=turns, extra={"unspoken_messages": notes} if notes else None)


def _turn(speaker: str, written: str) -> Turn | None:
    times = [int(time) / 1000 for span in _BULLET.findall(written) for time in span]
    text = " ".join(_CODE.sub("", _BULLET.sub("", written)).split())
    if not any(map(str.isalnum, text)):
        return None
    return Turn(text, speaker, start=min(times, default=None), end=max(times, default=None))
