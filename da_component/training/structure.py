"""Decide whether a new model follows the writer's structure, and train it on what it will see."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from da_component.records.view import TurnView
from da_component.tagging.structure.layout import UNSPOKEN_ACT, Layout, lay_out

# A few slips in the labels are no convention.
_MOST_CONTRADICTED = 0.1


def agrees_with_structure(views: Sequence[TurnView], labels: Sequence[str]) -> bool:
    """Not if every turn is one unit, or if its lists and code are cut or labelled otherwise."""
    if all(len(view.spans) == 1 for view in views):
        return False
    agreements: list[bool] = []
    for view in map(replace, views):
        if layout := lay_out(view):
            agreements += _agreements(view, layout, UNSPOKEN_ACT in labels)
    return agreements.count(False) <= _MOST_CONTRADICTED * len(agreements)


def _agreements(view: TurnView, layout: Layout, has_act: bool) -> Iterable[bool]:
    stops = {stop for _, stop in view.spans}
    yield from (stop in stops for stop in layout.stops)
    yield from (stops.isdisjoint(range(first + 1, stop)) for first, stop in layout.uncut)
    yield from [False] * layout.markup_units
    for span, unit in zip(view.spans, view.reference):
        if has_act and unit.acts and span in layout.unspoken:
            yield UNSPOKEN_ACT in unit.acts
