"""Read model-written and model-labelled text. written/README.md gives its format."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, TypeVar

from da_component import Dialog, Turn, Unit
from da_component.plugin import Link, join_words

FOLDER = Path(__file__).parent / "written"
LANGUAGES = ["de", "fr", "es", "it", "pt", "nl", "ru", "ar", "id", "zh", "ja", "ko"]
"""Besides English."""

_LABEL = re.compile(r"<([a-z_|]+)((?: (?:[#^]\d+|=\w+|promise|again))*)> ?")
_PAUSE = re.compile(r"(?<!\S)//(?!\S)")
_OVERLAPS = {"~": False, "!": True}
_HELD_OUT = 25
T = TypeVar("T")


def turn_of(units: Sequence[Unit], speaker: str | None = None, coarse: bool = False) -> Turn:
    text = join_words(unit.text for unit in units)
    return Turn(text, speaker, units=list(units), extra={"coarse": True} if coarse else None)


def held_out(items: Sequence[T]) -> list[T]:
    """The part that is kept for development."""
    return list(items[::_HELD_OUT])


def without_held_out(items: Sequence[T]) -> list[T]:
    return [item for number, item in enumerate(items) if number % _HELD_OUT]


def written_dialogs(pattern: str = "dialogs_*.txt", language: str = "en") -> list[Dialog]:
    return [d for path in sorted(_folder(language).glob(pattern)) for d in read_written(path)]


def written_scenes(language: str = "en") -> list[Dialog]:
    """The dialogs that have every kind of label."""
    return written_dialogs("scenes_*.txt", language)


def written_phrases(language: str = "en") -> Iterator[Unit]:
    for path in sorted(_folder(language).glob("phrases_*.txt")):
        label = ""
        for line in without_comments(path).splitlines():
            if heading := re.fullmatch(r"\[([a-z_|]+)\]", line.strip()):
                label = heading[1]
            else:
                texts = filter(None, map(str.strip, line.split(" ; ")))
                yield from (Unit(text, act=_acts(label)) for text in texts)


def read_written(path: Path) -> list[Dialog]:
    return parse_written(without_comments(path), path.stem)


def parse_written(text: str, name: str) -> list[Dialog]:
    """A turn's `extra` may hold `interrupts`, and `pauses`: where in its text it is unfinished."""
    dialogs = []
    for number, block in enumerate(re.split(r"\n\s*\n", text)):
        opened: dict[str, Link] = {}
        turns = [_turn(line, index, opened) for index, line in enumerate(block.splitlines())]
        dialogs.append(Dialog(id=f"{name}-{number}", turns=turns))
    return dialogs


def _turn(line: str, index: int, opened: dict[str, Link]) -> Turn:
    head, _, said = line.partition(":")
    _, *parts = _LABEL.split(said.replace("\\n", "\n"))
    stretches: list[str] = [""]
    units: list[Unit] = []
    for label, marks, text in zip(parts[::3], parts[1::3], parts[2::3]):
        first, *rest = pieces = [piece.strip(" ") for piece in _PAUSE.split(text)]
        stretches[-1:] = [_joined([stretches[-1], first]), *rest]
        fields = _marks(marks.split(), Link(index, len(units)), opened)
        units.append(Unit(_joined(pieces).strip(), act=_acts(label), **fields))
    *paused, whole = (text.strip() for text in accumulate(stretches, lambda *two: _joined(two)))
    details: dict[str, Any] = {"pauses": [len(text) for text in paused if text]} if paused else {}
    if head[-1] in _OVERLAPS:
        details["interrupts"] = _OVERLAPS[head[-1]]
    return Turn(whole, head.rstrip("~!"), units=units, extra=details or None)


def _marks(marks: list[str], place: Link, opened: dict[str, Link]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for mark in marks:
        if mark[0] == "#":
            fields["awaits"], opened[mark[1:]] = True, place
        elif mark[0] == "^":
            fields["replies_to"] = opened[mark[1:]]
        elif mark[0] == "=":
            fields["answer"] = mark[1:]
        elif mark == "again":
            fields["repair"] = "repeat"
        else:
            fields[mark] = True
    return fields


def _joined(pieces: Sequence[str]) -> str:
    """No space follows a line break between pieces, and code keeps its indentation."""
    text = ""
    for piece in filter(None, pieces):
        text = join_words([text, piece]) if text and text[-1] != "\n" else text + piece
    return text


def _acts(label: str) -> str | list[str]:
    return label.split("|") if "|" in label else label


def _folder(language: str) -> Path:
    return FOLDER if language == "en" else FOLDER / language


def without_comments(path: Path) -> str:
    return re.sub(r"(?m)^# .*\n", "", path.read_text("utf-8")).strip()
