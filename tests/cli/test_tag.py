import json
import subprocess
import sys
from pathlib import Path

import pytest

from da_component import Dialog, Turn, Unit, load_model, read_dialogs
from da_component.records.jsonl import encode_dialog
from tests.command_line import on_terminal, started, write_jsonl
from tests.toy import toy_dialogs

EXAMPLE = Path(__file__).parents[2] / "examples" / "conversation.txt"


def units(result):
    turns = json.loads(result.stdout)["turns"]
    return [(unit["text"], unit["act"]) for turn in turns for unit in turn["units"]]


def test_text_gives_a_table_of_units(cli):
    rows = cli("tag -m toy --text 'Thanks. Where is my parcel?'").stdout.splitlines()[1:]
    rows = [row for row in rows if not row.startswith(" ")]  # Less the lines of dimensions.
    assert [(row.split()[0], row.split(None, 2)[2]) for row in rows] == [
        ("thanks", "Thanks."),
        ("wh_question", "Where is my parcel?"),
    ]


def test_the_example_is_tagged_by_the_default_model(cli):
    table = cli(f"tag '{EXAMPLE}'").stdout
    assert "not_understood" in table
    assert table.count("Caller") == 6


def test_files_and_standard_input_give_what_python_gives(cli):
    path = write_jsonl("calls.jsonl", toy_dialogs(5, seed=1))
    wanted = b"".join(encode_dialog(d) + b"\n" for d in load_model("toy").tag(read_dialogs(path)))
    assert cli("tag -m toy calls.jsonl -f jsonl").stdout_bytes == wanted
    assert cli("tag -m toy - -f jsonl", path.read_bytes()).stdout_bytes == wanted
    assert cli("tag -m toy -f jsonl", path.read_bytes()).stdout_bytes == wanted


def test_empty_text_is_a_turn_without_units(cli):
    assert json.loads(cli("tag -m toy --text '' -f jsonl").stdout)["turns"] == [
        {"text": "", "units": []}
    ]


def test_keep_units_and_bare(cli):
    turn = Turn("Thanks. Bye.", units=[Unit("Thanks. Bye.")])
    write_jsonl("a.jsonl", [Dialog(turns=[turn])])
    assert len(units(cli("tag -m toy a.jsonl -f jsonl"))) == 2
    kept = units(cli("tag -m toy a.jsonl -f jsonl --keep-units --bare"))
    assert [text for text, _ in kept] == ["thanks bye"]


@pytest.mark.parametrize(
    ("name", "content"),
    [("c.yml", "model: toy\nthreshold: 1e0\n"), ("c.json", '{"model": "toy",\t"threshold": 1}')],
)
def test_config_gives_settings_and_an_option_overrides_it(cli, name, content):
    Path(name).write_text(content)
    line = f"tag --config {name} --text 'Thanks. Bye.' -f jsonl"
    assert len(units(cli(line))) == 1
    assert units(cli(f"{line} --threshold 0.5")) == [("Thanks.", "thanks"), ("Bye.", "goodbye")]


def test_explain_gives_the_classifiers_reasons(cli):
    model = load_model("toy")
    [dialog] = model.tag([Dialog(turns=[Turn("Where is my parcel?")])])
    [reason] = model.explain(dialog.turns[0])
    line = "tag -m toy --text 'Where is my parcel?' --explain"
    assert reason.lines[0] in cli(line).stdout
    [unit] = json.loads(cli(f"{line} -f jsonl").stdout)["turns"][0]["units"]
    assert unit["explanation"] == str(reason)


def test_the_readers_options_reach_the_reader(cli):
    Path("a.csv").write_bytes("Nr,Antwort\n1,Grüße\n".encode("cp1252"))
    assert "--column" in cli("tag -m toy a.csv", status=1).stderr
    assert "Grüße" in cli("tag -m toy a.csv --column text=Antwort --encoding cp1252").stdout


def test_a_bad_file_is_named_and_the_rest_are_done(cli):
    write_jsonl("calls/a.jsonl", toy_dialogs(1))
    Path("calls/b.jsonl").write_text("{broken\n")
    write_jsonl("calls/c.jsonl", [Dialog(turns=[Turn("Hello.", units=[Unit("Bye.")])])])
    Path("calls/d.txt").write_text("Ann: Hello.\n")
    messages = cli("tag -m toy calls -o out.jsonl", status=1).stderr.splitlines()
    assert "b.jsonl" in messages[0]
    assert "c.jsonl" in messages[1] and "turn 1" in messages[1]
    assert [dialog.id for dialog in read_dialogs("out.jsonl")] == ["toy-0", "d.txt"]


