import os
import signal
from pathlib import Path

import pytest

from tests.command_line import files_in, started, wait_until, write_jsonl
from tests.toy import toy_dialogs

TAG = "tag -m toy in -j 1 -o out/"


@pytest.fixture
def inputs(cli):
    return [
        write_jsonl(f"in/{name}.jsonl", toy_dialogs(2, seed)) for seed, name in enumerate("abc")
    ]


def test_each_input_has_its_result(cli, inputs):
    Path("in/sub").mkdir()
    Path("in/sub/d.txt").write_text("Ann: Hello.")
    cli(TAG)
    assert Path("out/b.jsonl").read_text() == cli("tag -m toy in/b.jsonl -f jsonl").stdout
    assert "greeting" in Path("out/sub/d.txt.jsonl").read_text()


def test_each_dialog_has_its_textgrid(cli):
    write_jsonl("in/two.jsonl", toy_dialogs(2))
    Path("in/one.txt").write_text("Ann: Hello.")
    cli(f"{TAG} -f textgrid")
    assert list(files_in("out")) == [
        "one.txt.TextGrid",
        "two.jsonl.part-00001.TextGrid",
        "two.jsonl.part-00002.TextGrid",
    ]


def test_only_what_is_missing_or_changed_is_done_again(cli, inputs):
    cli(TAG)
    assert cli(TAG).stderr == "Kept 3 files that an earlier run finished.\n"
    Path("out/a.jsonl").unlink()
    write_jsonl("in/b.jsonl", toy_dialogs(5))
    again = cli(TAG).stderr
    assert "Wrote 7 dialogs" in again and "Kept 1 file " in again
    assert "Wrote 9 dialogs" in cli(f"{TAG} --threshold 0.99").stderr


def test_a_file_with_a_bad_line_is_never_taken_for_finished(cli, inputs):
    inputs[1].write_text(inputs[1].read_text() + "{broken\n")
    for _ in range(2):
        assert "b.jsonl: line 3" in cli(TAG, status=1).stderr
    assert list(files_in("out")) == ["a.jsonl", "b.jsonl", "c.jsonl"]


def test_the_users_files_in_the_folder_stay(cli, inputs):
    cli(TAG)
    Path("out/notes.txt").write_text("mine")
    Path("out/b.jsonl").write_text("corrected")
    cli(TAG)
    assert "b.jsonl exists" in cli(f"{TAG} --threshold 0.99", status=1).stderr
    assert (files_in("out")["notes.txt"], files_in("out")["b.jsonl"]) == (b"mine", b"corrected")


def test_two_inputs_never_share_a_result(cli, inputs):
    Path("in/a").write_text("Ann: Hello.")
    assert "would both give a.jsonl" in cli(TAG, status=1).stderr


@pytest.mark.parametrize("counts", [(60, 35), (60, 2), (2, 60)])
def test_the_parts_of_a_large_file_hold_it_once_as_it_grows_or_shrinks(cli, small_tasks, counts):
    for count in counts:
        write_jsonl("in/big.jsonl", toy_dialogs(count))
        cli(TAG)
        parts = files_in("out")
        assert (len(parts) > 1) == (count > 2)
        assert b"".join(parts.values()) == cli("tag -m toy in -f jsonl -j 1").stdout_bytes


def test_a_killed_job_goes_on_without_redoing_or_doubling(cli):
    for number in range(12):
        write_jsonl(f"in/{number:02}.jsonl", toy_dialogs(120, number))
    with started("tag -m toy in -j 2 -o out/") as job:
        wait_until(Path("out/01.jsonl").exists)
        os.kill(job.pid, signal.SIGKILL)
        job.communicate(timeout=60)  # Its pipes close only once the workers have ended too.
    assert len(files_in("out")) < 12
    first = Path("out/00.jsonl").stat()
    Path("out/.11.jsonl.0123abcd.part").write_text("a draft that the kill left")
    cli(TAG)
    assert Path("out/00.jsonl").stat().st_ino == first.st_ino
    assert b"".join(files_in("out").values()) == cli("tag -m toy in -f jsonl -j 1").stdout_bytes
    assert not list(Path("out").glob(".*.part"))
