"""With the real recogniser and the real voice encoder."""

from pathlib import Path

import numpy as np
import pytest
from rapidfuzz import fuzz, utils

from da_component import ModelError, read_dialogs
from da_component.plugin import load_recogniser
from tests.command_line import started
from tests.speech.sounds import CALL, RATE, SHORT_CALL, call, faster_whisper, save, spoken


def assert_says(dialog, lines):
    speakers = [f"Speaker {number % 2 + 1}" for number in range(len(lines))]
    assert [turn.speaker for turn in dialog.turns] == speakers
    for turn, line in zip(dialog.turns, lines):
        assert fuzz.ratio(turn.text, line, processor=utils.default_process) > 60


def test_workers_take_a_folder_from_audio_to_acts(cli, whisper_tiny):
    sound = call(SHORT_CALL, pause=3)
    save("in/a.mp4", sound, "aac", video=True)
    save("in/b.wav", sound, "pcm_mulaw", 8000)
    with started(f"tag in -o out.jsonl -j 2 --recogniser-model {whisper_tiny}") as job:
        assert job.communicate()[1].endswith(b"Wrote 2 dialogs of 4 turns to out.jsonl.\n")
    for dialog in read_dialogs("out.jsonl"):
        assert_says(dialog, SHORT_CALL)
        assert dialog.turns[0].units[-1].act == "wh_question"
        second = 6 + len(spoken(SHORT_CALL[0])) / RATE
        assert [turn.start for turn in dialog.turns] == pytest.approx([3, second], abs=0.35)


def test_the_voices_of_one_channel_are_counted_or_given(tmp_path, whisper_tiny, caplog):
    pytest.importorskip("torch")
    path = save(tmp_path / "a.wav", call().sum(1))
    for speakers in (None, 2):
        assert_says(
            *read_dialogs(path, recogniser_model=whisper_tiny, speaker_count=speakers), CALL
        )
    for speakers in (1, 3):
        [dialog] = read_dialogs(path, speaker_count=speakers)
        assert len({turn.speaker for turn in dialog.turns}) == speakers
    assert not caplog.text


def test_one_voice_is_one_speaker_and_that_is_said(tmp_path, whisper_tiny, caplog):
    sound = np.outer(spoken(" ".join(CALL[2:])), [1, 0])
    [dialog] = read_dialogs(save(tmp_path / "a.wav", sound), recogniser_model=whisper_tiny)
    assert len(dialog.turns) == 1 and "only one voice" in caplog.text


def test_music_gives_no_words(tmp_path, whisper_tiny):
    times = np.arange(RATE // 4) / RATE
    vibrato = 1 + 0.01 * np.sin(2 * np.pi * 5.5 * times)
    notes = []
    for note in np.random.default_rng(0).choice([0, 2, 4, 5, 7, 9, 11, 12], 120):
        phase = 2 * np.pi * np.cumsum(110 * 2 ** (note / 12) * vibrato) / RATE
        notes.append(
            sum(np.sin(n * phase) / n for n in range(1, 9)) * np.hanning(len(times)) ** 0.4
        )
    path = save(tmp_path / "a.wav", 0.2 * np.concatenate(notes), rate=8000)
    [dialog] = read_dialogs(path, recogniser_model=whisper_tiny)
    assert dialog.turns == []


def test_the_language_is_found_and_marks_stay_with_their_words(data, tmp_path, whisper_tiny):
    french = faster_whisper.decode_audio(str(data / "samples/whisper/smartphone.mp3"))
    path = save(tmp_path / "a.wav", french[46 * RATE : 65 * RATE])
    [dialog] = read_dialogs(path, recogniser_model=whisper_tiny, speaker_count=1)
    assert "Est-ce que" in dialog.turns[0].text and "?" in dialog.turns[0].text
    assert dialog.turns[0].language == "fr"


def test_a_download_is_announced_before_it_begins(whisper_tiny, monkeypatch, caplog):
    fetched = []

    def download(name, local_files_only=False):
        if not local_files_only:
            assert "Downloading the speech model 'small' (485 MB)" in caplog.text
            fetched.append(name)
        if not fetched:
            raise FileNotFoundError
        return whisper_tiny

    monkeypatch.setattr(faster_whisper, "download_model", download)
    load_recogniser("faster-whisper"), load_recogniser("faster-whisper")
    assert fetched == ["small"] and len(caplog.records) == 1


@pytest.mark.parametrize(
    ("model", "message"),
    [("smal", "did you mean 'small'"), (str(Path(__file__).parent), "convert")],
)
def test_a_bad_model_is_named(model, message):
    with pytest.raises(ModelError, match=message):
        load_recogniser("faster-whisper", model)
