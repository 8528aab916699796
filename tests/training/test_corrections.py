"""Tag, correct a few acts, and train on the file."""

import csv
import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from da_component import DialogActTracker, load_model, read_dialogs, train
from da_component.records.reference import without_labels
from tests.command_line import write_jsonl
from tests.toy import toy_dialogs
from tests.training.shop import acts, examples

FAR = ["What time do you close?", "I'm so sorry.", "Could you spell that?", "Tea or coffee?"]
LOST = "I lost my"


def correct_table(path):
    with path.open(encoding="utf-8-sig", newline="") as table:
        rows = list(csv.DictReader(table))
    for row in (row for row in rows if row["text"].startswith(LOST)):
        row["act"] = "request"
    with path.open("w", encoding="utf-8", newline="") as table:
        writer = csv.DictWriter(table, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def correct_lines(path):
    dialogs = list(map(json.loads, path.read_text("utf-8").splitlines()))
    for unit in (u for d in dialogs for turn in d["turns"] for u in turn["units"]):
        if unit["text"].startswith(LOST):
            unit["act"] = "request"
    path.write_text("\n".join(map(json.dumps, dialogs)), "utf-8")


def raw(dialogs):
    return [replace(d, turns=list(map(without_labels, d.turns))) for d in dialogs]


@pytest.mark.parametrize(
    ("name", "correct"), [("a.csv", correct_table), ("a.jsonl", correct_lines)]
)
def test_corrections_are_learnt_and_nothing_is_forgotten(cli, name, correct):
    write_jsonl("calls.jsonl", raw(toy_dialogs(8)))
    cli(f"tag calls.jsonl -o {name}")
    correct(Path(name))
    printed = " ".join(cli(f"train {name} -o mine").stdout.split())
    model, default = load_model("mine"), load_model()
    assert acts(model, "I lost my key.") == ["request"] != acts(default, "I lost my key.")
    assert [acts(model, text) for text in FAR] == [acts(default, text) for text in FAR]
    assert (model.labels, model.marks) == (default.labels, default.marks)
    assert "a model's guesses" in printed and "%" not in printed
    [reason] = model.explain(DialogActTracker(model).track("I lost my key."))
    assert reason.details["examples"][0]["text"].startswith(LOST)


def test_a_correction_that_older_labels_hide_is_not_lost_in_silence(caplog):
    train(load_model().tag(toy_dialogs(2)), classifier="polygram")
    assert "`reference_units`" in caplog.text


def test_output_that_nobody_corrected_changes_nothing():
    default = load_model()
    model = train(default.tag(raw(toy_dialogs(3))))
    ours, theirs = (next(each.tag(raw(toy_dialogs(1, seed=5)))).turns for each in (model, default))
    for turn, other in zip(ours, theirs):
        for unit, expected in zip(turn.units, other.units, strict=True):
            assert unit.scores == pytest.approx(expected.scores, abs=1e-4)


def test_labels_in_the_default_acts_are_scored_beside_the_default_and_may_add_one():
    dialogs = list(read_dialogs("examples/service_dialogs.jsonl"))[:6]
    rows = [(f"This {thing} is a disgrace.", "complaint") for thing in ("bill", "hotel", "delay")]
    model = train([*dialogs, *examples(rows)])
    assert model.manifest.report["compared"].keys() == {"adapted", "en-general"}
    assert {*model.labels} == {*load_model().labels, "complaint"}
    assert acts(model, "This meal is a disgrace.") == ["complaint"]


def test_corrections_of_own_codes_outweigh_the_models_guesses(own_model):
    things = ["lamp", "sofa", "desk", "vase", "oven", "clock", "radio", "shelf"]
    forms = ("The {} is broken.", "Where is my {}?", "The {} never came.")
    guesses = own_model.tag(raw(examples([(f.format(t), None) for t in things for f in forms])))
    model = train([*guesses, *examples([(forms[2].format(t), "lost") for t in things[:4]])])
    assert acts(model, "The bed never came. The bed is broken.") == ["lost", "fault"]
    assert model.manifest.report["score"] is None


@pytest.mark.parametrize("step", ["convert a.csv -o b.jsonl", "summarise a.csv -o b.xlsx"])
def test_guesses_stay_guesses_in_a_file_made_from_a_table(cli, step):
    write_jsonl("calls.jsonl", raw(toy_dialogs(2)))
    cli("tag calls.jsonl -o a.csv")
    cli(step)
    assert train(step.split()[-1]).manifest.report["score"] is None


def test_measuring_against_guesses_is_warned_of(cli, caplog):
    cli('tag --text "Where is it?" --text Here. -o a.csv')
    cli("evaluate a.csv")
    assert "2 of the 2 labels have a confidence" in caplog.text
