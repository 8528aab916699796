"""What is found of a text's structure, in characters."""

from dataclasses import dataclass, field
from typing import Literal

from da_component.records.words import Range

Kind = Literal["code", "table", "JSON", "heading"]


@dataclass(slots=True)
class Outline:
    breaks: list[int] = field(default_factory=list)
    """Where one block, such as a paragraph or a list's item, gives way to another."""
    markup: list[Range] = field(default_factory=list)
    """Marks that are not part of what is said, such as a bullet."""
    uncut: list[Range] = field(default_factory=list)
    """Stretches inside which no unit ends."""
    unspoken: list[tuple[int, int, Kind]] = field(default_factory=list)
    """Blocks that show something and say nothing."""

    def add_unspoken(self, start: int, end: int, kind: Kind) -> None:
        self.breaks += start, end
        self.uncut.append((start, end))
        self.unspoken.append((start, end, kind))


def overwritten(text: str, ranges: list[Range], filler: str) -> str:
    """The text with every character in the ranges replaced, so that offsets still hold."""
    parts: list[str] = []
    position = 0
    for start, end in sorted(ranges):
        start = max(start, position)
        if start < end:
            parts += text[position:start], filler * (end - start)
            position = end
    return "".join(parts) + text[position:]
