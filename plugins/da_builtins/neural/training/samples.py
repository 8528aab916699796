"""Labelled turns as samples of bounded length, with their labels in one table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from da_builtins.neural import context
from da_builtins.neural.prompt import find_prompt
from da_builtins.neural.spec import Spec
from da_builtins.prosody.times import word_times
from da_component.plugin import Floats, TurnView, Unit

NOT_LABELLED = -1


class Prompt(NamedTuple):
    row: int
    replied: bool
    words: list[str]


@dataclass(slots=True)
class Sample:
    words: list[str]
    times: Floats | None
    stops: list[int]
    """The end of each unit, in words."""
    first_unit: int
    """The first unit's row in the table of labels. The others follow it."""
    opens_turn: bool
    closes_turn: bool
    earlier: list[tuple[int, int]]
    """The rows of the latest earlier units, each with who said it."""
    earlier_ends: list[context.Ends]
    prompt: Prompt | None
    view: TurnView

    @property
    def silence(self) -> float | None:
        """Set if the corpus gives it as a turn in progress."""
        return (self.view.turn.extra or {}).get("silence") if self.closes_turn else None

    @property
    def cut_weight(self) -> float:
        """How many false cuts a missed one is worth, when the words have no times."""
        return max(1.0, (self.view.turn.extra or {}).get("cut_weight", 1.0))

    @property
    def coarse(self) -> bool:
        """Its units may hold several acts, so a gap inside one may still be a boundary."""
        return (self.view.turn.extra or {}).get("coarse") is True


@dataclass
class SampleSet:
    samples: list[Sample]
    allowed: NDArray[np.bool_]
    """A row for each unit, and a column for each act and then for each tag of each dimension."""
    cues: Floats
    """A row for each unit and a column for each cue. NaN is unknown."""
    first_acts: list[int]
    """The column of each unit's first act, or the one after the last."""

    @classmethod
    def of(cls, views: Sequence[TurnView], spec: Spec) -> "SampleSet":
        units = [unit for view in views for unit in view.reference]
        row_of = {id(unit): row for row, unit in enumerate(units)}
        samples: list[Sample] = []
        prompt_rows, passed_over = spec.prompt_rows(), set(spec.passed_over)
        for view in views:
            if (view.turn.extra or {}).get("context_only") is True:
                continue
            asked, replied = find_prompt(view.context, view.turn, passed_over)
            prompt = None
            if asked and prompt_rows:
                prompt = Prompt(
                    row_of.get(id(asked), NOT_LABELLED), replied, prompt_rows.shown(asked)
                )
            earlier = context.earlier_units(view.context, view.turn)
            rows = [(row_of.get(id(unit), NOT_LABELLED), speaker) for unit, speaker in earlier]
            ends = context.ends_of(earlier)
            first_unit = row_of[id(view.reference[0])]
            samples += _samples(view, spec.window, first_unit, rows, ends, prompt)
        cues = [[unit_cues(unit).get(cue, np.nan) for cue in spec.cues] for unit in units]
        first_acts = [spec.labels.index(u.acts[0]) if u.acts else len(spec.labels) for u in units]
        return cls(samples, _allowed(units, spec), np.array(cues, np.float32), first_acts)


def unit_cues(unit: Unit) -> dict[str, float]:
    cues = (unit.extra or {}).get("cues")
    return cues if isinstance(cues, dict) else {}


def head_sizes(spec: Spec) -> list[int]:
    """How many columns the acts have, and each dimension."""
    return [len(spec.labels), *map(len, spec.dimensions.values())] if spec.labels else []


def _samples(
    view: TurnView,
    window: int,
    first_unit: int,
    earlier: list[tuple[int, int]],
    earlier_ends: list[context.Ends],
    prompt: Prompt | None,
) -> Iterator[Sample]:
    times, spans = word_times(view), view.spans
    begin = 0
    while begin < len(spans):
        start, end = spans[begin][0], begin + 1
        while end < len(spans) and spans[end][1] - start <= window:
            end += 1
        # A unit longer than the window is known by its beginning.
        stops = [min(stop - start, window) for _, stop in spans[begin:end]]
        read = slice(start, start + stops[-1])
        yield Sample(
            view.words[read],
            None if times is None else times[read],
            stops,
            first_unit + begin,
            begin == 0,
            end == len(spans),
            earlier,
            earlier_ends,
            prompt,
            view,
        )
        begin = end


def _allowed(units: Sequence[Unit], spec: Spec) -> NDArray[np.bool_]:
    """Where a unit has no label, everything is allowed."""
    tables = [np.zeros((len(units), 0), bool)]
    if spec.labels:
        tables.append(_table([unit.acts for unit in units], spec.labels))
        for name, tags in spec.dimensions.items():
            wanted = [[u.dimensions[name]] if name in u.dimensions else [] for u in units]
            tables.append(_table(wanted, tags))
    return np.hstack(tables)


def _table(wanted: list[list[str]], names: list[str]) -> NDArray[np.bool_]:
    column = {name: place for place, name in enumerate(names)}
    table = np.zeros((len(wanted), len(names)), bool)
    rows = [row for row, each in enumerate(wanted) for _ in each]
    table[rows, [column[name] for each in wanted for name in each]] = True
    table[~table.any(axis=1)] = True
    return table
