"""`summarise` from the command line and from Python, and what it writes."""

import csv
import json
import re
import zipfile
from pathlib import Path

import pytest
from msgspec.structs import replace
from python_calamine import CalamineWorkbook

from da_component import Dialog, Link, Turn, Unit, read_dialogs, summarise
from tests.command_line import write_jsonl
from tests.summary.worked import CALL
from tests.toy import toy_dialogs

pytestmark = pytest.mark.filterwarnings("ignore:The default load_merged_cells")


def sheets(path):
    book = CalamineWorkbook.from_path(path)
    return {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}


def records(rows):
    return [dict(zip(rows[0], row)) for row in rows[1:]]


@pytest.fixture
def call(cli):
    return write_jsonl("calls/call.jsonl", [CALL])


def test_the_workbook_has_the_summary_the_open_questions_the_promises_and_the_units(cli, call):
    cli("summarise calls/ -m toy -o calls.xlsx")
    book = sheets("calls.xlsx")
    assert list(book) == ["Summary", "Totals", "Open questions", "Promises", "Units", "About"]
    assert records(book["Summary"]) == summarise(call, "toy").rows
    assert [row["talk_seconds"] for row in records(book["Totals"])] == [13, 7.5]
    assert records(book["Open questions"])[0]["question"] == "When will the refund come?"
    assert [row["promise"] for row in records(book["Promises"])] == ["I will post it today."]
    [again] = read_dialogs("calls.xlsx")
    assert [turn.text for turn in again.turns] == [turn.text for turn in CALL.turns]
    assert [turn.units[0].act for turn in again.turns] == [t.units[0].act for t in CALL.turns]


@pytest.mark.parametrize(
    "text", ["=1+1", "{=A1}", "https://example.org", "007", "<r><t>a</t>&</r>", "_x0041_ \x07"]
)
def test_text_stays_text_in_the_workbook(cli, text):
    unit = Unit(text, act="ask", awaits=True, promise=True)
    turn = Turn(text, text, units=[unit], extra={text: text})
    write_jsonl("a.jsonl", [Dialog(id=text, turns=[turn, turn])])
    cli("summarise a.jsonl -m toy -o a.xlsx")
    book = sheets("a.xlsx")
    for name in "Summary", "Open questions", "Promises", "Units":
        assert records(book[name])[0]["speaker"] == text
    assert records(book["Units"])[0][text] == text
    with zipfile.ZipFile("a.xlsx") as archive:
        parts = [archive.read(name) for name in archive.namelist() if "sheets/sheet" in name]
    assert not re.search(rb"<f\b|<hyperlink", b"".join(parts))


def test_what_a_sheet_or_a_cell_cannot_hold_is_not_lost_in_silence(cli, monkeypatch, caplog):
    monkeypatch.setattr("da_builtins.writers.xlsx._MOST_ROWS", 251)
    write_jsonl("a.jsonl", [Dialog(turns=[Turn("Hi.")] * 299 + [Turn("😀" * 20_000)])])
    cli("convert a.jsonl -o a.xlsx")
    book = sheets("a.xlsx")
    assert (len(book["Units"]), len(book["Units 2"])) == (251, 51)
    assert records(book["Units 2"])[-1]["text"] == "😀" * 16_383 + "…"
    assert "cut short" in caplog.text


def test_every_format_has_the_same_rows(cli, call):
    rows = summarise("calls", "toy", by=["role", "team"]).rows
    for ending in "jsonl", "csv", "xlsx":
        cli(f"summarize calls -m toy --by role --by team -o s.{ending}")
    assert list(map(json.loads, Path("s.jsonl").read_text().splitlines())) == rows
    assert records(sheets("s.xlsx")["Summary"]) == rows
    table = csv.DictReader(Path("s.csv").read_text("utf-8-sig").splitlines())
    assert list(table) == [{name: str(value) for name, value in row.items()} for row in rows]
    parquet = pytest.importorskip("pyarrow.parquet")
    cli("summarise calls -m toy --by role --by team -o s.parquet")
    assert parquet.read_table("s.parquet").to_pylist() == rows


def test_the_terminal_shows_the_main_figures_and_what_is_open(cli, call):
    header, ann, _, _, _, question, *_ = cli("summarise calls -m toy").stdout.splitlines()
    assert header.split()[:5] == ["Dialog", "Speaker", "Talk", "Share", "Words"]
    assert ann.split()[:5] == ["call", "Ann", "0:13.0", "63%", "26"]
    assert question.endswith("When will the refund come?")


