"""No result is lost, and no dialog is left out or counted twice."""

import json
import os
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from da_component import read_dialogs
from da_component.files import journal
from tests.command_line import files_in, write_jsonl
from tests.toy import toy_dialogs

FORMAT_1 = Path(__file__).parents[1] / "fixtures/journal_format_1"


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"Ann: {text}")
    os.utime(path, (1_700_000_000, 1_700_000_000))


def said(cli, paths):
    """The first turn of each dialog that a job on these paths reads."""
    lines = cli(f"convert {paths}").stdout.splitlines()
    return sorted(json.loads(line)["turns"][0]["text"] for line in lines)


@pytest.mark.parametrize("february", ["Feb.", "February."])
def test_another_input_of_the_same_name_does_not_replace_a_result(cli, february):
    write("jan/call1.txt", "Jan.")
    write("feb/call1.txt", february)
    cli("tag -m toy jan -o tagged/")
    error = cli("tag -m toy feb -o tagged/", status=1).stderr
    assert "jan/call1.txt" in error and "feb/call1.txt" in error
    assert said(cli, "tagged") == ["Jan."]
    cli("tag -m toy feb -o tagged/ --force")
    assert said(cli, "tagged") == [february]


def test_nor_does_it_remove_the_parts_of_one(cli):
    write_jsonl("jan/a.jsonl", toy_dialogs(2))
    write_jsonl("feb/a.jsonl", toy_dialogs(1))
    cli("convert jan -f textgrid -o out/")
    cli("convert feb -f textgrid -o out/", status=1)
    assert len(files_in("out")) == 2


@pytest.mark.parametrize("output", ["out/", "out.jsonl", "in/out/", "in/out.jsonl"])
def test_a_nightly_job_replaces_its_result_though_size_and_time_stay(cli, output):
    for text in ("Monday.", "Friday."):
        write("in/a.txt", text)
        cli(f"tag -m toy in -o {output}")
        assert said(cli, output) == [text]


def test_a_nightly_job_follows_a_folder_whose_calls_come_and_go(cli):
    write("in/a.txt", "A.")
    for gone, new in ("", "b"), ("a", "c"), ("bc", "d"):
        for name in gone:
            Path(f"in/{name}.txt").unlink()
        write(f"in/{new}.txt", new)
        cli("tag -m toy in -o in/all.csv")
        assert said(cli, "in/all.csv") == said(cli, " ".join(map(str, Path().glob("in/*.txt"))))


def test_a_job_goes_on_after_its_inputs_have_moved(cli):
    write("jan/a.txt", "Jan.")
    cli("convert jan -o out/")
    Path("jan").rename("january")
    assert "Kept 1 file" in cli("convert january -o out/").stderr


def test_converted_files_that_begin_alike_are_both_read(cli):
    first, *others = toy_dialogs(3)
    for name, other in zip("ab", others):
        write_jsonl(f"{name}.jsonl", [first, other])
        cli(f"convert {name}.jsonl -o f/{name}.jsonl")
    assert len(said(cli, "f")) == 4


def test_so_are_the_results_of_one_file_on_two_days_or_with_two_options(cli):
    for day in ("Mon.", "Tue."):
        Path("in.csv").write_text(f"a,b\n{day},Other.")
        cli(f"convert in.csv --column text=a -o f/{day}jsonl")
    cli("convert in.csv --column text=b -o f/b.jsonl")
    cli("convert in.csv --column text=b -o f/b.csv")
    assert said(cli, "f") == ["Mon.", "Other.", "Tue."]


def test_a_result_is_not_taken_for_that_of_a_namesake(cli):
    write("f/jan/call1.txt", "Jan.")
    write("src/call1.txt", "Feb.")
    cli("convert src/call1.txt -o f/feb/call1.jsonl")
    assert said(cli, "f") == ["Feb.", "Jan."]


@pytest.mark.parametrize("output", ["calls/o.csv", "calls/o/"])
def test_a_copy_of_a_folder_holds_each_call_once(cli, output):
    write("calls/a.txt", "A.")
    cli(f"tag -m toy calls -o {output}")
    shutil.copytree("calls", "copy", copy_function=shutil.copy)
    assert said(cli, "copy") == ["A."]
    Path("copy/a.txt").rename("copy/renamed.txt")
    assert said(cli, "copy") == ["A."]
    cli(f"tag -m toy copy -o {output.replace('calls', 'copy')}")


@pytest.mark.parametrize("keep", [shutil.copy, shutil.move])
def test_a_result_under_another_name_is_still_a_result(cli, keep):
    write("calls/a.txt", "A.")
    cli("tag -m toy calls -o calls/o.csv")
    keep("calls/o.csv", "calls/backup.csv")
    assert said(cli, "calls") == ["A."]
    Path("calls/a.txt").unlink()
    assert said(cli, "calls") == ["A."]


