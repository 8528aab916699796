"""A labelled turn as a live caller or a recogniser would bring it, for training and measuring."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import msgspec
import numpy as np
from numpy.typing import NDArray

from da_builtins.prosody.damage import Damage, damage_times
from da_builtins.prosody.times import usable, word_times
from da_builtins.prosody.timing_features import pauses_after
from da_component.plugin import Floats, TurnView, Word


def unit_ends(view: TurnView) -> NDArray[np.bool_]:
    ends = np.zeros(len(view.words), bool)
    ends[[stop - 1 for _, stop in view.spans]] = True
    return ends


def damaged_words(
    words: Sequence[Word], rng: np.random.Generator, damage: Damage = damage_times
) -> list[Word]:
    times = damage(usable(np.array([(word.start, word.end) for word in words], float)), rng)
    spans = np.where(np.isnan(times), None, times).tolist()  # type: ignore[call-overload]
    return [Word(word.text, start, end, word.syllables) for word, (start, end) in zip(words, spans)]


def damaged(view: TurnView, rng: np.random.Generator) -> TurnView:
    return replace(view, timed=damaged_words(view.timed or (), rng), notes={}, shared={})


def times_only(view: TurnView) -> TurnView | None:
    """The turn without its audio and syllables, if it has any."""
    if view.audio is None and not any(word.syllables for word in view.timed or ()):
        return None
    timed = [Word(word.text, word.start, word.end) for word in view.timed or ()]
    return replace(view, timed=timed, audio=None, notes={}, shared={})


def cut_short(view: TurnView, words: slice, silence: float) -> TurnView:
    """The turn in progress after these words. It holds no labels."""
    starts, ends = view.starts[words], view.ends[words]
    offset, timed = starts[0], view.timed and list(view.timed[words])
    text = view.turn.text[offset : ends[-1]]
    return TurnView(
        msgspec.structs.replace(view.turn, text=text, words=timed, units=[], entities=None),
        view.words[words],
        [start - offset for start in starts],
        [end - offset for end in ends],
        timed,
        view.audio,
        view.context,
        silence=silence,
    )


def silences(views: Iterable[TurnView]) -> list[Floats]:
    """For views in dialog order: how long the speaker is silent after each word, or NaN.

    After a turn that is until the same speaker's next, which another's "uh-huh" may precede.
    """
    results: list[Floats] = []
    open_turns: dict[int, tuple[Floats, float]] = {}
    for view in views:
        times = word_times(view)
        results.append(np.full(len(view.words), np.nan) if times is None else pauses_after(times))
        if times is None:
            continue
        if not np.isnan(times[-1, 1]):
            results[-1][-1] = np.inf
            open_turns[id(view.turn)] = results[-1], times[-1, 1]
        own = (turn for turn in reversed(view.context) if turn.speaker == view.turn.speaker)
        if earlier := open_turns.pop(id(next(own, None)), None):
            pauses, end = earlier
            pauses[-1] = max(float(np.nanmin(times)) - end, 0)
    return results
