"""Features from the six syllables around the end of each word.

All are relative: semitones and decibels against the speaker's mean so far. So they depend on
neither voice nor microphone, and hardly on who measured the syllables.
"""

import numpy as np
from numpy.typing import NDArray

from da_builtins.prosody.speaker import Speaker
from da_builtins.prosody.syllables import Syllables
from da_builtins.prosody.windows import AFTER, BEFORE, SIDE, Columns, around, held, mean
from da_component.plugin import Floats

_USUAL_SECONDS = 0.18
# One corpus gives only the direction of a glide, so that is all that any source may give.
_CLEAR_GLIDE = 2.0
# Beyond these lie the pitch tracker's octave errors, and digital silence.
_WIDEST_SEMITONES, _WIDEST_DECIBELS = 12, 30


def acoustic_features(syllables: Syllables, speaker: Speaker) -> Columns:
    lasts = np.flatnonzero(np.diff(syllables.word, append=-1))
    log_seconds = np.log(np.clip(syllables.seconds, 0.03, 1.5))
    usual_length = speaker.usual("syllable", log_seconds, np.log(_USUAL_SECONDS))
    usual_pitch = speaker.usual("pitch", syllables.pitch)
    usual_intensity = speaker.usual("intensity", syllables.intensity)
    usual_peak = speaker.usual("peak", syllables.peak_intensity)

    def relative(track: Floats, usual: Floats, widest: float) -> Floats:
        return np.clip(around(track, lasts) - usual[lasts], -widest, widest)

    length = relative(log_seconds, usual_length, np.inf)
    pitch = relative(syllables.pitch, usual_pitch, _WIDEST_SEMITONES)
    intensity = relative(syllables.intensity, usual_intensity, _WIDEST_DECIBELS)
    peak = relative(syllables.peak_intensity, usual_peak, _WIDEST_DECIBELS)
    glide = np.sign(syllables.glide) * (np.abs(syllables.glide) >= _CLEAR_GLIDE)

    columns = Columns({}, {})
    before, after = columns
    columns.add_window("syllable duration", length)
    columns.add_window("pitch", pitch)
    columns.add_window("glide", around(glide, lasts))
    columns.add_window("intensity", intensity)
    columns.add_window("peak", peak)
    columns.add_window("word end", around(np.diff(syllables.word, append=-1) != 0, lasts))
    del before["word end-1"], before["word end-3"], after["word end+3"]

    # Across a voiceless syllable, the nearest voiced one on the same side of the gap stands in.
    earlier = relative(held(syllables.pitch), usual_pitch, _WIDEST_SEMITONES)
    later = relative(held(syllables.pitch[::-1])[::-1], usual_pitch, _WIDEST_SEMITONES)
    _add_contour(columns, "pitch", np.vstack([earlier[BEFORE], later[AFTER]]))
    _add_contour(columns, "peak", peak)
    before["syllable duration before"] = mean(length[BEFORE])
    after["syllable duration after"] = mean(length[AFTER])
    before["final lengthening"] = length[SIDE - 1] - mean(length[: SIDE - 1])
    after["syllable duration reset"] = length[SIDE] - length[SIDE - 1]
    after["rate change"] = after["syllable duration after"] - before["syllable duration before"]
    before["intensity before"] = mean(intensity[BEFORE])
    after["intensity after"] = mean(intensity[AFTER])
    after["intensity reset"] = intensity[SIDE] - intensity[SIDE - 1]

    swing = np.minimum(np.abs(syllables.pitch - usual_pitch), _WIDEST_SEMITONES)
    before["speaker's pitch swing"] = usual_swing = speaker.usual("swing", swing, 2.0)[lasts]
    before["pitch in swings"] = earlier[SIDE - 1] / usual_swing
    after["pitch reset in swings"] = after["pitch reset"] / usual_swing

    # Pitch drifts down through a unit, so compare it with the last six syllables too.
    for name, track, usual in (
        ("pitch", syllables.pitch, usual_pitch),
        ("peak", syllables.peak_intensity, usual_peak),
    ):
        before[f"{name} of late"] = _recent_mean(track, lasts) - usual[lasts]
    before["pitch against late"] = earlier[SIDE - 1] - before["pitch of late"]
    after["next pitch against late"] = later[SIDE] - before["pitch of late"]
    after["next peak against late"] = peak[SIDE] - before["peak of late"]
    return columns


def _recent_mean(track: Floats, lasts: NDArray[np.intp]) -> Floats:
    delayed = np.append(np.full(2 * SIDE, np.nan), track)
    return mean(around(delayed, lasts + SIDE))


def _add_contour(columns: Columns, name: str, window: Floats) -> None:
    for side, where, rows in zip(columns, ("before", "after"), (window[BEFORE], window[AFTER])):
        low, high = np.fmin.reduce(rows), np.fmax.reduce(rows)
        side[f"{name} level {where}"] = mean(rows)
        side[f"{name} low {where}"], side[f"{name} high {where}"] = low, high
        side[f"{name} range {where}"] = high - low
        side[f"{name} slope {where}"] = rows[-1] - rows[0]
    before, after = columns
    before[f"{name} last step"], after[f"{name} reset"], after[f"{name} next step"] = np.diff(
        window[SIDE - 2 : SIDE + 2], axis=0
    )
    for measure in ("level", "high"):
        change = after[f"{name} {measure} after"] - before[f"{name} {measure} before"]
        after[f"{name} {measure} change"] = change
