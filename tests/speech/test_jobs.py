"""Which recordings are transcribed, and that each is transcribed once."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from da_component import read_dialogs
from da_component.cli.transcribing import _audio_times
from da_component.files.inputs import formats, list_inputs, without_named_recordings
from da_component.plugin import ReadOptions
from tests.speech.sounds import CALL, SHORT_CALL, call, save

TAG = "tag -m toy -j 1 --recogniser counting"


@pytest.mark.parametrize(
    ("files", "inputs"),
    [
        ("a.wav a.txt b.MP3", "a.txt b.MP3"),
        ("A.WAV a.en.txt", "a.en.txt"),
        ("a.m4a a.mp4 a.txt", "a.txt"),
        ("a.mp3 a.mp3.txt a.wav", "a.mp3.txt a.wav"),
        ("10.30.wav 10.45.wav 10.45.txt", "10.30.wav 10.45.txt"),
        ("a.wav a.json", "a.json a.wav"),
        ("all.jsonl named.wav other.wav", "all.jsonl other.wav"),
    ],
)
def test_a_recording_is_an_input_unless_it_has_a_transcript(tmp_path, files, inputs):
    contents = {
        ".json": '{"duration": 3, "queue": "sales"}',
        ".jsonl": '{"audio": "named.wav", "turns": [{"text": "Hi"}]}',
    }
    for name in files.split():
        (tmp_path / name).write_text(contents.get(Path(name).suffix, "Ann: Hello."))
    for paths in (tmp_path, sorted(tmp_path.iterdir())):
        assert [i.name for i in without_named_recordings(list_inputs(paths))] == inputs.split()


def test_a_second_command_reuses_the_transcript_even_of_a_moved_file(cli, counting):
    save("in/a.wav", call(SHORT_CALL))
    cli(f"{TAG} in -o first.jsonl")
    assert len(counting.clips) == 2
    shutil.move("in/a.wav", "b.wav")
    [first], [second] = read_dialogs("first.jsonl"), read_dialogs("b.wav")
    assert [turn.words for turn in first.turns] == [turn.words for turn in second.turns]
    assert [(t.speaker, t.channel) for t in second.turns] == [("Speaker 1", 0), ("Speaker 2", 1)]
    assert {turn.language for turn in first.turns + second.turns} == {"de"}
    assert second.audio == str(Path("b.wav").absolute()) and len(counting.clips) == 2
    assert "other" in cli(f"{TAG} b.wav --recogniser-model other").stdout


def test_transcripts_are_private(cli, counting):
    cli(f"{TAG} {save('a.wav', call(SHORT_CALL))}")
    kept = list(Path(os.environ["DA_COMPONENT_CACHE"]).rglob("*"))
    assert any(path.is_file() for path in kept)
    assert not any(path.stat().st_mode & 0o077 for path in kept)


def test_a_job_goes_on_where_nothing_can_be_kept(cli, counting, monkeypatch, caplog):
    monkeypatch.setenv("DA_COMPONENT_CACHE", str(save("a.wav", call(SHORT_CALL)).absolute()))
    assert "word word" in cli(f"{TAG} a.wav").stdout
    assert "set DA_COMPONENT_CACHE" in caplog.text


def test_an_interrupted_recording_goes_on_from_its_last_clip(cli, counting, monkeypatch):
    sound = call(CALL * 3)
    path = save("a.wav", sound)
    monkeypatch.setattr(counting, "stop_after", 2)
    cli(f"{TAG} a.wav -o a.csv", status=130)
    times = _audio_times(formats()["recording"], [path], ReadOptions(recogniser="counting"))
    done, total = next(times)
    assert total == round(len(sound) / 16000) and 0.4 * total < done < total
    monkeypatch.setattr(counting, "stop_after", None)
    cli(f"{TAG} a.wav -o a.csv")
    assert next(times) == (total, total)
    resumed = len(counting.clips)
    shutil.rmtree(os.environ["DA_COMPONENT_CACHE"])
    cli(f"{TAG} a.wav -o whole.csv")
    assert len(counting.clips) == 2 * resumed > 4
    assert Path("a.csv").read_bytes() == Path("whole.csv").read_bytes()
    assert all(len(clip.samples) <= 30 * 16000 for clip in counting.clips)
    assert [clip.likely_language for clip in counting.clips[:3]] == [None, "de", "de"]


@pytest.mark.parametrize("output", ["out.jsonl", "out.html", "out.csv", "out.txt"])
def test_damaged_and_silent_files_are_named_and_the_rest_are_done(cli, counting, caplog, output):
    save("in/good.flac", call(SHORT_CALL))
    save("in/silent.wav", np.zeros(16000))
    Path("in/empty.mp3").touch()
    Path("in/noise.m4a").write_bytes(np.random.default_rng(0).bytes(5000))
    told = cli(f"{TAG} in -o {output}", status=1).stderr
    assert "empty.mp3" in told and "noise.m4a: it is damaged" in told and "2 dialogs" in told
    assert "silent.wav: no speech" in caplog.text and "word word" in Path(output).read_text()


def test_without_the_extra_the_recordings_are_named_with_the_command(cli):
    save("in/a.wav", call(SHORT_CALL))
    Path("in/b.txt").write_text("Ann: Hello.")
    hidden = "sys.modules.update(dict.fromkeys(['faster_whisper', 'av', 'scipy', 'torch']))"
    program = f"import sys; {hidden}; from da_component.cli import main; main()"
    line = [sys.executable, "-c", program, "convert", "in"]
    ran = subprocess.run(line, capture_output=True, text=True)
    assert ran.returncode == 1 and json.loads(ran.stdout)["id"] == "b.txt"
    assert "a.wav" in ran.stderr and "pip install 'da-component[speech]'" in ran.stderr


def test_voices_that_cannot_be_told_apart_get_no_name(cli, counting, monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "da_builtins.speech.voices", None)
    [dialog] = read_dialogs(save("a.wav", call(SHORT_CALL).sum(1)), recogniser="counting")
    assert {turn.speaker for turn in dialog.turns} == {None}
    assert "not told apart" in caplog.text and "not told apart" in dialog.extra["note"]
