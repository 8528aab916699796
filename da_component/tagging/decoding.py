"""Turn the probabilities of boundaries into spans of words: by threshold, or with the acts.

Joint decoding lets the threshold's doubtful cuts compete. A turn falls into blocks, and each block
has a few candidate ways to be cut. The n-th candidates of all blocks make one segmentation of the
turn, so the classifier reads a turn at most eight times, however long it is.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from math import inf, log

import numpy as np

from da_component.contracts.parts import SequenceModel, UnitScores
from da_component.records.dialog import Word
from da_component.records.view import Floats, TurnView
from da_component.records.words import Range

_BLOCK_WORDS = 32
_OPEN_GAPS = 3
# Acts seldom outweigh more log odds than this, so costlier candidates are not classified.
_MOST_COST = 2.0
_LONG_SILENCE = 10.0
_SLOWEST_WORD = 1.0  # The seconds that are allowed for a word whose end is not known.


@dataclass(slots=True)
class Candidate:
    spans: list[Range]
    cost: float
    """The log odds of the boundaries that it gives up, against the threshold's choice."""


Block = list[Candidate]
"""The first is the threshold's choice."""


def with_silences(boundaries: Floats, words: Sequence[Word]) -> Floats:
    """Make a boundary certain wherever the speaker falls silent for long."""
    gaps, heard_until = [], inf
    for place, word in enumerate(words):
        if (start := word.start) is not None:
            if start - heard_until > _LONG_SILENCE:
                gaps.append(place - 1)
            heard_until = start
        heard_until = heard_until + _SLOWEST_WORD if word.end is None else word.end
    if gaps:
        boundaries = boundaries.copy()
        boundaries[gaps] = 1
    return boundaries


def cut_at(boundaries: Floats, threshold: float) -> list[Range]:
    """End a unit wherever the probability is above the threshold, and at the last word."""
    probabilities = boundaries.tolist()
    probabilities[-1] = inf
    spans, first = [], 0
    for stop, probability in enumerate(probabilities, 1):
        if probability > threshold:
            spans.append((first, stop))
            first = stop
    return spans


def find_candidates(spans: list[Range], boundaries: Floats, threshold: float) -> list[Block]:
    """Group the threshold's spans into blocks. The list is empty if no gap is in doubt."""
    if not 0 < threshold < 1:
        return []
    neutral = _log_odds(threshold)
    doubts = {
        stop: cost
        for stop, p in enumerate(boundaries[:-1].tolist(), 1)
        if 0 < p < 1 and (cost := abs(_log_odds(p) - neutral)) < _MOST_COST
    }
    blocks: list[Block] = []
    start, cuts = 0, set[int]()
    for _, stop in spans if doubts else ():
        # A block's edge cannot move, so it waits a while for a cut that is beyond doubt.
        if stop not in doubts or stop - start >= _BLOCK_WORDS:
            blocks.append(_block(start, stop, cuts, doubts))
            start, cuts = stop, set()
        else:
            cuts.add(stop)
    return blocks


def candidate_views(view: TurnView, blocks: list[Block]) -> list[TurnView]:
    """The turn as each further candidate cuts it. A block that has run out repeats its first."""
    return [
        replace(
            view,
            spans=[span for block in blocks for span in _nth(block, number).spans],
            notes=dict(view.notes),
        )
        for number in range(1, max(map(len, blocks), default=0))
    ]


def choose_candidates(
    view: TurnView, blocks: list[Block], results: Sequence[UnitScores], model: SequenceModel
) -> tuple[list[Range], UnitScores]:
    """Block by block, take the candidate whose boundaries and acts score best together.

    `results` are the classifier's, for the view and then for each of its `candidate_views`.
    """
    spans: list[Range] = []
    acts: list[Floats] = []
    dimensions: list[dict[str, str]] = []
    cues: list[dict[str, float]] = []
    unfit: list[bool] = []
    stops = [0] * len(results)
    for block in blocks:
        starts, stops = stops, [stop + len(_nth(block, n).spans) for n, stop in enumerate(stops)]
        # The turn goes on after all blocks but the last, as one in progress does.
        silence = view.silence if block is blocks[-1] else 0.0
        best, best_score = 0, -inf
        for number, candidate in enumerate(block) if len(block) > 1 else ():
            shown = replace(view, spans=spans[-1:] + candidate.spans, silence=silence)
            rows = np.array([*acts[-1:], *results[number].acts[starts[number] : stops[number]]])
            if (score := _act_score(*model.rescore(shown, rows)) - candidate.cost) > best_score:
                best, best_score = number, score
        chosen = slice(starts[best], stops[best])
        spans += block[best].spans
        acts += list(results[best].acts[chosen])
        dimensions += (results[best].dimensions or [])[chosen]
        cues += (results[best].cues or [])[chosen]
        unfit += (results[best].unfit or [False] * stops[best])[chosen]
    return spans, UnitScores(np.array(acts), dimensions or None, cues or None, unfit)


def _act_score(acts: Floats, fit: float) -> float:
    """How well the acts follow one another, and how clear each is. Even odds count for nothing."""
    return fit + float(np.log(2 * acts.max(1)).sum())


def _block(start: int, stop: int, cuts: set[int], doubts: dict[int, float]) -> Block:
    inside = (gap for gap in range(start + 1, stop) if gap in doubts)
    doubtful = sorted(inside, key=doubts.__getitem__)
    candidates = []
    for count in range(_OPEN_GAPS + 1):
        for flipped in combinations(doubtful[:_OPEN_GAPS], count):
            if (cost := sum(doubts[gap] for gap in flipped)) < _MOST_COST:
                edges = [start, *sorted(cuts.symmetric_difference(flipped)), stop]
                candidates.append(Candidate(list(pairwise(edges)), cost))
    return candidates


def _nth(block: Block, number: int) -> Candidate:
    return block[number if number < len(block) else 0]


def _log_odds(probability: float) -> float:
    return log(probability / (1 - probability))
