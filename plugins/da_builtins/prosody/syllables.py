"""A turn's syllables as arrays: those that the input gives, or else those heard in the signal."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from da_builtins.prosody.stretch import Stretch
from da_builtins.prosody.times import own_stretch, word_times
from da_component.plugin import Floats, TurnView

# How far the intensity must sink between two syllables of a word, and how short a vowel can be.
_DIP_DECIBELS = 3.0
_SHORTEST_VOWEL_FRAMES = 5
_FEWEST_VOICED_FRAMES = 2


class Syllables(NamedTuple):
    """In the order of speech. Every word has at least one, and a missing measure is NaN."""

    word: NDArray[np.intp]
    seconds: Floats
    pitch: Floats
    """In semitones."""
    intensity: Floats
    peak_intensity: Floats
    glide: Floats


def syllables_of(view: TurnView) -> Syllables | None:
    """None if the turn has neither audio nor measured syllables."""
    times, stretch = word_times(view), own_stretch(view)
    if times is None or not view.timed:
        return None
    if not any(word.syllables for word in view.timed):
        return None if stretch is None else _heard(times, stretch)
    rows: list[tuple[float | None, ...]] = []
    for number, (word, (start, end)) in enumerate(zip(view.timed, times.tolist())):
        rows += [
            (number, s.start, s.end, s.pitch, s.intensity, s.peak_intensity, s.glide)
            for s in word.syllables or ()
        ] or [(number, start, end, None, None, None, None)]
    table = np.array(rows, np.float64)
    table[~np.isfinite(table)] = np.nan
    words, spans = table[:, 0].astype(np.intp), table[:, 1:3]
    hertz, *others = table[:, 3:].T
    if np.isnan(table[:, 3:]).all():
        return None if stretch is None else _measure(words, spans, stretch)
    return Syllables(words, _positive(spans[:, 1] - spans[:, 0]), _semitones(hertz), *others)


def _heard(times: Floats, stretch: Stretch) -> Syllables:
    # A syllable's peak is a vowel, so a hiss must not make one.
    sonority = np.where(np.isnan(stretch.pitch), 0, stretch.intensity).tolist()
    words: list[int] = []
    spans: list[tuple[float, float]] = []
    for word, ((start, end), (first, stop)) in enumerate(
        zip(times.tolist(), stretch.frames_at(times).tolist())
    ):
        cuts = [stretch.start + (first + dip) * stretch.step for dip in _dips(sonority[first:stop])]
        words += [word] * (len(cuts) + 1)
        spans += zip([start, *cuts], [*cuts, end])
    return _measure(np.array(words), np.array(spans), stretch)


def _dips(levels: list[float]) -> list[int]:
    """The lowest frame between each two peaks of a word. A voiceless frame's level is 0."""
    dips, voiced = [0], list(accumulate(map(bool, levels), initial=0))
    peak = low = -np.inf
    lowest = 0
    for frame, level in enumerate(levels):
        if min(peak, level) - low >= _DIP_DECIBELS:
            sides = voiced[lowest] - voiced[dips[-1]], voiced[-1] - voiced[lowest]
            if min(sides) >= _SHORTEST_VOWEL_FRAMES:
                dips.append(lowest)
            peak = low = level
        elif level > peak:
            peak = low = level
        elif level < low:
            low, lowest = level, frame
    return dips[1:]


def _measure(words: NDArray[np.intp], spans: Floats, stretch: Stretch) -> Syllables:
    edges = stretch.frames_at(spans)
    first, stop = edges.T
    voiced = np.flatnonzero(~np.isnan(stretch.pitch))
    # The extra frame lets a syllable start or stop at the very end.
    pitch = np.append(_semitones(stretch.pitch[voiced]), np.nan)
    intensity = np.append(stretch.intensity, np.nan)
    low, high = np.searchsorted(voiced, edges).T
    unvoiced = high - low < _FEWEST_VOICED_FRAMES
    peaks = np.fmax.reduceat(intensity, edges.ravel())[::2]
    return Syllables(
        words,
        _positive(spans[:, 1] - spans[:, 0]),
        np.where(unvoiced, np.nan, _means(pitch, low, high)),
        _means(intensity, first, stop),
        np.where(stop > first, peaks, np.nan),
        np.where(unvoiced, np.nan, pitch[high - 1] - pitch[low]),
    )


def _means(track: Floats, first: NDArray[np.intp], stop: NDArray[np.intp]) -> Floats:
    sums = np.append(0, np.cumsum(track))
    return np.asarray((sums[stop] - sums[first]) / _positive(stop - first))


def _semitones(hertz: Floats) -> Floats:
    return 12 * np.log2(_positive(hertz) / 100)


def _positive(values: Floats | NDArray[np.intp]) -> Floats:
    return np.where(values > 0, values, np.nan)
