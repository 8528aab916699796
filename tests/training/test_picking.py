"""`pick`, and the agreement of two coders."""

import csv
import json
from pathlib import Path

import pytest

from da_component import Dialog, Turn, agreement, evaluate, load_model, pick, read_dialogs
from tests.command_line import write_jsonl
from tests.training.shop import ROWS, acts, examples, write_table

UNCLEAR = "=Could I swap it for a blue one?"
SAID = [text for text, _ in ROWS[::3]] + [UNCLEAR] * 3


@pytest.fixture
def pool(cli, own_model):
    own_model.save("own")
    write_table("done.csv")
    turns = [[Turn("Hello. How can I help?", "agent"), Turn(text, "user")] for text in SAID]
    write_jsonl("pool.jsonl", [Dialog(id=f"c{n}", turns=each) for n, each in enumerate(turns)])


def test_each_code_gets_its_turn_and_no_text_comes_twice(own_model):
    dialogs = [Dialog(turns=[Turn(text)]) for text in SAID]
    guesses = [excerpt.turns[-1].units[-1].act for excerpt in pick(dialogs, own_model, 3)]
    assert sorted(guesses) == own_model.labels
    [only] = pick(dialogs, own_model, labelled=examples())
    assert only.turns[-1].text == UNCLEAR


def test_a_filled_sheet_trains(cli, pool):
    cli("pick pool.jsonl -m own --labelled done.csv -o next.csv")
    with Path("next.csv").open(encoding="utf-8-sig", newline="") as table:
        rows = list(csv.DictReader(table))
    assert not any(row["act"] for row in rows)
    [place] = [n for n, row in enumerate(rows) if row["text"] == f"'{UNCLEAR}"]
    assert rows[place]["suggestion"] and rows[place - 1]["text"] == "How can I help?"
    rows[place]["act"] = "exchange"
    write_table("next.csv", [row.values() for row in rows], rows[0])
    assert "--force" in cli("pick pool.jsonl -m own -o next.csv", status=1).stderr
    cli("train done.csv next.csv -o own")
    assert acts(load_model("own"), "Could I swap it for a red one?") == ["exchange"]


def test_a_workbook_and_a_page_hold_the_same_units(cli, pool):
    for name in ("next.xlsx", "next.html"):
        assert (
            "Wrote 3 units" in cli(f"pick pool.jsonl -m own --labelled done.csv -o {name}").stderr
        )
    assert UNCLEAR in [turn.text for dialog in read_dialogs("next.xlsx") for turn in dialog.turns]
    assert "swap it for a blue one" in Path("next.html").read_text("utf-8")


def test_kappa_of_a_worked_example(cli):
    """They agree on 35 of 50 and would on 25 by chance, so kappa is 10 in 25."""
    pairs = [("y", "y")] * 20 + [("y", "n")] * 5 + [("n", "y")] * 10 + [("n", "n")] * 15
    rows = [(f"Sentence {n}.", *pair) for n, pair in enumerate(pairs)]
    write_table("both.csv", [*rows, ("Extra.", "y", "")], ("text", "anna", "ben"))
    write_table("anna.csv", [row[:2] for row in rows])
    write_table("ben.csv", [row[::2] for row in rows[::-1]])
    found = agreement("anna.csv", "ben.csv")
    low, high = found["kappa_interval"]
    assert 0.1 < low < found["kappa"] == pytest.approx(0.4) and 0.4 < high < 0.7
    assert found["labels"]["y"] == {"one": 25, "other": 30, "both": 20, "kappa": pytest.approx(0.4)}
    assert "0.40" in cli("evaluate anna.csv --against ben.csv").stdout
    line = "evaluate both.csv --column act=anna --against-column ben --json"
    of_columns = json.loads(cli(line).stdout)
    assert (of_columns["kappa"], of_columns["unpaired_units"]) == (pytest.approx(0.4), [1, 0])
    write_table("other.csv")
    assert "both coders" in cli("evaluate anna.csv --against other.csv", status=1).stderr


def test_a_models_kappa_is_that_of_its_output_as_a_coder(own_model):
    labelled = examples([(text, "fault" if n % 4 else code) for n, (text, code) in enumerate(ROWS)])
    tagged = [
        Dialog(turns=[Turn(turn.text, units=turn.units) for turn in dialog.turns])
        for dialog in own_model.tag(labelled, keep_units=True)
    ]
    result = evaluate(labelled, own_model)
    assert 0 < result["kappa"] == pytest.approx(agreement(labelled, tagged)["kappa"])
    assert result["intervals"]["kappa"][0] < result["kappa"]


CODED = [("okay", "a"), ("One", "c"), ("okay", "b"), ("Two", "c"), ("okay", "a"), ("okay", "b")]


@pytest.mark.parametrize(
    ("rows", "with_ids", "paired"),
    [
        ([1, 2, 3, 4, 5], False, 5),
        ([0, 1, 3, 4, 5], False, 5),
        ([5, 4, 3, 2, 1, 0], False, 2),
        ([5, 4, 3, 2, 1, 0], True, 6),
    ],
)
def test_a_repeated_text_is_never_paired_with_another_of_its_kind(cli, rows, with_ids, paired):
    header = ("text", "label", "id" if with_ids else "row")
    for name, kept in {"a.csv": range(len(CODED)), "b.csv": rows}.items():
        write_table(name, [(*CODED[row], row) for row in kept], header)
    found = agreement("a.csv", "b.csv")
    assert (found["units"], found["kappa"]) == (paired, 1 if paired > 2 else None)
    assert found["unpaired_units"] == [len(CODED) - paired, len(rows) - paired]


def test_two_columns_are_paired_though_only_one_is_sorted(cli):
    write_table("a.csv", zip("uvwxyz", "aaabbb", "abaabb"), ("text", "anna", "ben"))
    found = json.loads(cli("evaluate a.csv --column act=anna --against-column ben --json").stdout)
    assert (found["units"], found["kappa"]) == (6, pytest.approx(1 / 3))
