"""Gather a corpus's units into turns, and its dialogs into splits."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from da_component.plugin import Answer, InputError, Link, Turn, Unit, Word


@dataclass
class Said:
    """One unit of one speaker."""

    speaker: str
    words: list[Word]
    act: str | list[str] | None
    """A list has the acts that it may be, and may be empty or repeat one."""
    dimensions: dict[str, str] = field(default_factory=dict)
    names: Sequence[Hashable] = ()
    """By which later units link to it. A unit takes a name over from an earlier one."""
    replies_to: Sequence[Hashable] = ()
    """The first of these names that an earlier turn has gives its link."""
    answer: Answer | None = None
    awaits: bool = False


def untimed(text: str) -> list[Word]:
    return [Word(piece) for piece in text.split()]


def as_turns(said: Iterable[Said]) -> list[Turn]:
    """A turn is a run of one speaker's units. Units without words are dropped."""
    runs = groupby((unit for unit in said if unit.words), key=lambda unit: unit.speaker)
    turns: list[Turn] = []
    places: dict[Hashable, Link] = {}
    for index, (_, units) in enumerate(runs):
        run = list(units)
        turns.append(as_turn(run, places))
        places |= {name: Link(index, n) for n, unit in enumerate(run) for name in unit.names}
    return turns


def as_turn(run: Sequence[Said], places: dict[Hashable, Link] | None = None) -> Turn:
    units = [_unit(said, places or {}) for said in run]
    words = [word for unit in run for word in unit.words]
    timed = any(word.start is not None for word in words)
    text = " ".join(unit.text for unit in units)
    return Turn(text, run[0].speaker, words=words if timed else None, units=units)


def _unit(said: Said, places: dict[Hashable, Link]) -> Unit:
    act = said.act
    if isinstance(act, list):
        acts = list(dict.fromkeys(act))
        act = acts[0] if len(acts) == 1 else acts
    text = " ".join(word.text for word in said.words)
    return Unit(
        text,
        act=act or None,
        dimensions=said.dimensions,
        replies_to=next((places[name] for name in said.replies_to if name in places), None),
        answer=said.answer,
        awaits=said.awaits,
    )


def listed(path: Path) -> list[str]:
    """The names in one of a corpus's split files."""
    if not path.is_file():
        raise InputError(f"{path} is missing; it lists the dialogs of that split, one a line.")
    return path.read_text("utf-8").split()


def without_own_dev(names: Sequence[str], split: str, every: int) -> list[str]:
    """For a corpus with no development split, every so manyth training dialog becomes one."""
    return [name for n, name in enumerate(sorted(names)) if (n % every == 0) == (split == "dev")]
