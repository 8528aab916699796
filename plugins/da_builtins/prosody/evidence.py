"""What the MLPs make of a turn.

Each tier has a network for the gaps between words, and one for the last word of a turn in
progress. They are trained on balanced classes, so their log odds hold no prior.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from da_builtins.prosody.features import Tier, feature_names, features_of, with_silence
from da_builtins.prosody.habits import Habit, Habits
from da_builtins.prosody.network import Network
from da_builtins.prosody.timing_features import AUDIBLE_PAUSE, pauses_after
from da_component.plugin import Floats, PartFiles, TurnView

PRIORS, HABITS = "priors.json", "habits.json"


class Options(Struct):
    acoustic: bool = True
    """Whether to learn from pitch and energy too, where the corpus has audio or syllables."""
    word_habits: bool = True
    """Whether to learn how each common word is usually timed. It ties a model to its language."""


class Evidence(NamedTuple):
    network: str
    words: NDArray[np.intp]
    odds: Floats
    """For each of the words, the log odds that a unit ends there."""
    paused: NDArray[np.bool_]


def ending(tier: Tier) -> str:
    return f"{tier}-ending"


class BoundaryNetworks:
    def __init__(self, files: PartFiles) -> None:
        self.priors = files.read_json(PRIORS, dict[str, float])
        """By network, the log odds of a boundary before the classes were balanced."""
        self._habits = Habits(files.read_json(HABITS, dict[str, Habit]))
        self._networks = {name: Network(files, name) for name in self.priors}
        self._best: Tier = "acoustic" if "acoustic" in self._networks else "timing"

    def evidence(self, view: TurnView, beyond_timing: bool = False) -> Iterator[Evidence]:
        """`beyond_timing` gives only what pitch and energy add to the word times."""
        features = features_of(view, self._best, self._habits) if self._networks else None
        tier = "timing" if features is None else features.tier
        if beyond_timing and tier == "timing":
            return
        if features is not None and tier in self._networks and len(gaps := features.timed_gaps()):
            odds = self._networks[tier](features.of_gaps(tier)[gaps])
            if beyond_timing:
                odds -= self._networks["timing"](features.of_gaps("timing")[gaps])
            paused = pauses_after(features.times)[gaps] > AUDIBLE_PAUSE
            yield Evidence(tier, gaps, odds[:, 0], paused)
        if view.silence is not None and ending(tier) in self._networks:
            silence = np.array([view.silence])

            def ending_odds(tier: Tier) -> Floats:
                so_far = unknown(tier, 1) if features is None else features.so_far(tier)[-1:]
                return self._networks[ending(tier)](with_silence(so_far, silence))

            odds = ending_odds(tier) - (ending_odds("timing") if beyond_timing else 0)
            last = np.array([len(view.words) - 1])
            yield Evidence(ending(tier), last, odds[:, 0], silence > AUDIBLE_PAUSE)


def unknown(tier: Tier, words: int) -> Floats:
    """The features so far of words without times."""
    return np.full((words, len(feature_names(tier).before)), np.nan, np.float32)