def test_corrected_acts_are_kept_unless_asked_and_the_rest_is_tagged(cli):
    turns = [Turn("Thanks. Bye.", "a", units=[Unit("Thanks. Bye.", act="accept")])]
    dialog = Dialog(turns=[*turns, Turn("Thanks. Bye.", "b")])
    counts = [(row["act:accept"], row["act:thanks"]) for row in summarise(dialog, "toy")]
    assert counts == [(1, 0), (0, 1)]
    write_jsonl("a.jsonl", [dialog])
    lines = cli("summarise a.jsonl -m toy --retag -f jsonl").stdout.splitlines()
    assert [json.loads(line)["act:thanks"] for line in lines] == [1, 1]


def test_a_tagged_file_gives_the_summary_of_its_source(cli):
    turns = [
        [Turn(t.text, t.speaker, words=t.words) for t in d.turns]
        for d in toy_dialogs(3, timed=True)
    ]
    write_jsonl("a.jsonl", [Dialog(id=n, turns=own) for n, own in enumerate(turns)])
    cli("tag a.jsonl -m toy -o tagged.jsonl")
    assert summarise("tagged.jsonl", "toy").rows == summarise("a.jsonl", "toy").rows


def test_a_data_frame_has_numbers_where_figures_are_empty(cli):
    pytest.importorskip("pandas")
    frame = summarise([Dialog(turns=[Turn("Thanks. Bye.", "a")])], "toy").to_frame()
    assert frame["words"].tolist() == [2]
    assert frame["talk_seconds"].dtype == float and frame["talk_seconds"].isna().all()


@pytest.mark.parametrize(
    ("options", "message"),
    [("-o out/", "one file"), ("-o a.TextGrid", "no summary"), ("--by tem -o a.xlsx", "'team'")],
)
def test_a_wrong_request_is_named_and_writes_nothing(cli, call, options, message):
    assert message in cli(f"summarise calls -m toy {options}", status=1).stderr
    assert sorted(path.name for path in Path().iterdir()) == ["calls", "toy"]


@pytest.mark.parametrize("ending", ["xlsx", "csv", "jsonl"])
def test_a_summary_among_its_inputs_is_not_counted_the_next_time(cli, call, ending):
    cli(f"summarise calls -m toy -o calls/summary.{ending}")
    cli(f"summarise calls -m toy -o calls/summary.{ending}")
    assert len(cli("summarise calls -m toy -f jsonl").stdout.splitlines()) == 2


def test_a_warning_about_a_recording_is_in_every_summary(cli):
    write_jsonl("a.jsonl", [replace(CALL, extra={"note": "only one voice was found"})])
    assert cli("summarise a.jsonl -m toy --by role").stdout.endswith("only one voice was found\n")
    cli("summarise a.jsonl -m toy -o a.xlsx")
    book = sheets("a.xlsx")
    assert book["Notes"][1] == ["call", records(book["Summary"])[0]["note"]]
    assert [len(dialog.turns) for dialog in read_dialogs("a.xlsx")] == [len(CALL.turns)]


def test_the_default_model_finds_what_is_open_and_adds_only_the_marks_that_are_missing():
    lines = ["Where is my parcel?", "I'll send you a new one today.", "What does it cost?"]
    turns = [Turn(text, "ab"[number % 2]) for number, text in enumerate(lines)]
    assert summarise(Dialog(turns=turns)).open_questions[-1]["question"] == lines[2]
    turns[1] = replace(turns[1], units=[Unit(lines[1], act="offer", replies_to=Link(0, 0))])
    linked = summarise(Dialog(turns=turns))
    assert [item["question"] for item in linked.open_questions] == [lines[2]]
    assert [item["promise"] for item in linked.promises] == [lines[1]]
    turns[1] = replace(turns[1], units=[replace(turns[1].units[0], corrected=("marks",))])
    assert summarise(Dialog(turns=turns)).promises == []
    [row] = summarise(Dialog(turns=[Turn("Thanks a lot.", "a")]))
    assert (row["unanswered_questions"], row["promises"], row["repairs"]) == (0, 0, 0)
