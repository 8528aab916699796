"""The bare variant of a dialog: lower case and no punctuation, as a recogniser gives it."""

import re
import unicodedata

from msgspec.structs import replace

from da_component.records.dialog import Dialog, Turn
from da_component.records.links import Renumbering
from da_component.records.reference import place_units
from da_component.records.view import TurnView
from da_component.records.word_breaks import join_words

_PLACEHOLDER = re.compile(r"[\[<{][\w -]+[\]>}]")
"""What stands for a redacted word or a noise, as "[name]" and "<unk>" do."""
_NOT_WORD = re.compile(r"[^\w\s]")


def bare_word(word: str) -> str:
    """Marks between letters or digits stay, as in "don't", "uh-huh" and "3.50"."""
    if word.isalnum():
        return word.lower()
    if placeholder := _PLACEHOLDER.match(word):
        return placeholder[0].lower()
    marks = {mark for mark in _NOT_WORD.findall(word) if unicodedata.category(mark)[0] == "P"}
    return word.strip("".join(marks)).lower()


def bare_dialog(dialog: Dialog) -> Dialog:
    renumbering = Renumbering()
    return replace(dialog, turns=[bare_turn(t, n, renumbering) for n, t in enumerate(dialog.turns)])


def bare_turn(turn: Turn, index: int = 0, renumbering: Renumbering | None = None) -> Turn:
    view = TurnView.of(turn)
    words = [bare_word(word) for word in view.words]
    labelled = turn.reference_units or turn.units
    placed = zip(*place_units(view, labelled)) if labelled else ()
    kept = {
        place: replace(unit, text=text, start_char=None, end_char=None)
        for place, ((first, stop), unit) in enumerate(placed)
        if (text := join_words(filter(None, words[first:stop])))
    }
    units = list(kept.values())
    if renumbering:
        renumbering.note(index, view, labelled, list(kept))
        units = renumbering.apply(units)
    timed = [replace(record, text=word) for record, word in zip(view.timed or (), words) if word]
    text = join_words(filter(None, words))
    return replace(
        turn, text=text, words=timed or None, units=units, reference_units=None, entities=None
    )
