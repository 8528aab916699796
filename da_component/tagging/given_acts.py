"""Tag dialogs, but keep the cuts and acts that they came with, such as a reader's corrections."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import tee

from msgspec.structs import replace

from da_component.records.dialog import Dialog, Turn, Unit
from da_component.records.labels import mostly_among
from da_component.records.links import counted_from
from da_component.records.reference import labelled_units
from da_component.records.turn_input import checked_dialog
from da_component.tagging.model import Model
from da_component.tagging.pipeline import Step

_MARKS = ("replies_to", "answer", "awaits", "promise", "repair")


def tag_keeping_acts(model: Model, dialogs: Iterable[Dialog]) -> Iterator[Dialog]:
    """The model fills in what is missing. A kind of mark that a dialog has is left as it is."""
    originals, copies = tee(map(checked_dialog, dialogs))
    tagged = model.tag_steps(map(_with_units, copies), keep_units=True)
    for original, (dialog, steps) in zip(originals, tagged):
        given = [unit for step in steps for unit in step.reference]
        marks = _given_marks(given)
        # Among acts of another tagset, a unit without one may fit none of them.
        fills = mostly_among(Counter(act for unit in given for act in unit.acts), model.labels)
        turns = [_restored(*each, marks, fills) for each in zip(original.turns, steps)]
        yield replace(dialog, turns=turns)


def _with_units(dialog: Dialog) -> Dialog:
    # The turns of a live conversation may link by indexes that do not start at 0.
    first = dialog.turns[0].index if dialog.turns else None
    turns = [
        replace(turn, units=units, reference_units=None, known_act=None)
        if (units := turn.units or labelled_units(turn))
        else turn
        for turn in counted_from(first, dialog.turns)
    ]
    return replace(dialog, turns=turns)


def _given_marks(units: list[Unit]) -> list[str]:
    """So a corpus with people's links still gets the model's promises."""
    if any("marks" in unit.corrected for unit in units):
        return list(_MARKS)
    given = [name for name in _MARKS if any(getattr(unit, name) for unit in units)]
    return [*given, "answer"] if "replies_to" in given else given


def _restored(original: Turn, step: Step, marks: list[str], fills: bool) -> Turn:
    if not step.reference:
        if fills:
            return step.turn
        blank = [
            replace(u, act=None, confidence=None, scores={}, dimensions={}) for u in step.turn.units
        ]
        return replace(step.turn, units=blank, main_act=None)
    units = []
    for given, tagged in zip(step.reference, step.turn.units):
        unit = replace(tagged, **{n: getattr(given, n) for n in (*marks, "corrected", "extra")})
        labelled = tagged if fills and not given.acts and given.confidence is None else given
        units.append(
            replace(
                unit,
                act=labelled.act,
                confidence=labelled.confidence,
                dimensions=labelled.dimensions,
                start=tagged.start if given.start is None else given.start,
                end=tagged.end if given.end is None else given.end,
            )
        )
    return replace(step.turn, units=units, reference_units=original.reference_units)
