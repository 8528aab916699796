"""Tag dialogs, but keep the cuts and acts that they came with, such as a reader's corrections."""

from collections.abc import Iterable, Iterator
from itertools import tee

from msgspec.structs import replace

from da_component.records.dialog import Dialog, Turn, Unit
from da_component.records.reference import labelled_units
from da_component.records.turn_input import checked_dialog
from da_component.tagging.model import Model
from da_component.tagging.pipeline import Step


def tag_keeping_acts(model: Model, dialogs: Iterable[Dialog]) -> Iterator[Dialog]:
    """The model fills in what is missing. It marks replies only in a dialog that has no marks."""
    originals, copies = tee(map(checked_dialog, dialogs))
    tagged = model.tag_steps(map(_with_units, copies), keep_units=True)
    for original, (dialog, steps) in zip(originals, tagged):
        marked = any(_is_marked(unit) for step in steps for unit in step.reference)
        turns = [_restored(*each, marked) for each in zip(original.turns, steps)]
        yield replace(dialog, turns=turns)


def _with_units(dialog: Dialog) -> Dialog:
    turns = [
        replace(turn, units=units, reference_units=None, known_act=None)
        if (units := turn.units or labelled_units(turn))
        else turn
        for turn in dialog.turns
    ]
    return replace(dialog, turns=turns)


def _is_marked(unit: Unit) -> bool:
    marks = unit.replies_to, unit.awaits, unit.promise, unit.repair
    return any(marks) or "marks" in unit.corrected


def _restored(original: Turn, step: Step, marked: bool) -> Turn:
    if not step.reference:
        return step.turn
    units = []
    for given, tagged in zip(step.reference, step.turn.units):
        unit = given if marked else replace(tagged, corrected=given.corrected, extra=given.extra)
        labelled = given if given.acts or given.confidence is not None else tagged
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
    # The turns of a live conversation may link by indexes that do not start at 0.
    index = original.index if marked and original.index is not None else step.turn.index
    return replace(step.turn, units=units, reference_units=original.reference_units, index=index)
