"""Build a tagged turn from a view and its scores."""

from collections.abc import Sequence

from da_component.contracts.parts import UnitScores
from da_component.records.dialog import Unit
from da_component.records.view import TurnView
from da_component.tagging.manifest import TaggingDefaults


def scored_units(
    view: TurnView, scores: UnitScores, labels: Sequence[str], reject_below: float
) -> list[Unit]:
    """A unit for each span, with its scores to six decimals."""
    units: list[Unit] = []
    tags = scores.dimensions
    for (first, stop), exact in zip(view.spans, scores.acts.tolist()):
        # A float as large as 2**52 has no fraction. This rounds faster than `round` or numpy.
        row = [(score * 1e6 + 2.0**52 - 2.0**52) / 1e6 for score in exact]
        confidence = max(row)
        act = labels[row.index(confidence)] if confidence >= reject_below else None
        dimensions = tags[len(units)] if tags and act else {}
        units.append(_unit(view, first, stop, act, confidence, dict(zip(labels, row)), dimensions))
    for place, unfit in enumerate(scores.unfit or ()):
        if unfit:
            units[place] = _unit(view, *view.spans[place], None, None, {}, {})
    return units


def known_units(view: TurnView, act: str) -> list[Unit]:
    """The whole turn as one unit of an act that the caller knows."""
    return [_unit(view, 0, len(view.words), act, 1.0, {act: 1.0}, {})]


def cues_of_whole(scores: UnitScores) -> list[dict[str, float]]:
    """For a turn that becomes one unit. It promises, say, if any of its spans does."""
    cues = scores.cues
    return [{name: max(of_span[name] for of_span in cues) for name in cues[0]}] if cues else []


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
    start, end = view.span_times(first, stop)
    text = view.turn.text[start_char:end_char]
    return Unit(text, start_char, end_char, act, confidence, start, end, dimensions, scores)
