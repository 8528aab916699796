import os
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from da_component import InputError
from da_component.files.output import result_file
from tests.command_line import started, wait_until, write_jsonl
from tests.toy import toy_dialogs


@pytest.fixture
def calls(cli):
    return write_jsonl("calls/a.jsonl", toy_dialogs(3))


def little_room():
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


def names():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize("name", ["o.jsonl", "o.csv", "o.html", "o.txt", "o.TextGrid"])
def test_our_own_result_is_replaced(cli, name):
    cli(f"tag -m toy --text Hello. -o {name}")
    cli(f"tag -m toy --text Goodness. -o {name}")
    assert "Goodness." in Path(name).read_text("utf-8")


@pytest.mark.parametrize("command", ["tag -m toy", "convert", "evaluate -m toy"])
def test_a_file_of_the_users_stays_unless_forced(cli, calls, command):
    Path("o.html").write_text("mine")
    assert "--force" in cli(f"{command} calls -o o.html", status=1).stderr
    assert Path("o.html").read_text() == "mine"
    cli(f"{command} calls -o o.html --force")
    assert Path("o.html").read_text("utf-8").startswith("<!doctype")


def test_a_result_that_the_user_corrected_stays(cli, calls):
    cli("tag -m toy calls -o o.csv")
    corrected = Path("o.csv").read_bytes().replace(b"accept", b"reject")
    Path("o.csv").write_bytes(corrected)
    cli("tag -m toy calls -o o.csv", status=1)
    assert Path("o.csv").read_bytes() == corrected


def test_a_file_saved_during_the_job_stays(tmp_path):
    with pytest.raises(InputError), result_file(tmp_path / "o.csv") as stream:
        stream.write(b"ours")
        (tmp_path / "o.csv").write_text("mine")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    "places",
    [
        "calls/a.jsonl -o calls/a.jsonl",
        "calls -o calls/a.jsonl",
        "calls -o link.jsonl",
        "calls -o calls",
        "calls/a.jsonl -o calls/",
    ],
)
def test_not_even_force_replaces_an_input(cli, calls, places):
    before = calls.read_bytes()
    Path("link.jsonl").symlink_to(calls)
    assert "is an input" in cli(f"tag -m toy {places} --force", status=1).stderr
    assert calls.read_bytes() == before


@pytest.mark.parametrize("output", ["calls/all.jsonl", "calls/tagged/"])
def test_a_result_among_the_inputs_is_not_read_the_next_time(cli, calls, output):
    for threshold in (0.4, 0.6):
        assert "3 dialogs" in cli(f"tag -m toy calls -o {output} --threshold {threshold}").stderr


def test_a_bad_line_leaves_the_earlier_result(cli, calls):
    cli("tag -m toy calls/a.jsonl -o o.jsonl")
    before = Path("o.jsonl").read_bytes()
    calls.write_bytes(calls.read_bytes() + b'{"turns": [}\n')
    assert "line 4" in cli("tag -m toy calls/a.jsonl -o o.jsonl", status=1).stderr
    assert Path("o.jsonl").read_bytes() == before
    assert names() == [".da-component-journal", "calls", "o.jsonl", "toy"]


def test_a_named_pipe_is_written_to_and_not_replaced(cli):
    os.mkfifo("pipe")
    with ThreadPoolExecutor() as threads:
        heard = threads.submit(Path("pipe").read_text)
        cli("tag -m toy --text Hello. -f jsonl -o pipe")
    assert "greeting" in heard.result()
    assert Path("pipe").is_fifo()


@pytest.mark.parametrize(
    ("output", "unbuffered"), [("-o o.jsonl", ""), ("-f jsonl", ""), ("-f jsonl", "1")]
)
def test_a_disk_that_takes_no_more_gets_one_sentence(cli, calls, monkeypatch, output, unbuffered):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)

    line = f"tag -m toy --text Hello. {output}"
    with (
        Path("stdout").open("wb") as file,
        started(line, preexec_fn=little_room, stdout=file) as job,
    ):
        [message] = job.communicate()[1].decode().splitlines()
    assert job.returncode == 1
    assert ("o.jsonl" if "-o" in output else "standard output") in message
    assert names() == ["calls", "stdout", "toy"]


@pytest.mark.parametrize(("jobs", "unbuffered"), [(1, ""), (1, "1"), (2, "")])
def test_a_closed_pipe_ends_the_job_quietly(cli, monkeypatch, jobs, unbuffered):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    write_jsonl("many.jsonl", toy_dialogs(1000))
    with started(f"tag -m toy many.jsonl -j {jobs}") as job:
        job.stdout.readline()
        job.stdout.close()
        assert job.stderr.read() == b""


@pytest.mark.parametrize(
    ("number", "jobs"), [(signal.SIGINT, 1), (signal.SIGINT, 2), (signal.SIGTERM, 2)]
)
def test_an_interruption_leaves_no_file_and_no_traceback(cli, number, jobs):
    many = write_jsonl("many.jsonl", toy_dialogs(500))
    many.write_bytes(many.read_bytes() * 40)
    with started(f"tag -m toy many.jsonl -o o.jsonl -j {jobs}") as job:
        wait_until(lambda: list(Path().glob(".o.jsonl*")))
        os.killpg(job.pid, number)
        assert job.communicate()[1].strip() in (b"Interrupted.", b"")
    assert job.returncode == 128 + number
    assert names() == ["many.jsonl", "toy"]


def test_a_model_that_finds_no_room_is_named_and_leaves_the_earlier_one(cli, calls):
    cli("train calls -o model")
    earlier = Path("model/manifest.json").read_bytes()
    with started("train calls --seed 1 -o model", preexec_fn=little_room) as job:
        [message] = job.communicate()[1].decode().splitlines()
    assert job.returncode == 1 and "model: File too large" in message
    assert names() == ["calls", "model", "toy"]
    assert Path("model/manifest.json").read_bytes() == earlier


def test_a_job_needs_no_standard_streams(cli, calls):
    with started("convert calls -o o.csv", preexec_fn=lambda: os.closerange(0, 3)) as job:
        assert job.wait() == 0
    assert Path("o.csv").read_text("utf-8-sig").startswith("dialog,")


def test_little_is_loaded_before_an_interruption_is_heeded():
    code = "import sys, da_component.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", code]) == 0


@pytest.mark.parametrize("line", ["--help", "--version", "tag --help"])
def test_help_into_a_full_disk_is_one_sentence(line):
    with Path("/dev/full").open("wb") as full, started(line, stdout=full) as process:
        (message,) = process.stderr.read().decode().splitlines()
    assert "No space left on device" in message


def test_onnxruntime_out_of_memory_is_one_sentence(cli, monkeypatch):
    def fail(*_):
        raise RuntimeError("[ONNXRuntimeError] : 6 : RUNTIME_EXCEPTION : std::bad_alloc")

    monkeypatch.setattr("da_component.jobs.work.Work._tag", fail)
    assert "the memory ran out" in cli("tag -m toy --text Hi", status=1).stderr