@pytest.mark.parametrize(
    ("line", "config", "status", "words"),
    [
        ("tag -m toy missing.txt", "", 1, "missing.txt"),
        ("tag -m toy 'Hello there.'", "", 1, "give --text"),
        ("tag --text hi -m en-genral", "", 1, "did you mean 'en-general'"),
        ("tag --text hi -m toy -f jsnl", "", 1, "did you mean 'jsonl'"),
        ("tag --text hi -m toy -o out.doc", "", 1, "--format"),
        ("tag --text hi -m toy --threshold 2", "", 2, "--threshold"),
        ("tag --text hi -m toy --threshold nan", "", 1, "threshold"),
        ("tag --text hi c.yml", "", 2, "--text stands alone"),
        ("tag -m toy c.yml --encoding klingon", "", 2, "utf-8"),
        ("tag -m toy c.yml --column text", "", 2, "ROLE=HEADER"),
        ("tag -m toy two.jsonl --audio c.yml", "", 1, "one dialog"),
        ("tag -m toy two.jsonl -o a.TextGrid", "", 1, "-o DIR/"),
        ("tag --text hi -m toy -o c.yml/out.csv", "", 1, "c.yml"),
        ("tag --text hi --config c.yml", "treshold: 1", 1, "c.yml: unknown setting 'treshold'"),
        ("tag --text hi --config c.yml", "a: 1\nb: [", 1, "c.yml: line 2"),
        ("tag --text hi --config c.yml", "- threshold", 1, "c.yml: expected settings"),
        ("tag --text hi --config c.yml", "model: !!python/name:os.getcwd", 1, "c.yml: line 1"),
    ],
)
def test_a_mistake_gets_a_sentence(cli, line, config, status, words):
    Path("c.yml").write_text(config)
    write_jsonl("two.jsonl", toy_dialogs(2))
    result = cli(line, status=status)
    assert words in result.stderr.splitlines()[-1]
    assert result.stdout == ""


@pytest.mark.parametrize("format", ["table", "csv"])
def test_a_transcript_cannot_command_the_terminal(cli, format):
    attack = "\x1b]0;title\x07\x9b2J\u202e"
    turn = Turn(f"[bold]Hello[/red] {attack}", speaker=attack)
    write_jsonl("in/a.jsonl", [Dialog(id=attack, turns=[turn])])
    Path(f"in/{attack}.jsonl").write_text("{broken")
    shown = on_terminal(f"tag -m toy in -f {format}")
    assert "[bold]Hello[/red]" in shown
    assert shown.count("\\x1b]0;title\\x07\\x9b2J\\u202e") >= 3
    assert not any(part in shown for part in ("\x1b]", "\x07", "\x9b", "\u202e"))


def test_a_terminal_gets_colour_and_wrapped_lines_and_a_pipe_neither(cli):
    line = f"tag -m toy --threshold 1 --text '{'word ' * 40}'"
    shown = on_terminal(line)
    assert "\x1b[3" in shown or "\x1b[9" in shown
    assert sum("word" in row for row in shown.splitlines()) > 2
    piped = cli(line).stdout
    assert "\x1b" not in piped
    assert ("word " * 40).strip() in piped


def test_tagging_text_imports_nothing_that_it_does_not_need(cli):
    code = (
        "import sys; from da_component.cli import main;"
        "main(['tag', '-m', 'toy', '--text', 'hi'], standalone_mode=False);"
        "print(*sys.modules)"
    )
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "da_builtins.writers.table" in output.split()
    assert not {"jinja2", "loky", "ray", "rich.console", "yaml", "openpyxl"} & set(output.split())


def test_onnxruntime_starts_no_telemetry(tmp_path):
    """If it did, it would leave its device id and its queue of events in these folders."""
    environment = dict.fromkeys(("HOME", "TMPDIR", "XDG_CACHE_HOME"), str(tmp_path))
    with started("tag --text Hello.", env=environment) as job:
        assert b"greeting" in job.communicate()[0]
    assert not list(tmp_path.iterdir())


def test_the_table_gives_hours_in_a_long_recording(cli):
    shown = cli("tag -m toy -", "[0:05] A: Hello.\n[1:02:05] B: Bye.\n").stdout
    assert "0:05.0" in shown and "1:02:05.0" in shown
