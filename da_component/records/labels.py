"""Count and change the labels of dialogs, whose spelling varies as people type them."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator

from msgspec.structs import replace

from da_component.records.dialog import Dialog, Unit
from da_component.records.reference import labelled_units

# Between two digits a mark is meant: 1-1 is not 11.
_SPACING = re.compile(r"(?<=[^\W\d])[\s_-]+(?=\w)|(?<=\d)[\s_-]+(?=[^\W\d_])")


def plain_name(label: str) -> str:
    """Without the differences of case and spacing that nobody means."""
    return _SPACING.sub("", label.strip().casefold())


def units_of(dialogs: Iterable[Dialog]) -> Iterator[Unit]:
    """Those that have an act."""
    return (u for d in dialogs for turn in d.turns for u in labelled_units(turn) if u.acts)


def count_labels(dialogs: Iterable[Dialog]) -> Counter[str]:
    return Counter(act for unit in units_of(dialogs) for act in unit.acts)


def is_guess(unit: Unit) -> bool:
    """Only a model gives a confidence, and the page takes it off what a person has checked."""
    return unit.confidence is not None


def mostly_among(counts: Counter[str], labels: Collection[str]) -> bool:
    """Whether these are of that tagset, but for a few additions."""
    return 2 * sum(count for act, count in counts.items() if act in labels) >= counts.total()


def spelt_as(dialogs: list[Dialog], labels: Collection[str]) -> list[Dialog]:
    """The dialogs with `Follow up` for `follow_up` and the like mended, if of that tagset."""
    counts, known = count_labels(dialogs), {plain_name(label): label for label in labels}
    meant = {a: known[plain_name(a)] for a in counts if a not in labels and plain_name(a) in known}
    if not (meant and mostly_among(counts, {*labels, *meant})):
        return dialogs
    return [relabelled(d, lambda unit: [meant.get(a, a) for a in unit.acts]) for d in dialogs]


def relabelled(dialog: Dialog, acts_of: Callable[[Unit], list[str] | None]) -> Dialog:
    def changed(unit: Unit) -> Unit:
        acts = acts_of(unit) if unit.acts else None
        return replace(unit, act=acts[0] if acts and len(acts) == 1 else acts)

    turns = [
        replace(turn, units=list(map(changed, units)), reference_units=None, known_act=None)
        if (units := labelled_units(turn))
        else turn
        for turn in dialog.turns
    ]
    return replace(dialog, turns=turns)
