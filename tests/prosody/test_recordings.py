import sys
import tracemalloc

import numpy as np
import pytest

from da_builtins.prosody.times import own_stretch
from da_component import InputError, MissingExtraError
from tests.voice import RATE, timed_view, voice

soundfile = pytest.importorskip("soundfile")
pytest.importorskip("parselmouth")

SPANS = [(0.3, 0.6), (0.6, 0.9)]
LOW, HIGH = voice([(0.3, 0.9, 110, 0.2)]), voice([(0.3, 0.9, 220, 0.02)])
DECIBELS = 10 * np.log10(LOW[5000:14000].var() / 4e-10)


def measures(audio, **details):
    stretch = own_stretch(timed_view(SPANS, audio, **details))
    return np.nanmedian(stretch.pitch), np.median(stretch.intensity)


@pytest.mark.parametrize(
    ("name", "subtype", "rate"),
    [
        ("a.wav", "PCM_16", 16000),
        ("a.wav", "FLOAT", 48000),
        ("a.wav", "ULAW", 8000),
        ("a.wav", "GSM610", 8000),
        ("a.flac", "PCM_24", 22050),
        ("a.mp3", None, 44100),
    ],
)
def test_files(tmp_path, capfd, name, subtype, rate):
    soundfile.write(tmp_path / name, voice([(0.3, 0.9, 110, 0.2)], rate=rate), rate, subtype)
    assert measures(tmp_path / name) == pytest.approx((110, DECIBELS), abs=1)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    "samples",
    [
        LOW.astype(np.float32),
        LOW.tolist(),
        (LOW * 2**15).astype(np.int16),
        (LOW * 2**31).astype(np.int32),
        (LOW * 127 + 128).astype(np.uint8),
        LOW[:, None],
        np.stack([HIGH, LOW]),
        np.stack([HIGH, LOW], axis=1),
    ],
)
def test_arrays_of_any_type_and_either_shape(samples):
    assert measures((samples, RATE)) == pytest.approx((110, DECIBELS), abs=1)


def test_the_turns_channel_wins_over_the_loudest():
    stereo = np.stack([HIGH, LOW], axis=1), RATE
    assert measures(stereo, channel=0)[0] == pytest.approx(220, abs=1)
    with pytest.raises(InputError, match="channels 0 to 1"):
        measures(stereo, channel=2)


def test_a_file_that_has_changed_is_read_again(tmp_path):
    soundfile.write(path := tmp_path / "live.wav", LOW, RATE)
    measures(path)
    soundfile.write(path, np.tile(HIGH, 2), RATE)
    assert measures(path)[0] == pytest.approx(220, abs=1)


def test_digital_silence_and_a_very_short_word():
    silent = own_stretch(timed_view(SPANS, (np.zeros(RATE), RATE)))
    assert silent.intensity.tolist() == [0] * 60
    assert np.isnan(silent.pitch).all()
    assert len(own_stretch(timed_view([(0.0, 0.02)], (LOW[5000:5320], RATE))).pitch) == 2


@pytest.mark.parametrize(
    ("spans", "audio", "message"),
    [
        ([(5.0, 5.4)], (LOW, RATE), "beyond the end of the audio at 1.1 s; .* clock"),
        ([(300, 320)], (LOW, RATE), "milliseconds"),
        (SPANS, (LOW, 16), "in hertz"),
        (SPANS, LOW, "a pair"),
        (SPANS, (np.full(RATE, np.nan), RATE), "not numbers"),
        (SPANS, (np.zeros((2, 2, 2)), RATE), "dimensions"),
        (SPANS, (np.zeros(0), RATE), "no samples"),
        (SPANS, ([[1], [2, 3]], RATE), "dimensions"),
        (SPANS, ((LOW * 2**15).astype(np.int16).tolist(), RATE), "numpy.int16"),
        (SPANS, "a\0.wav", "no file's name"),
        (SPANS, "absent.wav", "absent.wav: No such file"),
        (SPANS, __file__, "no recording"),
    ],
)
def test_mistakes_are_named(spans, audio, message):
    with pytest.raises(InputError, match=message):
        own_stretch(timed_view(spans, audio))


def test_a_missing_extra_names_its_install_command(tmp_path, monkeypatch):
    soundfile.write(tmp_path / "a.wav", LOW, RATE)
    monkeypatch.setitem(sys.modules, "soundfile", None)
    with pytest.raises(MissingExtraError, match=r"da-component\[audio\]"):
        measures(tmp_path / "a.wav")


def test_a_long_turn_is_never_held_whole(tmp_path):
    soundfile.write(tmp_path / "long.wav", np.zeros(600 * RATE, np.int16), RATE)
    tracemalloc.start()
    stretch = own_stretch(timed_view([(0.0, 0.5), (599.0, 600.0)], tmp_path / "long.wav"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert stretch.frames == 60_000
    assert peak < 600 * RATE * 2
