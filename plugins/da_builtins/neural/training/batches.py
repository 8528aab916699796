"""Make an epoch's batches: restyle the words, spoil the times, and lay out the targets."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from da_builtins.neural import context
from da_builtins.neural.features import word_features
from da_builtins.neural.spec import Spec
from da_builtins.neural.training.epochs import Draw
from da_builtins.neural.training.samples import NOT_LABELLED, Sample
from da_builtins.neural.training.styles import STYLES, Restyle
from da_builtins.neural.windows import Window
from da_builtins.prosody.damage import damage_times
from da_component.plugin import Floats

Arrays = dict[str, NDArray[Any]]
Collate = Callable[[Sequence[Window]], Arrays]
UNKNOWN_GAP, NO_GAP = -1.0, -2.0
"""Besides these, a gap's target is 0 inside a unit, and at a boundary its weight."""

_WITHOUT_TIMES, _DAMAGED_TIMES = 0.35, 0.2
_WITHOUT_CONTEXT, _WITHOUT_SPEAKERS = 0.08, 0.05


@dataclass
class Batches:
    """Each batch depends on its seed and number alone, so a resumed run sees the same ones."""

    samples: Sequence[Sample]
    plan: list[list[Draw]]
    seed: int
    spec: Spec
    styles: Sequence[str]
    collators: Sequence[Collate]
    """One for the network, and one for its teacher if it has one."""
    lead_in_for: Callable[[int], int]
    """How many earlier words go before a turn of so many. Only a transformer reads them."""

    def __post_init__(self) -> None:
        self._prompt_rows = self.spec.prompt_rows()

    def __len__(self) -> int:
        return len(self.plan)

    def __getitem__(self, number: int) -> list[Arrays]:
        """The targets, and then each collator's inputs."""
        draws = self.plan[number]
        rng = np.random.default_rng([self.seed, number])
        chance = Random(int(rng.integers(2**63)))
        gaps = np.full((len(draws), max(draw.words for draw in draws)), NO_GAP, np.float32)
        windows, units = [], []
        prompt_rows, slots = self._prompt_rows, self.spec.head_table()[1]
        for row, draw in enumerate(draws):
            sample = self.samples[draw.sample]
            # A bare "yeah" without its context would only teach the corpus's commonest reading.
            # Nor can it be told whether a speaker is done without what they were asked.
            needs_context = sample.stops[0] <= 2 or sample.silence is not None
            has_context = chance.random() >= _WITHOUT_CONTEXT or needs_context
            restyle = STYLES[chance.choice(self.styles)]
            windows.append(self._window(sample, draw, has_context, restyle, chance, rng))
            ends = sample.earlier_ends if has_context else []
            earlier = context.end_rows([_restyled(each, restyle, chance) for each in ends])
            act_rows, act_units = self._earlier(sample.earlier if has_context else [], chance)
            earlier += act_rows
            if prompt_rows:
                prompt = sample.prompt if has_context else None
                asked = prompt_rows.word_rows(prompt.words if prompt else ())
                earlier += (
                    prompt_rows.act_row(prompt.replied) if prompt else context.NOTHING,
                    *asked,
                )
                act_units.append(prompt.row if prompt else NOT_LABELLED)
            given = draw.silence == sample.silence
            stops = sample.stops[: bisect_left(sample.stops, draw.words) + 1]
            gaps[row, : draw.words] = UNKNOWN_GAP if sample.coarse else 0
            first, weight = 0, sample.cut_weight if windows[-1].features is None else 1.0
            for unit, whole_stop in enumerate(stops, sample.first_unit):
                stop = min(whole_stop, draw.words)
                gaps[row, stop - 1] = weight * (whole_stop == stop)
                closes = stop == draw.words and (sample.closes_turn or draw.silence is not None)
                own_rows = context.unit_rows(first == 0 and sample.opens_turn, closes, stop - first)
                reply = (
                    prompt_rows.reply_rows(sample.words[first:stop], asked) if prompt_rows else ()
                )
                units.append(
                    (row, first, stop - 1, unit, given, *own_rows, *earlier, *reply, *act_units)
                )
                first = stop
            if given:
                gaps[row, draw.words - 1] = NO_GAP
            else:
                # A cut turn counts for its end. Its other gaps are seen in the whole turn.
                gaps[row, : draw.words - 1] = NO_GAP
        table = np.array(units, np.int64)
        targets: Arrays = {
            "gaps": gaps,
            "spans": table[:, :3],
            "units": table[:, 3],
            "whole": table[:, 4] > 0,
            "rows": table[:, 5 : 5 + slots],
            "earlier": table[:, 5 + slots :],
            "owners": _owners(table[:, :3], gaps.shape[1]),
        }
        return [targets, *(collate(windows) for collate in self.collators)]

    def _window(
        self,
        sample: Sample,
        draw: Draw,
        has_context: bool,
        restyle: Restyle,
        chance: Random,
        rng: np.random.Generator,
    ) -> Window:
        words = restyle(sample.words, sample.stops, chance)[: draw.words]
        times = _spoilt(sample.times, draw.words, chance, rng)
        plain = times is None and draw.silence is None
        window = Window(words, None if plain else word_features(draw.words, times, draw.silence))
        if has_context and sample.opens_turn:
            earlier = self.lead_in_for(len(words))
            said = context.lead_in(sample.view.context, sample.view.turn, earlier, unspaced=True)
            if said:
                earlier_words = restyle([word for word, _ in said], [], chance)
                window.lead_in = [(word, same) for word, (_, same) in zip(earlier_words, said)]
        return window

    def _earlier(
        self, earlier: list[tuple[int, int]], chance: Random
    ) -> tuple[list[int], list[int]]:
        """The first table row of each earlier unit, and the units whose acts add to them."""
        anonymous = chance.random() < _WITHOUT_SPEAKERS
        labels, missing = len(self.spec.labels), context.CONTEXT_UNITS - len(earlier)
        rows = [
            context.act_rows(distance, context.UNKNOWN_SPEAKER if anonymous else speaker, labels)
            for distance, (_, speaker) in enumerate(earlier)
        ]
        units = [unit for unit, _ in earlier]
        return rows + [context.NOTHING] * missing, units + [NOT_LABELLED] * missing


def _restyled(ends: context.Ends, restyle: Restyle, chance: Random) -> context.Ends:
    first, last = restyle(ends[:2], [2], chance)
    return first, last, ends[2]


def _spoilt(
    times: Floats | None, words: int, chance: Random, rng: np.random.Generator
) -> Floats | None:
    fate = chance.random()
    if times is None or fate < _WITHOUT_TIMES:
        return None
    return damage_times(times[:words], rng) if fate > 1 - _DAMAGED_TIMES else times[:words]


def _owners(spans: NDArray[np.int64], width: int) -> NDArray[np.int64]:
    """For each word, its place in the flattened batch and the number of its unit."""
    lengths = spans[:, 2] - spans[:, 1] + 1
    units = np.repeat(np.arange(len(spans)), lengths)
    within = np.arange(len(units)) - (lengths.cumsum() - lengths)[units]
    return np.stack([(spans[:, 0] * width + spans[:, 1])[units] + within, units])


def padded(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """Stack arrays of different lengths, with zeros at the ends."""
    shape = (len(arrays), max(map(len, arrays)), *arrays[0].shape[1:])
    stacked = np.zeros(shape, arrays[0].dtype)
    for row, array in enumerate(arrays):
        stacked[row, : len(array)] = array
    return stacked
