"""Features from word times alone. Durations are logarithms, so a difference is a ratio."""

from collections.abc import Sequence

import numpy as np

from da_builtins.prosody.speaker import Speaker
from da_builtins.prosody.windows import AFTER, BEFORE, Columns, around, held, mean
from da_component.plugin import Floats, bare_word

_CLEAR_PAUSE = 0.2
_LONGEST_PAUSE = 5.0
# Shorter gaps are the aligner's habit, not the speaker's.
AUDIBLE_PAUSE = 0.045
_LETTERS_A_DIGIT = 4
# Roughly, a word lasts this long times its letters to this power.
_SECONDS_A_LETTER, _LETTER_POWER = 0.1, 0.65
_FAR = 20


def scaled_pause(seconds: Floats) -> Floats:
    clipped = np.where(seconds < AUDIBLE_PAUSE, 0, np.minimum(seconds, _LONGEST_PAUSE))
    return np.log1p(clipped / 0.1)


def pauses_after(times: Floats) -> Floats:
    """In seconds. NaN beside a word without times, and after the last."""
    return np.append(np.maximum(times[1:, 0] - times[:-1, 1], 0), np.nan)


def slowness_of(words: Sequence[str], times: Floats) -> Floats:
    """Each word's duration against that of a usual word of its length."""
    expected = _SECONDS_A_LETTER * _letters(words) ** _LETTER_POWER
    return np.asarray(np.log((times[:, 1] - times[:, 0]) / expected))


def timing_features(words: Sequence[str], times: Floats, speaker: Speaker) -> Columns:
    places = np.arange(len(words))
    starts, ends = times.T
    duration, letters = np.log(ends - starts), np.log(_letters(words))
    slowness = slowness_of(words, times)
    usual_slowness = speaker.usual("slowness", np.clip(slowness, -1.5, 1.5), prior=0)
    lengthening = around(slowness, places) - usual_slowness
    seconds = pauses_after(times)
    pause = scaled_pause(seconds)

    columns = Columns({}, {})
    before, after = columns
    columns.add_window("word duration", around(duration, places))
    columns.add_window("word letters", around(letters, places))
    columns.add_window("word lengthening", lengthening)
    pauses = around(pause, places)
    before["pause-2"], before["pause-1"], after["pause"], after["pause+1"], after["pause+2"] = (
        pauses[:5]
    )
    before["speaker's slowness"] = usual_slowness
    before["slowness before"] = mean(lengthening[BEFORE])
    after["slowness after"] = mean(lengthening[AFTER])

    clear = seconds >= _CLEAR_PAUSE
    opens, closes = np.append(True, clear[:-1]), np.append(clear[:-1], True)
    run_first = np.maximum.accumulate(places * opens)
    run_last = np.minimum.accumulate(np.where(closes, places, len(words))[::-1])[::-1]
    before["words since a pause"] = np.log1p(places - run_first)
    before["seconds since a pause"] = np.log1p(np.maximum(ends - starts[run_first], 0))
    before["latest pause"] = held(np.append(np.nan, np.where(clear, pause, np.nan)[:-1]))
    before["words so far"] = np.log1p(np.minimum(places, _FAR))
    after["words until a pause"] = np.log1p(np.append(run_last[1:] - places[:-1], 0))
    after["words to come"] = np.log1p(np.minimum(places[::-1], _FAR))
    # These show whether the recogniser reports pauses at all, and so what a long word means.
    gaps = np.count_nonzero(seconds == seconds) + 5
    after["turn's share of pauses"] = np.full(len(words), (np.count_nonzero(clear) + 0.5) / gaps)
    touching = np.count_nonzero(seconds < 0.005)
    after["turn's share of touching words"] = np.full(len(words), (touching + 4) / gaps)
    return columns


def _letters(words: Sequence[str]) -> Floats:
    return np.array(
        [len(word) if word.isalpha() else _spoken_length(word) for word in words], float
    )


def _spoken_length(word: str) -> int:
    """Punctuation must not count, or the timing would give away what the text knows."""
    return max(1, len(bare_word(word)) + sum(map(str.isdigit, word)) * (_LETTERS_A_DIGIT - 1))
