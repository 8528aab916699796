"""The forms in which the same dialogs are measured."""

from collections.abc import Iterable

from msgspec.structs import replace

from da_component import Dialog
from da_component.records.bare import bare_dialog


def untimed(dialogs: Iterable[Dialog]) -> list[Dialog]:
    return [replace(d, turns=[replace(turn, words=None) for turn in d.turns]) for d in dialogs]


def conditions(dialogs: list[Dialog]) -> dict[str, list[Dialog]]:
    bare = [bare_dialog(dialog) for dialog in dialogs]
    forms = {"punctuated": untimed(dialogs), "bare": untimed(bare)}
    if any(turn.words for dialog in dialogs for turn in dialog.turns):
        forms["bare with times"] = bare
    return forms
