"""Decoding, channels and clips: all that comes before the recogniser."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.speech.sounds import RATE, SHORT_CALL, call, save, spoken  # isort: skip

from da_builtins.prosody.recording import open_recording
from da_builtins.speech.channels import distinct_tracks
from da_builtins.speech.clips import PackedClip, packed_clips
from da_builtins.speech.sound import decode
from da_component import InputError, Word


def speech_in(path):
    """The stretches of speech on each channel, in seconds."""
    return {
        track.channel: [np.divide(span, RATE) for c in packed_clips(track) for span in c.spans]
        for track in distinct_tracks(decode(path))
    }


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.wav", {"codec": "pcm_mulaw", "rate": 8000}),
        ("a.wav", {"codec": "pcm_f32le", "rate": 44100}),
        ("a.ulaw", {"codec": "pcm_mulaw", "rate": 8000, "format": "mulaw"}),
        ("a.al", {"codec": "pcm_alaw", "rate": 8000, "format": "alaw"}),
        ("a.g722", {}),
        ("a.mp3", {}),
        ("a.m4a", {}),
        ("a.opus", {"rate": 48000}),
        ("a.mp4", {"codec": "aac", "video": True}),
    ],
)
def test_every_codec_gives_the_same_clock_to_the_recogniser_and_to_prosody(tmp_path, name, options):
    sound = np.zeros(3 * RATE)
    sound[RATE : 2 * RATE] = 0.5 * np.sin(np.arange(RATE) / 5)
    path = save(tmp_path / name, sound, **options)
    recording = open_recording(path)
    heard = {
        RATE: decode(path).channel(0, 0, 4 * RATE),
        recording.rate + 1e-9: recording.read(0, recording.length)[:, 0],
    }
    for rate, samples in heard.items():
        loud = np.flatnonzero(abs(samples) > 0.25) / rate
        assert [loud[0], loud[-1]] == pytest.approx([1, 2], abs=0.03)


def test_a_little_damage_keeps_the_clock_and_much_is_named(tmp_path):
    path = save(tmp_path / "a.m4a", call(SHORT_CALL))
    whole, length = bytearray(path.read_bytes()), decode(path).length
    whole[9000:9600] = b"\xff" * 600
    path.write_bytes(whole)
    assert decode(path).length == length
    whole[2000:-4000] = b"\xff" * (len(whole) - 6000)
    path.write_bytes(whole)
    with pytest.raises(InputError, match="damaged"):
        decode(path)


def test_a_file_that_was_cut_short_says_so(tmp_path):
    path = save(tmp_path / "a.wav", call(SHORT_CALL))
    assert decode(path).flaws == []
    path.write_bytes(path.read_bytes()[: 3 * 4 * RATE + 1000])
    assert decode(path).flaws == ["it breaks off at 0:00:03"]


def test_a_tag_that_is_not_utf8_does_no_harm(tmp_path):
    path = save(tmp_path / "a.wav", call(SHORT_CALL))
    length, content = decode(path).length, path.read_bytes()
    path.write_bytes(content.replace(b"Lavf", "Café".encode("latin-1"), 1))
    assert path.read_bytes() != content
    assert decode(path).length == length


def test_a_playlist_opens_no_other_file(tmp_path):
    save(tmp_path / "other.wav", call(SHORT_CALL))
    (tmp_path / "a.wav").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(InputError, match="no recording"):
        decode(tmp_path / "a.wav")


def test_a_recording_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("da_component.limits.AUDIO_SECONDS", 2)
    with pytest.raises(InputError, match="cut it into parts"):
        decode(save(tmp_path / "a.mp3", call(SHORT_CALL)))


@pytest.mark.parametrize(
    ("mixing", "tracks"),
    [
        ([[1, 0], [0, 1]], 2),
        ([[1, 0], [0, 0.05]], 2),
        ([[1, 1], [1, 1]], 1),
        ([[1, -0.3], [1, -0.3]], 1),
        ([[1, 0.6], [0.6, 1]], 1),
    ],
    ids=["apart", "one side quiet", "copied", "copied and turned over", "one room"],
)
def test_only_channels_that_differ_are_heard_apart(tmp_path, mixing, tracks):
    found = speech_in(save(tmp_path / "a.wav", call(SHORT_CALL) @ mixing))
    assert len(found) == tracks and all(found.values())


def test_an_echo_is_not_speech_but_talking_over_the_other_is(tmp_path):
    sound = call()
    aside = spoken("Yes, that is right.", "en-us+f4")
    sound[RATE : RATE + len(aside), 1] += aside * 0.6
    clean = speech_in(save(tmp_path / "clean.wav", sound))
    echoing = speech_in(save(tmp_path / "echo.wav", sound + 0.1 * np.roll(sound[:, ::-1], 1600, 0)))
    for channel in (0, 1):
        seconds = [sum(end - start for start, end in each[channel]) for each in (clean, echoing)]
        assert seconds[1] == pytest.approx(seconds[0], rel=0.1)
    assert echoing[1][0][0] < 1.2


def test_speech_across_the_edge_of_a_block_is_whole(tmp_path, monkeypatch):
    path = save(tmp_path / "a.wav", call().sum(1))
    whole = speech_in(path)[0]
    monkeypatch.setattr("da_builtins.speech.clips._BLOCK", 9 * RATE)
    assert np.array(speech_in(path)[0]) == pytest.approx(np.array(whole), abs=0.15)


@given(st.lists(st.floats(0, 4), max_size=12))
def test_words_stay_in_order_and_inside_the_speech(times):
    clip = PackedClip(None, [(RATE, 2 * RATE), (10 * RATE, 12 * RATE)])
    times = sorted(times)
    words = [Word("a", *pair) for pair in zip(times, times[1:])]  # noqa: RUF007
    placed = [(start, end) for _, start, end in clip.placed(words)]
    assert len(placed) == len(words) and placed == sorted(placed)
    assert all(1 <= start <= end <= 2 or 10 <= start <= end <= 12 for start, end in placed)
