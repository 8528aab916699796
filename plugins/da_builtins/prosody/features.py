"""The features for the end of each word of a turn, in the tiers that the turn allows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from da_builtins.prosody.acoustic_features import acoustic_features
from da_builtins.prosody.habits import NO_HABITS, Habits
from da_builtins.prosody.speaker import Speaker
from da_builtins.prosody.syllables import Syllables, syllables_of
from da_builtins.prosody.times import word_times
from da_builtins.prosody.timing_features import AUDIBLE_PAUSE, scaled_pause, timing_features
from da_builtins.prosody.windows import Columns
from da_component.plugin import Floats, Turn, TurnView

Tier = Literal["timing", "acoustic"]
TIERS: tuple[Tier, ...] = ("timing", "acoustic")


class Names(NamedTuple):
    before: list[str]
    after: list[str]


@dataclass(frozen=True, slots=True)
class Features:
    """A row for each word. NaN marks what is not known."""

    times: Floats
    syllables: Syllables | None
    before: Floats
    after: Floats

    @property
    def tier(self) -> Tier:
        return "timing" if self.syllables is None else "acoustic"

    def timed_gaps(self) -> NDArray[np.intp]:
        """The words that have times, as has the word after them."""
        return np.flatnonzero(np.isfinite(self.times[:-1, 0] + self.times[1:, 0]))

    def so_far(self, tier: Tier) -> Floats:
        """The features that need no later word."""
        return self.before[:, : len(feature_names(tier).before)]

    def of_gaps(self, tier: Tier) -> Floats:
        return np.hstack([self.so_far(tier), self.after[:, : len(feature_names(tier).after)]])

    def with_columns(self, columns: Columns) -> "Features":
        """With some of them changed, for a part that differs from another only in its habits."""
        sides = self.before.copy("K"), self.after.copy("K")
        for side, names, changed in zip(sides, feature_names(self.tier), columns):
            for name, values in changed.items():
                side[:, names.index(name)] = values
        return Features(self.times, self.syllables, *sides)


def with_silence(so_far: Floats, silence: Floats) -> Floats:
    """The features for the last word of a turn in progress."""
    return np.column_stack([so_far, scaled_pause(silence), silence > AUDIBLE_PAUSE]).astype(
        np.float32
    )


def features_of(view: TurnView, best: Tier, habits: Habits = NO_HABITS) -> Features | None:
    """None if the turn has no word times. It notes the speaker's statistics with the turn."""
    if (times := word_times(view)) is None:
        return None
    key, any_key = (best, habits), (best, Features)
    if key not in view.shared and any_key in view.shared:
        view.shared[key] = view.shared[any_key].with_columns(habits.features(spoken_words(view)))
    elif key not in view.shared:
        speaker = Speaker(view)
        syllables = syllables_of(view) if best == "acoustic" else None
        sides = _columns(spoken_words(view), times, syllables, speaker, habits)
        before, after = (np.array(list(side.values()), np.float32).T for side in sides)
        view.shared[key] = view.shared[any_key] = Features(times, syllables, before, after)
        speaker.keep_with(view)
    features: Features = view.shared[key]
    return features


def spoken_words(view: TurnView) -> list[str]:
    """As they were before any normaliser."""
    return [view.turn.text[start:end] for start, end in zip(view.starts, view.ends)]


@cache
def feature_names(tier: Tier) -> Names:
    """The columns of `Features.before` and `Features.after`."""
    syllable = Syllables(np.zeros(1, np.intp), *np.ones((5, 1))) if tier == "acoustic" else None
    speaker = Speaker(TurnView.of(Turn("a")))
    return Names(*map(list, _columns(["a"], np.array([[0.0, 1.0]]), syllable, speaker, NO_HABITS)))


def _columns(
    words: Sequence[str],
    times: Floats,
    syllables: Syllables | None,
    speaker: Speaker,
    habits: Habits,
) -> Columns:
    columns = timing_features(words, times, speaker)
    columns.extend(habits.features(words))
    if syllables is not None:
        columns.extend(acoustic_features(syllables, speaker))
    return columns
