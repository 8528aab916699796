"""Labelled turns as samples of bounded length, with their labels in one table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from da_builtins.neural import context
from da_builtins.neural.spec import Spec
from da_builtins.prosody.times import word_times
from da_component.plugin import Floats, TurnView, Unit

NOT_LABELLED = -1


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
    view: TurnView

    @property
    def coarse(self) -> bool:
        """Its units may hold several acts, so a gap inside one may still be a boundary."""
        return (self.view.turn.extra or {}).get("coarse") is True


@dataclass
class SampleSet:
    samples: list[Sample]
    allowed: NDArray[np.bool_]
    """A row for each unit, and a column for each act and then for each tag of each dimension."""

    @classmethod
    def of(cls, views: Sequence[TurnView], spec: Spec) -> "SampleSet":
        units = [unit for view in views for unit in view.reference]
        row_of = {id(unit): row for row, unit in enumerate(units)}
        samples: list[Sample] = []
        for view in views:
            earlier = context.earlier_units(view.context, view.turn)
            rows = [(row_of.get(id(unit), NOT_LABELLED), speaker) for unit, speaker in earlier]
            ends = context.ends_of(earlier)
            samples += _samples(view, spec.window, row_of[id(view.reference[0])], rows, ends)
        return cls(samples, _allowed(units, spec))


def head_sizes(spec: Spec) -> list[int]:
    """How many columns the acts have, and each dimension."""
    return [len(spec.labels), *map(len, spec.dimensions.values())] if spec.labels else []


def _samples(
    view: TurnView,
    window: int,
    first_unit: int,
    earlier: list[tuple[int, int]],
    earlier_ends: list[context.Ends],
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