@pytest.mark.parametrize("source", ["src/a.txt", "f/a.txt", "f"])
def test_the_only_copy_of_dialogs_is_not_overwritten_unread(cli, source):
    path = "f/a.txt" if source == "f" else source
    write(path, "A.")
    cli(f"convert {source} -o f/all.jsonl")
    Path(path).unlink()
    write("f/b.txt", "B.")
    assert "is an input" in cli("tag -m toy f -o f/all.jsonl --force", status=1).stderr
    assert said(cli, "f") == ["A.", "B."]


def test_a_result_that_repeats_only_some_inputs_is_named(cli):
    write("f/a.txt", "A.")
    write("b.txt", "B.")
    cli("convert f/a.txt b.txt -o f/all.jsonl")
    assert "also holds those of" in cli("convert f", status=1).stderr


def test_a_result_is_known_by_its_content_and_dated_truly(cli):
    for _ in range(5):
        cli("tag -m toy --text Hello. -o o.csv")
        Path("now").touch()
        assert Path("o.csv").stat().st_mtime_ns <= Path("now").stat().st_mtime_ns
        os.utime("o.csv", (0, 0))
    Path("o.csv").write_bytes(Path("o.csv").read_bytes().replace(b"Hello", b"Hallo"))
    os.utime("o.csv", (0, 0))
    cli("tag -m toy --text Hello. -o o.csv", status=1)


def test_the_journal_of_a_nightly_job_stays_small(cli, monkeypatch):
    monkeypatch.setattr(journal, "_SLACK_BYTES", 0)
    write("a.txt", "A.")
    cli("convert a.txt -o once.jsonl")
    for day in range(12):
        write("b.txt", day)
        cli("convert b.txt -o nightly.jsonl")
    assert len(Path(".da-component-journal").read_text().split("\n")) < 8
    cli("convert b.txt -o once.jsonl")


def test_an_input_whose_name_is_not_unicode_has_its_entry(cli):
    write(os.fsdecode(b"f/caf\xe9.txt"), "A.")
    cli("convert f -o f/all.jsonl")
    assert said(cli, "f") == ["A."]


def test_a_job_with_a_journal_of_release_1_goes_on(cli):
    shutil.copytree(FORMAT_1, "job")
    for path in Path("job/in").rglob("*.txt"):
        os.utime(path, (1_700_000_000, 1_700_000_000))
    write("job/in/c.txt", "New.")
    line = "convert job/in -o job/out/"
    report = cli(line).stderr
    assert "Wrote 1 dialog " in report and "Kept 2 files" in report
    write("job/in/sub/b.txt", "Changed.")
    assert "--force" in cli(line, status=1).stderr
    cli(f"{line} --force")
    write("job/in/a.txt", "Changed too.")
    cli(line)
    assert said(cli, "job/out") == ["Changed too.", "Changed.", "New."]


def test_earlier_results_beside_the_transcripts_do_not_double_them(cli):
    Path("calls").mkdir()
    Path("calls/a.txt").write_text("Anna: Hello.")
    cli("tag -m toy calls -o calls/acts.csv")
    cli("tag -m toy calls -o calls/tagged/")
    cli("tag -m toy --text Goodness. -o calls/other.jsonl")
    said = cli("convert calls").stdout
    assert (said.count("\n"), "Hello." in said, "Goodness." in said) == (2, True, True)
    assert cli("convert calls/a.txt calls/acts.csv").stdout.count("\n") == 2


@pytest.mark.parametrize("output", ["o.txt", "o.csv", "o.jsonl", "o/", "o/ -f textgrid"])
def test_nor_do_results_whose_dialogs_have_their_own_ids(cli, output, caplog):
    write_jsonl("calls/a.jsonl", [replace(d, id=n) for n, d in enumerate(toy_dialogs(3))])
    cli(f"tag -m toy calls -o calls/{output}")
    again = cli("convert calls")
    assert again.stdout == cli("convert calls/a.jsonl").stdout
    assert "Passed over" in caplog.text


def test_converted_files_are_read_but_not_their_results(cli):
    for name in "ab":
        Path(f"{name}.txt").write_text("Anna: Hello.")
    cli("convert a.txt b.txt -o calls/")
    cli("tag -m toy calls -o calls/acts.csv")
    assert cli("convert calls").stdout == cli("convert a.txt b.txt").stdout


def test_python_passes_over_results_and_models_too(cli):
    write("calls/a.txt", "Hello.")
    cli("tag -m toy calls -o calls/tagged.csv")
    shutil.copytree(FORMAT_1.parent / "model_format_1/polygram", "calls/model")
    assert [dialog.id for dialog in read_dialogs("calls")] == ["a.txt"]
    assert said(cli, "calls") == ["Hello."]


def test_a_corrected_result_beside_its_source_is_warned_of(cli, caplog):
    write("calls/a.txt", "Hello.")
    cli("tag -m toy calls -o calls/tagged.csv")
    assert said(cli, "calls") == ["Hello."] and "count twice" not in caplog.text
    with Path("calls/tagged.csv").open("a") as table:
        table.write("\n")
    assert said(cli, "calls") == ["Hello."] * 2 and "count twice" in caplog.text
