"""Build a tagged turn from a view and its scores."""

from collections.abc import Iterator, Sequence

import numpy as np

from da_component.records.dialog import Unit
from da_component.records.view import Floats, TurnView
from da_component.tagging.manifest import TaggingDefaults

# Scores have six decimals. This is an array so that a product with it has double precision.
_MILLION = np.array([1e6])

ScoreRows = Iterator[tuple[int, Floats]]
"""For unit after unit, its best column and its rounded scores."""


def score_rows(acts: Sequence[Floats]) -> ScoreRows:
    """Of several turns at once, since numpy's calls cost more than its sums at this size."""
    if not acts:
        return iter(())
    rounded = np.rint((np.concatenate(acts) if len(acts) > 1 else acts[0]) * _MILLION) / _MILLION
    return zip(rounded.argmax(1).tolist(), rounded)


def scored_units(
    view: TurnView,
    rows: ScoreRows,
    tags: list[dict[str, str]] | None,
    labels: Sequence[str],
    reject_below: float,
) -> list[Unit]:
    """Takes one of the `rows` for each span."""
    units: list[Unit] = []
    for (first, stop), (best, scores) in zip(view.spans, rows):
        row = scores.tolist()
        act = labels[best] if row[best] >= reject_below else None
        dimensions = tags[len(units)] if tags and act else {}
        units.append(_unit(view, first, stop, act, row[best], dict(zip(labels, row)), dimensions))
    return units


def known_units(view: TurnView, act: str) -> list[Unit]:
    """The whole turn as one unit of an act that the caller knows."""
    return [_unit(view, 0, len(view.words), act, 1.0, {act: 1.0}, {})]


def unlabelled_units(view: TurnView) -> list[Unit]:
    """For a model that only segments."""
    return [_unit(view, first, stop, None, None, {}, {}) for first, stop in view.spans]


def main_act(units: Sequence[Unit], settings: TaggingDefaults) -> str | None:
    """The last act that is neither courtesy nor filler; else the last courtesy; else the last.

    A rejected unit leaves the turn without one, unless it is surely some courtesy or filler.
    """
    courtesy = filler = None
    for unit in reversed(units):
        act = unit.act
        if not isinstance(act, str):
            minor = {*settings.courtesy_acts, *settings.filler_acts}
            share = sum(score for name, score in unit.scores.items() if name in minor)
            if unit.scores and share < max(settings.reject_below, 0.5):
                return None
            continue
        if act in settings.courtesy_acts:
            courtesy = courtesy or act
        elif act in settings.filler_acts:
            filler = filler or act
        else:
            return act
    return courtesy or filler


def span_times(view: TurnView, first: int, stop: int) -> tuple[float | None, float | None]:
    """When a run of words starts and ends, as far as the turn tells."""
    if view.timed:
        words = view.timed[first:stop]
        start = next((word.start for word in words if word.start is not None), None)
        end = next((word.end for word in reversed(words) if word.end is not None), None)
    else:
        start = view.turn.start if first == 0 else None
        end = view.turn.end if stop == len(view.words) else None
    return start, end


def _unit(
    view: TurnView,
    first: int,
    stop: int,
    act: str | None,
    confidence: float | None,
    scores: dict[str, float],
    dimensions: dict[str, str],
) -> Unit:
    start_char, end_char = view.starts[first], view.ends[stop - 1]
    start, end = span_times(view, first, stop)
    text = view.turn.text[start_char:end_char]
    return Unit(text, start_char, end_char, act, confidence, start, end, dimensions, scores)
