"""The `lm` segmenter: a polygram over words, in which the boundary is a hidden symbol."""

from collections.abc import Sequence
from operator import mul

import numpy as np
from msgspec import Struct

from da_builtins.polygrams.fitting import Events, fit_polygram
from da_builtins.polygrams.options import Order
from da_builtins.polygrams.table import Polygram, Variants, windows_of
from da_builtins.polygrams.tokens import (
    BOUNDARY,
    END,
    START,
    Vocabulary,
    bare_tokens,
    has_marks,
    marked_tokens,
    recurring_tokens,
)
from da_component.plugin import Floats, PartFiles, TrainingJob, TurnView

# There is a polygram for each style of text, so that what prose teaches also serves speech.
_STYLES = {"bare": bare_tokens, "marked": marked_tokens}
# Below this share of the turns, marks are stray ones and too few to learn from.
_LEAST_MARKED = 0.2


class Options(Struct):
    order: Order = 3


class LanguageModelSegmenter:
    context_turns = 0

    def __init__(self, files: PartFiles) -> None:
        self._styles = {
            style: _Reader(Vocabulary(tokens, _STYLES[style]), Polygram.read(files, style))
            for style, tokens in files.read_json("tokens.json", dict[str, list[str]]).items()
        }

    @classmethod
    def train(cls, job: TrainingJob) -> None:
        order, tokens = job.options(Options).order, {}
        sets = {"bare": (job.train, job.dev)}
        marked = list(filter(_is_marked, job.train))
        if len(marked) >= _LEAST_MARKED * len(job.train):
            sets["marked"] = marked, list(filter(_is_marked, job.dev))
        for style, (train, dev) in sets.items():
            words = (word for turn in train for word in turn.words)
            tokens[style] = recurring_tokens(words, _STYLES[style])
            vocabulary = Vocabulary(tokens[style], _STYLES[style])
            events, held_out = _events(train, vocabulary, order), _events(dev, vocabulary, order)
            fit_polygram(events, held_out, vocabulary.size, diversity=True).write(job.files, style)
        job.files.write_json("tokens.json", tokens)

    def segment(self, turns: Sequence[TurnView]) -> list[Floats]:
        by_style: dict[str, list[int]] = {}
        for place, turn in enumerate(turns):
            marked = "marked" in self._styles and _is_marked(turn)
            by_style.setdefault("marked" if marked else "bare", []).append(place)
        results: dict[int, Floats] = {}
        for style, places in by_style.items():
            results.update(zip(places, self._styles[style].segment([turns[p] for p in places])))
        return [results[place] for place in range(len(turns))]


def _is_marked(turn: TurnView) -> bool:
    """One closing mark on lower-case text does not show that the writer marks boundaries."""
    return has_marks(turn.words[:-1] if turn.turn.text.islower() else turn.words)


def _events(turns: Sequence[TurnView], vocabulary: Vocabulary, order: int) -> Events:
    symbols: list[int] = []
    for turn in turns:
        symbols += [START] * (order - 1)
        for first, stop in turn.spans:
            vocabulary.encode(turn.words[first:stop], symbols)
            symbols.append(BOUNDARY)
        symbols.append(END)
    return Events(windows_of(symbols, order, START))


class _Reader:
    """The polygram of one style."""

    def __init__(self, vocabulary: Vocabulary, polygram: Polygram) -> None:
        self._vocabulary, self._order = vocabulary, polygram.order
        self._events = Variants(polygram, _variants(polygram.order), BOUNDARY)

    def segment(self, turns: list[TurnView]) -> list[Floats]:
        symbols: list[int] = []
        layouts = []
        for turn in turns:
            symbols += [START] * (self._order - 1)
            layouts.append((len(symbols), self._vocabulary.encode(turn.words, symbols)))
            symbols.append(END)
        chances = self._events.probabilities(windows_of(symbols, self._order, START))
        results, stop = [], 0
        for turn, (first, ends) in zip(turns, layouts):
            # The first window is the step to the first token, which no boundary bears on.
            start, stop = stop + 1, stop + 1 + ends[-1] - first
            after = _posteriors(chances[start:stop].tolist(), turn.silence is None)
            # A word of marks alone has no bare token, and the boundary belongs after it.
            gaps = zip(ends, [*ends[1:], None])
            results.append(np.array([after[end - first] if end != on else 0.0 for end, on in gaps]))
        return results


def _variants(order: int) -> list[list[int | None]]:
    """A window with boundaries put into it, as its columns and None.

    A state's bits say which of the last gaps held a boundary. From each state there are three
    events: the next token, a boundary, and the next token after that boundary.
    """
    variants = []
    last = order - 1
    for state in range(2 ** max(order - 2, 0)):
        history: list[int | None] = []
        for column in range(last):
            history += [None, column] if state >> (last - 1 - column) & 1 else [column]
        events: list[list[int | None]] = [[last], [None], [None, last]]
        variants += [(history + event)[-order:] for event in events]
    return variants


def _posteriors(chances: list[list[float]], whole: bool) -> list[float]:
    """Forward-backward: the probability of a boundary before the first token, and after each.

    A row of `chances` has the three events of one state after another.
    """
    if not chances:
        return [0.0]
    *inside, closing = chances
    states = len(closing) // 3
    moves = [(n, 3 * n, 2 * n % states, (2 * n + 1) % states) for n in range(states)]
    here, forward = [1.0] + [0.0] * (states - 1), []
    for events in inside:
        forward.append(here)
        scale, reached = 1 / sum(here), [0.0] * states
        for state, token, plain, cut in moves:
            weight = here[state] * scale
            reached[plain] += weight * events[token]
            reached[cut] += weight * events[token + 1] * events[token + 2]
        here = reached
    boundaries, ends = closing[1::3], closing[2::3]
    posteriors = [sum(map(mul, here, boundaries)) / sum(here)]
    # A whole turn is known to close with a boundary; of one in progress nothing more is known.
    backward = list(map(mul, boundaries, ends)) if whole else [1.0] * states
    for here, events in zip(reversed(forward), reversed(inside)):
        scale, later, backward = 1 / sum(backward), backward, []
        with_boundary = total = 0.0
        for state, token, plain, cut in moves:
            through_cut = events[token + 1] * events[token + 2] * later[cut]
            onward = events[token] * later[plain] + through_cut
            with_boundary += here[state] * through_cut
            total += here[state] * onward
            backward.append(onward * scale)
        posteriors.append(with_boundary / total)
    return [0.0, *reversed(posteriors)]
