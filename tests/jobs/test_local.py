import json
import os
import signal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from da_component import Dialog, DialogActError, Turn, Unit, read_dialogs
from da_component.files.inputs import list_inputs
from da_component.files.output import load_writer
from da_component.jobs import local, plan
from da_component.jobs.work import Work
from tests.command_line import write_jsonl
from tests.toy import toy_dialogs

pytestmark = pytest.mark.usefixtures("small_tasks")


class Doomed(Work):
    def __call__(self, task):
        os.kill(os.getpid(), signal.SIGKILL)


class Terminated(Work):
    def __call__(self, task):
        os.kill(os.getpid(), signal.SIGTERM)
        return [task]


class Telling(Work):
    def __call__(self, task):
        return [(task, os.getpid())]


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_workers_give_the_bytes_of_one_process(cli, format):
    write_jsonl("in/big.jsonl", toy_dialogs(60))
    for number in range(20):
        Path(f"in/{number}.txt").write_text(f"Ann: Hello.\nBob: Is table {number} ready?\n")
    alone = cli(f"tag -m toy in -f {format} -j 1").stdout
    assert cli(f"tag -m toy in -f {format} -j 2").stdout == alone
    assert alone.count("toy-59") >= 1


def test_standard_input_is_shared_out_too(cli):
    lines = write_jsonl("big.jsonl", toy_dialogs(60)).read_bytes()
    alone = cli("tag -m toy big.jsonl -f jsonl -j 1").stdout
    assert cli("tag -m toy - -f jsonl -j 2", lines).stdout == alone


def test_the_pool_keeps_the_order_and_reads_only_a_little_ahead():
    tasks = iter(range(1000))
    results = local.run_locally(Telling(None, load_writer("jsonl")), tasks, jobs=2)
    first = [next(results) for _ in range(20)]
    results.close()
    assert [task for task, _ in first] == list(range(20))
    assert os.getpid() not in {worker for _, worker in first}
    assert next(tasks) < 30


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_a_process_held_to_one_core_starts_no_workers():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(allowed)])
    try:
        results = list(local.run_locally(Telling(None, load_writer("jsonl")), iter(range(9))))
    finally:
        os.sched_setaffinity(0, allowed)
    assert {worker for _, worker in results} == {os.getpid()}


def test_a_worker_leaves_sigterm_to_its_parent():
    work = Terminated(None, load_writer("jsonl"))
    assert list(local.run_locally(work, iter(range(9)), jobs=2)) == list(range(9))


def test_a_killed_worker_is_an_error_and_no_hang():
    with pytest.raises(DialogActError, match="fewer --jobs"):
        list(local.run_locally(Doomed(None, load_writer("jsonl")), iter(range(9)), jobs=2))


def test_a_bad_line_deep_in_a_file_keeps_its_number(cli):
    path = write_jsonl("big.jsonl", toy_dialogs(60))
    lines = path.read_text().splitlines()
    path.write_text("\n".join([*lines[:40], "", "{broken", *lines[40:]]))
    result = cli("tag -m toy big.jsonl -f jsonl -j 1", status=1)
    assert "big.jsonl: line 42:" in result.stderr
    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == [
        f"toy-{number}" for number in range(60)
    ]


@given(
    st.lists(st.sampled_from([b"\n", b"\r\n", b"\n\n", b"\n \n"]), min_size=5, max_size=30),
    st.booleans(),
)
def test_the_pieces_of_a_file_hold_its_dialogs(tmp_path, line_ends, bare):
    nameless = [replace(d, id=None, audio="a.wav") for d in toy_dialogs(len(line_ends))]
    path = write_jsonl(tmp_path / "a.jsonl", nameless)
    path.write_bytes(
        b"".join(map(bytes.__add__, path.read_bytes().splitlines(), line_ends)).strip()
    )
    pieces = list(plan.cut_inputs(list_inputs(path), {}))
    assert all(piece.lines for piece in pieces)
    read = [dialog for piece in pieces for dialog in piece.read({"bare": bare})[0]]
    assert read == list(read_dialogs(path, bare=bare))


@given(
    st.lists(st.sampled_from([b"", b"{", b"[1]", b"\0x", b"\xff", b"GOOD", b"GOOD"]), max_size=30)
)
def test_a_split_file_has_the_dialogs_ids_and_faults_of_a_whole_one(tmp_path, lines):
    good = json.dumps({"turns": [{"text": "so " * 500}]}).encode()
    path = tmp_path / "a.jsonl"
    path.write_bytes(b"\xef\xbb\xbf" + b"\n".join([good] * 3 + lines).replace(b"GOOD", good))
    read = [piece.read({}) for piece in plan.cut_inputs(list_inputs(path), {})]
    faults = []
    whole = list(read_dialogs(path, on_error=lambda error: faults.append(str(error))))
    assert [dialog for dialogs, _ in read for dialog in dialogs] == whole
    assert [error for _, errors in read for error in errors] == faults


@pytest.mark.parametrize("task_bytes", [4000, 10**6])
def test_no_number_of_bad_lines_costs_a_good_one(cli, monkeypatch, task_bytes):
    monkeypatch.setattr(plan, "TASK_BYTES", task_bytes)
    lines = write_jsonl("a.jsonl", toy_dialogs(12)).read_text().splitlines()
    Path("a.jsonl").write_text("\n".join([*lines[:2], *["{broken"] * 150, *lines[2:]]))
    result = cli("convert a.jsonl", status=1)
    assert result.stdout.splitlines() == lines
    assert result.stderr.count("Error:") == 101 and "more faults" in result.stderr


@pytest.mark.parametrize("after", [2, 30])
def test_a_dialog_that_cannot_be_made_bare_takes_no_other_down(cli, after):
    bad = Dialog(id="c7", turns=[Turn("Hello.", units=[Unit("Bye.")])])
    write_jsonl("in.jsonl", [bad, *toy_dialogs(after)])
    result = cli("tag -m toy in.jsonl --bare -f jsonl -j 1", status=1)
    assert len(result.stdout.splitlines()) == after
    assert "in.jsonl: dialog c7: unit 1" in result.stderr


def test_a_line_past_the_limit_is_refused_once_and_its_neighbours_are_done(cli, monkeypatch):
    monkeypatch.setattr("da_component.limits.WHOLE_FILE_BYTES", 50_000)
    before, after = toy_dialogs(2)
    write_jsonl("big.jsonl", [before, Dialog(turns=[Turn("so " * 50_000)]), after])
    result = cli("tag -m toy big.jsonl -f jsonl -j 1", status=1)
    [error] = result.stderr.splitlines()
    assert "big.jsonl: line 2: it is over" in error
    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == [before.id, after.id]
