import io
import json
import os
import pickle
import sys
from itertools import islice

import pytest

from da_component import Dialog, InputError, PluginError, Turn, read_dialogs
from da_component.files import inputs
from da_component.files.inputs import list_inputs
from da_component.files.reading import read_input

LINE = '{"turns": [{"text": "hi"}]}\n'
CAPTION = "1\n00:00:01,000 --> 00:00:02,000\nHello there\n"


@pytest.fixture
def folder(tmp_path):
    def folder(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content)
        return tmp_path

    return folder


def ids(*arguments, **options):
    return [dialog.id for dialog in read_dialogs(*arguments, **options)]


def test_ids_are_distinct_and_in_the_order_of_the_names(folder):
    root = folder({"b/call.txt": "A: hi", "a/call.txt": "A: hi", "a/call.jsonl": LINE * 2})
    assert ids(root) == ["a/call.jsonl", "a/call.jsonl#2", "a/call.txt", "b/call.txt"]
    assert ids([root / "b/call.txt", root / "a/call.txt"]) == ["b/call.txt", "a/call.txt"]
    assert ids([root / "b", root / "b/call.txt"]) == ["call.txt"]


def test_what_is_plainly_no_transcript_is_passed_over(folder):
    others = [
        ".DS_Store",
        ".git/x.txt",
        "~$a.xlsx",
        "a.WAV",
        "a.PitchTier",
        "report.html",
        "README.md",
    ]
    root = folder({"a.txt": "A: hi", "out.csv": "x"} | dict.fromkeys(others, "\0"))
    assert [each.name for each in list_inputs(root, exclude=[root / "out.csv"])] == ["a.txt"]
    with pytest.raises(InputError, match=r"a\.PitchTier.*--from"):
        ids(root / "a.PitchTier")


def test_a_link_to_a_folder_above_is_not_followed_for_ever(folder):
    root = folder({"in/a.txt": "A: hi"})
    (root / "in/up").symlink_to(root)
    assert ids(root) == ["in/a.txt"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_unicode_gives_an_id_that_is(folder):
    (id,) = ids(folder({os.fsdecode(b"caf\xe9.txt"): "A: hi"}))
    assert id.encode().startswith(b"caf")


def test_bad_files_and_lines_are_named_and_the_rest_is_read(folder):
    root = folder(
        {"a.jsonl": "{oops\n" + LINE, "b.zip": "PK\3\4\0", "c.txt": " \n", "d.txt": "A: hi"}
    )
    errors = []
    assert ids([root, root / "gone"], on_error=errors.append) == ["a.jsonl#2", "d.txt"]
    expected = [
        "a.jsonl: line 1",
        "b.zip: it is in no format",
        "c.txt: no text",
        "gone: it cannot",
    ]
    assert len(errors) == 4 and all(part in str(error) for part, error in zip(expected, errors))
    with pytest.raises(InputError, match="line 1"):
        ids(root)


def test_a_folder_without_transcripts_is_an_error(folder):
    with pytest.raises(InputError, match="no transcript"):
        ids(folder({"a.png": ""}))


def test_an_input_can_be_read_in_another_process(folder):
    (each,) = pickle.loads(pickle.dumps(list_inputs(folder({"a.txt": "A: Hi!"}))))
    assert list(read_input(each, bare=True)) == [Dialog(id="a.txt", turns=[Turn("hi", "A")])]


def test_jsonl_is_read_as_it_is_needed(monkeypatch):
    stream = io.BytesIO(LINE.encode() * 100_000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    assert len(list(islice(read_dialogs("-"), 2000))) == 2000
    assert stream.tell() == 2000 * len(LINE)


def test_a_dialog_that_is_spread_over_lines_or_in_an_array(folder):
    dialog = json.loads(LINE)
    root = folder({"a.json": json.dumps(dialog, indent=2), "b.json": json.dumps([dialog] * 2)})
    assert ids(root) == ["a.json", "b.json", "b.json#2"]


def test_json_of_another_kind_is_not_taken_for_text(folder):
    with pytest.raises(InputError, match="no format that is known"):
        ids(folder({"a.txt": '{"name": "settings", "text": {}}'}))


def test_a_format_can_be_forced(folder):
    path = folder({"a.csv": "A: hi, you"}) / "a.csv"
    assert next(read_dialogs(path, format="transcript")).turns == [Turn("hi, you", "A")]
    with pytest.raises(PluginError, match="did you mean 'transcript'"):
        ids(path, format="transcrip")


def test_audio_is_relative_to_its_file(folder):
    root = folder({"in/a.jsonl": '{"audio": "sound/a.wav", "turns": [{"text": "hi"}]}'})
    assert next(read_dialogs(root)).audio == str(root / "in/sound/a.wav")


@pytest.mark.parametrize("installed", [True, False])
def test_a_recording_of_the_same_name_is_used_only_if_it_can_be(folder, monkeypatch, installed):
    monkeypatch.setattr("da_builtins.segmenters.find_spec", lambda name: installed or None)
    transcripts = {"a.srt": CAPTION, "b.mp3.words.srt": CAPTION, "a.txt": "A: no times"}
    root = folder(transcripts | {"a.wav": "", "b.mp3": ""})
    expected = [str(root / "a.wav"), None, str(root / "b.mp3")] if installed else [None] * 3
    assert [dialog.audio for dialog in read_dialogs(root)] == expected


def test_a_plugin_may_claim_an_ending_that_is_passed_over(folder, monkeypatch):
    class Page:
        suffixes = (".html",)

        def recognises(self, source):
            return source.suffix == ".html"

        def read(self, source):
            yield Dialog(turns=[Turn(source.text)])

    monkeypatch.setitem(inputs.formats(), "page", Page())
    assert ids(folder({"a.html": "hi"})) == ["a.html"]


def test_a_name_may_begin_with_a_tilde(folder, monkeypatch):
    monkeypatch.chdir(folder({"~$call.txt": "A: hi"}))
    assert ids("~$call.txt") == ["~$call.txt"]
