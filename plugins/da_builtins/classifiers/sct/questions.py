"""Every question that refines a pattern, with the units that answer yes, found all at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from da_builtins.classifiers.sct.patterns import FIRST_KEYWORD, FORMS, GAP, refine
from da_builtins.polygrams.table import Ints

_CODES = 0x110000


class Texts:
    """Encoded units in one array. Each is closed by a slot that holds no token."""

    def __init__(self, units: Sequence[str]) -> None:
        self.codes = np.fromiter(map(ord, GAP.join([*units, ""])), np.int64)
        self.slots = np.array([len(unit) + 1 for unit in units])
        self.starts = self.slots.cumsum() - self.slots


class Answers(NamedTuple):
    """Pairs of a question and a unit that says yes to it, ordered by question."""

    questions: Ints
    units: Ints
    """Places in the list of units that was asked about."""


def refined(pattern: str, question: int) -> str:
    rest, keyword = divmod(question, _CODES)
    return refine(pattern, *divmod(rest, len(FORMS)), chr(keyword))


def answers(pattern: str, texts: Texts, units: Ints) -> Answers:
    """The units all match the pattern, some in several ways. Any way counts."""
    slots = texts.slots[units]
    ends = slots.cumsum()
    starts = ends - slots
    owner = np.repeat(np.arange(len(units)), slots)
    place = np.arange(len(owner))
    codes = texts.codes[place + (texts.starts[units] - starts)[owner]]

    # For each gap, the slots at which it can begin, and those that lie after the first of them.
    openings = {}
    reached = place == starts[owner]
    for index, element in enumerate(pattern):
        if element == GAP:
            first = np.minimum.reduceat(np.where(reached, place, len(place)), starts)
            openings[index] = reached, (reached := place > first[owner])
        else:
            reached = np.append(False, (reached & (codes == ord(element)))[:-1])

    pairs = []
    is_keyword = codes >= FIRST_KEYWORD
    reached = place == (ends - 1)[owner]
    for index, element in reversed(list(enumerate(pattern))):
        closes_after = np.append(reached[1:], False)
        if element != GAP:
            reached = closes_after & (codes == ord(element))
            continue
        last = np.maximum.reduceat(np.where(reached, place, -1), starts)[owner]
        sides = [
            (left, right) for left in openings[index] for right in (closes_after, place + 1 < last)
        ]
        for form, (left, right) in enumerate(sides):
            at = (left & right & is_keyword).nonzero()[0]
            questions = (index * len(FORMS) + form) * _CODES + codes[at]
            pairs.append(questions * len(units) + owner[at])
        reached = place < last
    ordered = np.sort(np.concatenate(pairs))
    return Answers(*np.divmod(ordered[np.diff(ordered, prepend=-1) > 0], len(units)))
