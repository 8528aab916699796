"""Lay a turn's structure over its words, and hold the model's cuts and acts to it.

The parts of a model are shown the words without their markup. A word that is markup alone, such
as a list's marker, becomes part of its neighbour, so no unit can end between the two.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from msgspec.structs import replace

from da_component.contracts.parts import UnitScores
from da_component.records.dialog import Word
from da_component.records.view import Floats, TurnView
from da_component.records.words import Range
from da_component.tagging.structure.blocks import BULLETS, find_outline
from da_component.tagging.structure.outline import Kind, Outline, overwritten

UNSPOKEN_ACT = "other"

_SIGN = re.compile(f"[\n\r\x85\u2028\u2029*_`{{[{BULLETS}]").search
_FIRST_SIGNS = (*"-–—+( 123456789", "##")
# The model reads no further into code, a table or JSON.
_MOST_UNSPOKEN_WORDS = 12


@dataclass(slots=True)
class Layout:
    """In terms of the words that the model is shown."""

    stops: list[int]
    """The word after each block's last, but for the turn's last block."""
    uncut: list[Range]
    unspoken: dict[Range, Kind]
    hidden_words: int
    markup_units: int
    """How many of the given units are markup alone."""

    def constrain(self, boundaries: Floats) -> Floats:
        boundaries = boundaries.copy()  # The segmenter may share its own among equal turns.
        for first, stop in self.uncut:
            boundaries[first : stop - 1] = 0
        boundaries[[stop - 1 for stop in self.stops]] = 1
        return boundaries

    def relabel(self, view: TurnView, scores: UnitScores, labels: Sequence[str]) -> UnitScores:
        """Give each unit that says nothing the act for such units, if the model has it."""
        rows = [row for row, span in enumerate(view.spans) if span in self.unspoken]
        if not rows or UNSPOKEN_ACT not in labels:
            return scores
        acts, cues = scores.acts.copy(), scores.cues
        acts[rows] = [label == UNSPOKEN_ACT for label in labels]
        # A question inside JSON awaits no reply. A turn in progress needs its last unit's cues.
        if cues and view.silence is None:
            cues = list(cues)
            for row in rows:
                cues[row] = dict.fromkeys(cues[row], 0.0)
        return replace(scores, acts=acts, cues=cues)


def lay_out(view: TurnView) -> Layout | None:
    """Change the view's words, and its spans if it has any. None is for a turn of plain text."""
    text = view.turn.text
    if not (_SIGN(text) or text.startswith(_FIRST_SIGNS) or "1. " in text or "1) " in text):
        return None
    outline = find_outline(text)
    if not (outline.breaks or outline.markup or outline.uncut):
        return None
    return _lay_out(view, outline)


def _timed_over(view: TurnView, word: Word, run: Range) -> Word:
    start, end = view.span_times(*run)
    return replace(word, start=start, end=end)


def _lay_out(view: TurnView, outline: Outline) -> Layout | None:
    starts, ends, count = view.starts, view.ends, len(view.words)

    def words_in(start: int, end: int) -> Range:
        return bisect_right(ends, start), bisect_left(starts, end)

    unmarked = overwritten(view.turn.text, outline.markup, " ")
    shown = ["".join(unmarked[start:end].split()) for start, end in zip(starts, ends)]
    if not any(shown):
        return None
    edges = {bisect_left(starts, place) for place in outline.breaks}
    unspoken: list[tuple[Range, Kind]] = []
    for start, end, kind in sorted(outline.unspoken):
        first, stop = words_in(start, end)
        if not unspoken or first >= unspoken[-1][0][1]:
            unspoken.append(((first, stop), kind))
            edges.difference_update(range(first, stop))
            edges.update((first, stop))
            hidden = range(first + _MOST_UNSPOKEN_WORDS, stop)
            shown[hidden.start : stop] = [""] * len(hidden)
    # A block of markup alone, such as a rule, goes with the block before it.
    blocks = [block for block in pairwise(sorted({0, count, *edges})) if any(shown[slice(*block)])]
    block_starts = [first for first, _ in blocks[1:]]

    kept: list[int] = []
    firsts: list[int] = []  # The first of the turn's words that each kept one stands for.
    markup_units = 0
    for first, stop in pairwise(sorted({0, count, *block_starts, *(f for f, _ in view.spans)})):
        if not any(shown[first:stop]):
            shown[first] = view.words[first]
            markup_units += 1
        visible = [word for word in range(first, stop) if shown[word]]
        kept += visible
        firsts += first, *visible[1:]

    def renumbered(first: int, stop: int) -> Range:
        return bisect_left(kept, first), bisect_left(kept, stop)

    runs = list(pairwise([*firsts, count]))
    if view.timed:
        view.timed = [_timed_over(view, view.timed[word], run) for word, run in zip(kept, runs)]
    view.words = [shown[word] for word in kept]
    view.starts = tuple(starts[first] for first, _ in runs)
    view.ends = tuple(ends[stop - 1] for _, stop in runs)
    view.spans = [renumbered(*span) for span in view.spans]
    uncut = (renumbered(*words_in(*stretch)) for stretch in outline.uncut)
    return Layout(
        [bisect_left(kept, first) for first in block_starts],
        [(first, stop) for first, stop in uncut if stop - first > 1],
        {renumbered(*span): kind for span, kind in unspoken},
        count - len(kept),
        markup_units,
    )
