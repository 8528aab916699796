"""Read the model-written and model-labelled text in written/."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from da_component import Dialog, Turn, Unit

FOLDER = Path(__file__).parent / "written"
_LABEL = re.compile(r"<([a-z_|]+)>")


def turn_of(units: Sequence[Unit], speaker: str | None = None, coarse: bool = False) -> Turn:
    text = " ".join(unit.text for unit in units)
    return Turn(text, speaker, units=list(units), extra={"coarse": True} if coarse else None)


def written_dialogs(pattern: str = "dialogs_*.txt") -> list[Dialog]:
    """A blank line ends a dialog. A line is `Speaker: <act> words <act|act> words`."""
    return [
        Dialog(id=f"{path.stem}-{number}", turns=[_turn(line) for line in block.splitlines()])
        for path in sorted(FOLDER.glob(pattern))
        for number, block in enumerate(re.split(r"\n\s*\n", _without_comments(path)))
    ]


def written_phrases() -> Iterator[Unit]:
    """Under a line `[act]`, lines of units with ` ; ` between them."""
    for path in sorted(FOLDER.glob("phrases_*.txt")):
        label = ""
        for line in _without_comments(path).splitlines():
            if heading := re.fullmatch(r"\[([a-z_|]+)\]", line.strip()):
                label = heading[1]
            else:
                yield from (_unit(label, text) for text in line.split(" ; ") if text.strip())


def _turn(line: str) -> Turn:
    speaker, _, said = line.partition(":")
    _, *parts = _LABEL.split(said)
    return turn_of([_unit(*pair) for pair in zip(parts[::2], parts[1::2])], speaker)


def _unit(label: str, text: str) -> Unit:
    return Unit(text.strip(), act=label.split("|") if "|" in label else label)


def _without_comments(path: Path) -> str:
    return re.sub(r"(?m)^# .*\n", "", path.read_text("utf-8")).strip()
