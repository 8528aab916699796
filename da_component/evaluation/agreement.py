"""How far two coders agree, as Cohen's kappa."""

import os
from collections import Counter
from collections.abc import Iterable
from typing import Any

from da_component.errors import InputError
from da_component.evaluation.intervals import kappa_interval
from da_component.evaluation.measures import kappa
from da_component.evaluation.pairing import paired_units
from da_component.files.reading import read_dialogs
from da_component.records.dialog import Dialog
from da_component.records.labels import count_labels, plain_name, units_of

_FEWEST_DIALOGS = 10

Labels = Iterable[Dialog] | str | os.PathLike[str]


def agreement(one: Labels, other: Labels) -> dict[str, Any]:
    """Compare the units that both coders labelled.

    Args:
        one: A coder's dialogs, or their path.
        other: The same of the other coder. Units are paired by their dialog's id and their text,
            or by their text alone if the two have no id in common.
    """
    both = [
        list(
            read_dialogs(each, default_split="test")
            if isinstance(each, str | os.PathLike)
            else each
        )
        for each in (one, other)
    ]
    # Case and spacing do not part two coders.
    labels = count_labels([*both[0], *both[1]])
    usual = {plain_name(label): label.casefold() for label, _ in reversed(labels.most_common())}
    spelt = {label: usual[plain_name(label)] for label in labels}
    by_dialog: dict[int, list[tuple[str, str]]] = {}
    for number, *units in paired_units(*both):
        if all(acts := [[spelt[act] for act in unit.acts] for unit in units]):
            by_dialog.setdefault(number, []).append(_pair(*acts))
    pairs = [pair for found in by_dialog.values() for pair in found]
    if not pairs:
        raise InputError("no unit has a label from both coders; their texts and cuts must agree.")
    groups = by_dialog.values() if len(by_dialog) >= _FEWEST_DIALOGS else [[p] for p in pairs]
    counts = Counter(pairs)
    return {
        "units": len(pairs),
        "unpaired_units": [len([*units_of(dialogs)]) - len(pairs) for dialogs in both],
        "agreement": sum(a == b for a, b in pairs) / len(pairs),
        "kappa": kappa(counts),
        "kappa_interval": kappa_interval(list(map(Counter, groups))),
        "labels": {label: _of_label(counts, label) for label in sorted({*sum(counts, ())})},
        "disagreements": [
            {"one": a, "other": b, "count": n} for (a, b), n in counts.most_common() if a != b
        ],
    }


def _pair(one: list[str], other: list[str]) -> tuple[str, str]:
    """Labels of several acts agree if they share one."""
    return next(((act, act) for act in one if act in other), (one[0], other[0]))


def _of_label(counts: Counter[tuple[str, str]], label: str) -> dict[str, Any]:
    """As if the only choice were whether to give this label."""
    binary: Counter[tuple[str, str]] = Counter()
    for (a, b), count in counts.items():
        binary[label * (a == label), label * (b == label)] += count
    agreed = binary[label, label]
    return {
        "one": agreed + binary[label, ""],
        "other": agreed + binary["", label],
        "both": agreed,
        "kappa": kappa(binary),
    }
