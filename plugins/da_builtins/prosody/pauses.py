"""Move the edges of words to where the signal really falls silent."""

import numpy as np

from da_builtins.prosody.stretch import Stretch
from da_component.plugin import Floats

# Longer than the closure of a stop consonant.
_SHORTEST_PAUSE_FRAMES = 15
_DECIBELS_BELOW_SPEECH = 25
_DECIBELS_ABOVE_NOISE = 6
_LEAST_CONTRAST = 12
_TOUCHING_SECONDS = 0.03


def with_true_pauses(times: Floats, stretch: Stretch) -> Floats:
    """Keep each word to the burst of sound that holds most of it.

    A pause that the recogniser gave stays, since the sound in it may be another speaker's.
    """
    if stretch.frames <= _SHORTEST_PAUSE_FRAMES:
        return times
    loudness = np.maximum(stretch.intensity - _silence_level(stretch.intensity), 0)
    sounding = np.flatnonzero(loudness)
    if not len(sounding):
        return times
    breaks = np.flatnonzero(np.diff(sounding) > _SHORTEST_PAUSE_FRAMES)
    bursts = np.column_stack([sounding[np.r_[0, breaks + 1]], sounding[np.r_[breaks, -1]] + 1])
    # A quiet sound at the turn's edge is no pause either.
    if bursts[0, 0] < _SHORTEST_PAUSE_FRAMES:
        bursts[0, 0] = 0
    if stretch.frames - bursts[-1, 1] < _SHORTEST_PAUSE_FRAMES:
        bursts[-1, 1] = stretch.frames

    mass = np.r_[0, np.cumsum(loudness)]
    edges = stretch.frames_at(times)
    firsts = np.searchsorted(bursts[:, 1], edges[:, 0], "right")
    stops = np.searchsorted(bursts[:, 0], edges[:, 1])
    heard = stops > firsts
    own = np.minimum(firsts, len(bursts) - 1)
    for word in np.flatnonzero(stops - firsts > 1):
        parts = np.clip(bursts[firsts[word] : stops[word]], *edges[word])
        own[word] += (mass[parts[:, 1]] - mass[parts[:, 0]]).argmax()

    limits = stretch.start + bursts[own] * stretch.step
    true = np.where(heard[:, None], np.clip(times, limits[:, :1], limits[:, 1:]), times)
    # Where a word was stretched over a pause, what it loses beyond the pause is its neighbour's.
    touching = times[1:, 0] - times[:-1, 1] < _TOUCHING_SECONDS
    gaps = np.flatnonzero(touching & heard[:-1] & heard[1:] & (own[:-1] < own[1:]))
    true[gaps, 1], true[gaps + 1, 0] = limits[gaps, 1], limits[gaps + 1, 0]
    return true


def _silence_level(intensity: Floats) -> float:
    noise, speech = np.percentile(intensity, [5, 95])
    above_noise = min(noise + _DECIBELS_ABOVE_NOISE, speech - _LEAST_CONTRAST)
    return float(max(speech - _DECIBELS_BELOW_SPEECH, above_noise, 0))
