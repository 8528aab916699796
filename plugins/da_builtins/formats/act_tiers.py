"""A tier `NAME acts` labels the speech on the tier `NAME`, as in the files that we write."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from operator import itemgetter

from msgspec.structs import replace

from da_builtins.formats.tiers import Annotation, Tier
from da_builtins.formats.turns import Run, timed_words
from da_component.plugin import Dialog

SECONDS_A_CHARACTER = 0.07
"""The pace at which our writers lay out words whose times are unknown."""
_ROUNDING = 0.0015


def act_tiers(tiers: Sequence[Tier]) -> dict[Tier, Tier]:
    """Each tier of speech that has a tier of acts, with that."""
    named = {tier.name: tier for tier in tiers}
    return {tier: acts for tier in tiers if (acts := named.get(f"{tier.name} acts"))}


def unit_runs(speech: Tier, acts: Tier) -> Iterator[Run]:
    """A run for each label, and for each annotation that has none."""
    speaker = speech.participant or (speech.speaker and speech.name)
    labels = acts.annotations
    pieces = (piece for said in speech.annotations for piece in _pieces(said, labels))
    for place, group in groupby(pieces, itemgetter(0)):
        parts = [timed_words(text, start, end) for _, (start, end, text) in group]
        if place is None:
            yield from (Run(words, speaker, acts=[]) for words in parts)
        else:
            named = [act.strip() for act in labels[place][2].split("|") if act.strip()]
            yield Run([word for words in parts for word in words], speaker, acts=named)


def without_made_up_times(dialog: Dialog) -> Dialog:
    """Times that only follow from the length of the text would pass for talk time."""
    units = [unit for turn in dialog.turns for unit in turn.units]
    spans = [(u.start, u.end, u.text) for u in units if u.start is not None and u.end is not None]
    paced = sum(abs(b - a - len(text) * SECONDS_A_CHARACTER) < _ROUNDING for a, b, text in spans)
    if 2 * paced <= len(units):
        return dialog
    # The source's own starts, if it had any, have left gaps or overlaps.
    ends = [0.0, *(end for _, end, _ in spans)]
    joined = all(abs(start - end) < _ROUNDING for (start, _, _), end in zip(spans, ends))
    turns = [
        replace(
            turn,
            start=None if joined else turn.start,
            end=None,
            words=None,
            units=[replace(unit, start=None, end=None) for unit in turn.units],
        )
        for turn in dialog.turns
    ]
    return replace(dialog, turns=turns)


def _pieces(said: Annotation, labels: list[Annotation]) -> Iterator[tuple[int | None, Annotation]]:
    """An annotation's words, each under the label that lies over it, or under None.

    A boundary that was dragged a little on one tier alone changes nothing.
    """
    start, end, text = said
    first = max(0, bisect_right(labels, start, key=itemgetter(0)) - 1)
    shared = {
        place: min(end, labels[place][1]) - max(start, labels[place][0])
        for place in range(first, bisect_left(labels, end, key=itemgetter(0)))
    }
    inside = [p for p, seconds in shared.items() if 2 * seconds > labels[p][1] - labels[p][0]]
    if len(inside) < 2:
        covering = [place for place, seconds in shared.items() if 2 * seconds > end - start]
        yield next(iter(inside + covering), None), said
        return
    # Only the acts were cut, so the words' places are estimated from their lengths.
    words, cuts = text.split(), [labels[place][0] for place in inside[1:]]
    edges = list(accumulate(map(len, words), initial=0))
    pace = (end - start) / edges[-1]
    parts = [bisect_right(cuts, start + pace * (a + b) / 2) for a, b in pairwise(edges)]
    times = [start, *cuts, end]
    for part, group in groupby(zip(parts, words), itemgetter(0)):
        yield inside[part], (times[part], times[part + 1], " ".join(word for _, word in group))
