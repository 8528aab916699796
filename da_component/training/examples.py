"""Turn labelled dialogs into the views that plugins train on."""

import random
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from da_component import limits
from da_component.errors import InputError, located
from da_component.records.dialog import Dialog, Turn
from da_component.records.links import Renumbering, counted_from
from da_component.records.reference import labelled_units, place_units, without_labels
from da_component.records.view import TurnView
from da_component.tagging.manifest import TaggingDefaults
from da_component.tagging.results import main_act

_DEV_SHARE = 0.1
_MOST_DEV_TURNS = 10_000
_DEFAULTS = TaggingDefaults()


def labelled_views(
    dialogs: Iterable[Dialog], settings: TaggingDefaults = _DEFAULTS
) -> list[TurnView]:
    """A view of every turn that has labels. The other turns serve as context."""
    views = []
    for number, dialog in enumerate(dialogs, 1):
        earlier: list[Turn] = []
        renumbering = Renumbering()
        for index, turn in enumerate(dialog.turns):
            with located(f"dialog {number if dialog.id is None else dialog.id}, turn {index + 1}"):
                view = TurnView.of(turn, dialog.audio)
                if (units := labelled_units(turn)) and view.words:
                    view.spans, placed = place_units(view, units)
                    renumbering.note(index, view, units, range(len(placed)))
                    view.reference = renumbering.apply(placed)
                    views.append(view)
            view.context = earlier[-limits.CONTEXT_TURNS :]
            view.turn = replace(
                turn,
                units=view.reference,
                reference_units=None,
                main_act=main_act(view.reference, settings),
                index=index,
                notes=view.notes,
            )
            earlier.append(view.turn)
    return views


def hold_out(dialogs: Sequence[Dialog], seed: int) -> tuple[list[Dialog], list[Dialog]]:
    """Split off a tenth for development: whole dialogs, or with few of them the middle of each."""
    labelled = [dialog for dialog in dialogs if any(map(labelled_units, dialog.turns))]
    if not labelled:
        raise InputError(
            "no turn of the corpus has `units` or an `act`, so there is nothing to learn; in a "
            "table, head the labels' column 'act', or name it with --column act=NAME."
        )
    if len(labelled) >= 1 / _DEV_SHARE:
        random.Random(seed).shuffle(labelled)
        turns = sum(len(dialog.turns) for dialog in labelled)
        count = max(1, round(len(labelled) * min(_DEV_SHARE, _MOST_DEV_TURNS / turns)))
        return labelled[count:], labelled[:count]
    train, dev = [], []
    for dialog in labelled:
        places = [place for place, turn in enumerate(dialog.turns) if labelled_units(turn)]
        held = round(len(places) * _DEV_SHARE)
        if not held:
            train.append(dialog)
            continue
        # Not the end, since acts such as a goodbye occur nowhere else.
        middle = (len(places) - held) // 2
        first, stop = places[middle], places[middle + held]
        spared = dialog.turns[first:stop]
        unlabelled = map(without_labels, spared)
        turns_left = [*dialog.turns[:first], *unlabelled, *dialog.turns[stop:]]
        train.append(replace(dialog, turns=turns_left))
        dev.append(replace(dialog, turns=counted_from(first, spared)))
    # A corpus too small to spare anything is tuned on itself.
    return train, dev or train


def name_acts_by_dimensions(views: Iterable[TurnView]) -> None:
    """For a corpus with dimensions and no acts: a unit's act is its tags that apply, joined."""
    for view in views:
        for number, unit in enumerate(view.reference):
            if unit.dimensions:
                act = "+".join(tag for tag in unit.dimensions.values() if tag != "NA")
                view.reference[number] = replace(unit, act=act or "NA")


def tagset(views: Iterable[TurnView]) -> tuple[list[str], dict[str, list[str]]]:
    """The acts, and each dimension's tags."""
    labels: set[str] = set()
    dimensions: dict[str, set[str]] = {}
    for view in views:
        for unit in view.reference:
            labels.update(unit.acts)
            for dimension, tag in unit.dimensions.items():
                dimensions.setdefault(dimension, set()).add(tag)
    return sorted(labels), {dimension: sorted(tags) for dimension, tags in dimensions.items()}
