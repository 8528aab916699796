"""Gather a corpus's units into turns, and its dialogs into splits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from da_component.plugin import InputError, Turn, Unit, Word


@dataclass
class Said:
    """One unit of one speaker."""

    speaker: str
    words: list[Word]
    act: str | list[str] | None
    """A list has the acts that it may be, and may be empty or repeat one."""
    dimensions: dict[str, str] = field(default_factory=dict)


def untimed(text: str) -> list[Word]:
    return [Word(piece) for piece in text.split()]


def as_turns(said: Iterable[Said]) -> list[Turn]:
    """A turn is a run of one speaker's units. Units without words are dropped."""
    runs = groupby((unit for unit in said if unit.words), key=lambda unit: unit.speaker)
    return [as_turn(list(run)) for _, run in runs]


def as_turn(run: Sequence[Said]) -> Turn:
    units = [_unit(said) for said in run]
    words = [word for unit in run for word in unit.words]
    timed = any(word.start is not None for word in words)
    text = " ".join(unit.text for unit in units)
    return Turn(text, run[0].speaker, words=words if timed else None, units=units)


def _unit(said: Said) -> Unit:
    act = said.act
    if isinstance(act, list):
        acts = list(dict.fromkeys(act))
        act = acts[0] if len(acts) == 1 else acts
    text = " ".join(word.text for word in said.words)
    return Unit(text, act=act or None, dimensions=said.dimensions)


def listed(path: Path) -> list[str]:
    """The names in one of a corpus's split files."""
    if not path.is_file():
        raise InputError(f"{path} is missing; it lists the dialogs of that split, one a line.")
    return path.read_text("utf-8").split()


def without_own_dev(names: Sequence[str], split: str, every: int) -> list[str]:
    """For a corpus with no development split, every so manyth training dialog becomes one."""
    return [name for n, name in enumerate(sorted(names)) if (n % every == 0) == (split == "dev")]
