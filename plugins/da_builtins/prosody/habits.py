"""How each common word is usually said, since "uh" is long and paused after wherever it stands.

This takes the place of the paper's normalisation by phone, which needs a pronouncing dictionary.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from da_builtins.prosody.timing_features import pauses_after, scaled_pause, slowness_of
from da_builtins.prosody.windows import Columns, mean
from da_component.plugin import Floats, bare_word

Habit = tuple[float, float, float]
"""A word's slowness, the pause after it and the pause before it, each against the average."""
_AVERAGE = (0.0, 0.0, 0.0)
_FEWEST_USES, _SHRINKAGE = 8, 10


class Habits:
    def __init__(self, by_word: Mapping[str, Habit]) -> None:
        self.by_word = by_word

    @classmethod
    def learn(cls, turns: Iterable[tuple[Sequence[str], Floats]]) -> "Habits":
        """From each turn's words and times."""
        places: dict[str, list[int]] = defaultdict(list)
        measures, count = [np.empty((0, 3))], 0
        for words, times in turns:
            after = scaled_pause(pauses_after(times))
            measures.append(np.column_stack([slowness_of(words, times), after, np.roll(after, 1)]))
            for place, word in enumerate(words, count):
                places[bare_word(word)].append(place)
            count += len(words)
        table = np.concatenate(measures)
        table = np.nan_to_num(table - mean(table))
        return cls(
            {
                word: tuple((table[rows].sum(0) / (len(rows) + _SHRINKAGE)).round(3).tolist())
                for word, rows in sorted(places.items())
                if len(rows) >= _FEWEST_USES
            }
        )

    def features(self, words: Sequence[str]) -> Columns:
        rows = [self.by_word.get(bare_word(word), _AVERAGE) for word in words]
        slowness, pause_after, pause_before = np.array([*rows, _AVERAGE]).T
        return Columns(
            {"usual slowness-1": slowness[:-1], "usual pause after-1": pause_after[:-1]},
            {"usual slowness+1": slowness[1:], "usual pause before+1": pause_before[1:]},
        )


NO_HABITS = Habits({})
