"""Bring the corpora's spelling and units nearer to what users send and expect."""

import re
from collections.abc import Callable
from random import Random

from msgspec.structs import replace

from da_component import Dialog, Turn, Unit, Word
from recipes.en_general.cues import WANTS_YES

_ASKS = re.compile(
    r"(wh(at|o|ere|en|y|ich)|how|is|are|am|was|do|does|did|can|could|will|would|should|may)\b"
)
_PRONOUN_I = re.compile(r"i($|\W)")
_SHORT_PAUSE, _CUT_WEIGHT = 0.25, 2.5
_RECEIPT = re.compile(
    r"(?i)(?:(?:oh|um|uh|well|so|but|and),? )?"
    r"(?:(?:yeah|yes|yep|okay|ok|alright|mm-hmm|uh-huh)[,.]? |(?:right|no)[,.] )+"
)
_AGREES = re.compile(r"(?i)(that's|it is|it's true|i agree|i think so|exactly|sure|of course)\b")
_YES_NO = "yes_no_question"
_PERSONAL = re.compile(
    r"(?P<number>\b(?:\d+|(?i:zero|two|three|four|five|six|seven|eight|nine))\b)"
    r"|(?P<name>(?<=[a-z] )[A-Z][a-z]+\b)"
)
_PLACEHOLDERS = {
    "number": ["number", "number", "num", "pii", "digits", "redacted", "account_number", "date"],
    "name": ["name", "name", "person", "pii", "redacted", "location", "letter", "address", "unk"],
}


def tidied(dialog: Dialog, draw: Random) -> Dialog:
    """With capitals and a mark after every unit, as a careful writer or a recogniser gives."""
    return replace(dialog, turns=[_tidied(turn, draw) for turn in dialog.turns])


def _tidied(turn: Turn, draw: Random) -> Turn:
    units, capital = [], True
    for unit in turn.units:
        text = " ".join(w.capitalize() if _PRONOUN_I.match(w) else w for w in unit.text.split())
        if text[-1].isalnum():
            text += _mark(unit, draw)
        units.append(replace(unit, text=text[0].upper() + text[1:] if capital else text))
        capital = text[-1] in ".?!"
    return _rewritten(turn, units)


def _mark(unit: Unit, draw: Random) -> str:
    if {"abandoned", "hold"} & set(unit.acts):
        return draw.choices(["", ",", "...", "."], [2, 4, 2, 2])[0]
    asks = any("question" in act for act in unit.acts) and _ASKS.match(unit.text.lower())
    return "?" if asks else "."


def with_our_cuts(meeting: Dialog) -> Dialog:
    """With no pause between, "so | I think" and "you moved | right?" are each one unit.

    "Yeah, I think" is two.
    """
    turns = [_with_receipts_cut(_joined(turn)) for turn in meeting.turns]
    return _with_our_receipts(replace(meeting, turns=turns))


def _with_our_receipts(dialog: Dialog) -> Dialog:
    """ "Yeah" accepts what wants a yes. After anything else the meetings' labels are a toss-up."""
    turns, asked = [], False
    for turn in dialog.turns:
        units = [
            replace(unit, act="acknowledge") if not asked and _is_receipt(unit) else unit
            for unit in turn.units
        ]
        turns.append(replace(turn, units=units))
        acts = [unit.acts for unit in turn.units if not _is_receipt(unit)]
        asked = any(WANTS_YES.intersection(each) for each in acts[-2:]) if acts else asked
    return replace(dialog, turns=turns)


def _is_receipt(unit: Unit) -> bool:
    either = not {"accept", "acknowledge"}.isdisjoint(unit.acts)
    return either and bool(_RECEIPT.fullmatch(f"{unit.text} ")) and "no" not in unit.text.lower()


def with_eager_cuts(dialog: Dialog) -> Dialog:
    """In speech a missed cut loses an act, and a false one seldom changes any."""
    turns = [replace(t, extra={**(t.extra or {}), "cut_weight": _CUT_WEIGHT}) for t in dialog.turns]
    return replace(dialog, turns=turns)


def _with_receipts_cut(turn: Turn) -> Turn:
    units = []
    for unit in turn.units:
        found = _RECEIPT.match(unit.text)
        rest = unit.text[found.end() :] if found else ""
        if found and unit.acts and len(rest.split()) > 2 and not _AGREES.match(rest):
            acts = ["reject"] if "no" in found[0].lower() else ["acknowledge", "accept"]
            units += [Unit(found[0].strip(), act=acts), replace(unit, text=rest)]
        else:
            units.append(unit)
    return _rewritten(turn, units)


def _joined(turn: Turn) -> Turn:
    units: list[Unit] = []
    words, first = turn.words or [], 0
    for unit in turn.units:
        runs_on = bool(units and words) and _runs_on(words[first - 1], words[first])
        if runs_on and _is_filler(units[-1]):
            units[-1] = replace(unit, text=f"{units[-1].text} {unit.text}")
        elif runs_on and _is_tag(unit) and {"statement", _YES_NO} & set(units[-1].acts):
            units[-1] = replace(unit, text=f"{units[-1].text.rstrip('.?!,')}, {unit.text.lower()}")
        else:
            units.append(unit)
        first += len(unit.text.split())
    return _rewritten(turn, units)


def _runs_on(last: Word, following: Word) -> bool:
    return last.end is None or following.start is None or following.start - last.end < _SHORT_PAUSE


def _is_filler(unit: Unit) -> bool:
    return unit.acts[:1] == ["hold"] and len(unit.text.split()) <= 3 and unit.text[-1] not in ".?!"


def _is_tag(unit: Unit) -> bool:
    return unit.act == _YES_NO and len(unit.text.split()) <= 2


def _rewritten(turn: Turn, units: list[Unit]) -> Turn:
    """The same words and times, spelt as in these units."""
    written = [word for unit in units for word in unit.text.split()]
    words = turn.words and [replace(word, text=text) for word, text in zip(turn.words, written)]
    return replace(turn, text=" ".join(written), words=words, units=units)


def redacted(dialog: Dialog, draw: Random) -> Dialog:
    """With placeholders for numbers and names, as call centres keep their transcripts."""
    frame = draw.choices(["[{}]", "<{}>", "{{{}}}"], [6, 2, 1])[0]
    recase = draw.choice([str.lower, str.lower, str.upper])

    def hidden(found: re.Match[str]) -> str:
        return frame.format(recase(draw.choice(_PLACEHOLDERS[str(found.lastgroup)])))

    return with_units(dialog, lambda unit: replace(unit, text=_PERSONAL.sub(hidden, unit.text)))


def decided(dialog: Dialog) -> Dialog:
    """Written text lists the better of two readings first."""
    return with_units(dialog, lambda unit: replace(unit, act=unit.acts[0]))


def with_units(dialog: Dialog, change: Callable[[Unit], Unit]) -> Dialog:
    return replace(dialog, turns=[_changed(turn, change) for turn in dialog.turns])


def _changed(turn: Turn, change: Callable[[Unit], Unit]) -> Turn:
    """What stands between the units, such as a line break, stays."""
    units, text, rest = [change(unit) for unit in turn.units], "", turn.text
    for old, new in zip(turn.units, units):
        between, _, rest = rest.partition(old.text)
        text += between + new.text
    return replace(turn, text=text, units=units)
