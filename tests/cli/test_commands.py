import json
import subprocess
from importlib.metadata import version
from pathlib import Path

import pytest

from da_component import Dialog, Plugin, Turn, Unit, evaluate, hookimpl, load_model, read_dialogs
from da_component.contracts.registry import Registry
from tests.command_line import PROGRAM, write_jsonl
from tests.toy import toy_dialogs


@pytest.fixture
def corpus(cli):
    return write_jsonl("corpus.jsonl", toy_dialogs(30, seed=2))


def row(output, start):
    return next(line.split() for line in output.splitlines() if line.strip().startswith(start))


def test_version_and_help(cli):
    printed = subprocess.run([*PROGRAM, "--version"], capture_output=True, text=True).stdout
    assert printed == f"da-component {version('da-component')}\n"
    listed = cli("--help").stdout.partition("Commands:")[2].split()
    assert {"tag", "train", "evaluate", "convert", "plugins", "info"} <= set(listed)


def test_train_takes_a_config_and_options(cli, corpus):
    write_jsonl("dev.jsonl", toy_dialogs(4, seed=3))
    Path("c.yml").write_text("corpus: corpus.jsonl\ndev: dev.jsonl\nthreshold: 0.25\n")
    result = cli("train --config c.yml --option lm.order=2 -o mine")
    manifest = load_model("mine").manifest
    assert (manifest.settings.threshold, manifest.options) == (0.25, {"lm": {"order": 2}})
    assert manifest.data["dev"]["dialogs"] == 4
    assert f"{manifest.scores['dev']['accuracy']:.1%}" in row(result.stdout, "Act accuracy")


def test_train_spares_a_folder_of_the_users(cli, corpus):
    notes = write_jsonl("work/notes.jsonl", toy_dialogs(1))
    assert "notes.jsonl" in cli("train corpus.jsonl -o work", status=1).stderr
    assert list(Path("work").iterdir()) == [notes]


@pytest.mark.parametrize(
    "line", ["train bad.jsonl -o m", "evaluate -m toy bad.jsonl", "convert bad.jsonl"]
)
def test_a_unit_that_is_not_in_its_turn_is_placed(cli, line):
    bad = Dialog(id="c7", turns=[Turn("Hello.", units=[Unit("Bye.", act="goodbye")])])
    write_jsonl("bad.jsonl", [*toy_dialogs(10), bad])
    [message] = cli(line, status=1).stderr.splitlines()
    assert all(part in message for part in ("bad.jsonl", "c7", "turn 1", "'Bye.'"))
    assert not Path("m").exists()


def test_evaluate_gives_pythons_figures_as_json_and_as_tables(cli, corpus):
    line = "evaluate -m toy corpus.jsonl --bare --thresholds 0.5,1"
    report = json.loads(cli(f"{line} --json -o scores.json").stdout)
    wanted = evaluate(read_dialogs(corpus, bare=True), "toy", thresholds=[0.5, 1]).to_dict()
    assert wanted.items() <= report.items()
    assert json.loads(Path("scores.json").read_text()) == report

    tables = cli(line).stdout
    figures = [report["accuracy"], *report["intervals"]["accuracy"], report["majority_baseline"]]
    assert [cell for cell in row(tables, "Act accuracy") if "%" in cell] == [
        f"{figure:.1%}" for figure in figures
    ]
    cells = report["boundaries"]
    boundaries = cells["found"] + cells["missed"]
    assert row(tables, "Boundary (D)")[2:4] == [
        str(boundaries),
        f"{cells['found'] / boundaries:.1%}",
    ]
    never_cut = report["sweep"][1]["aligned"]
    assert row(tables, "1 ")[1:6] == [f"{share:.1%}" for share in never_cut.values()]
    assert (
        row(tables, "All right")[-1]
        == f"{report['dimensions']['all_right']['majority_baseline']:.1%}"
    )


def test_evaluate_shows_a_label_as_plain_text(cli):
    turn = Turn("Hello.", units=[Unit("Hello.", act="[/b]\x1b[2J")])
    write_jsonl("odd.jsonl", [Dialog(turns=[turn])])
    assert row(cli("evaluate -m toy odd.jsonl").stdout, "[/b]")[0] == "[/b]\\x1b[2J"


def test_convert_keeps_the_labels(cli, corpus):
    cli("convert corpus.jsonl -o copy.jsonl")
    assert Path("copy.jsonl").read_bytes() == corpus.read_bytes()


def test_convert_takes_a_split_of_a_published_corpus(cli, data):
    cli(f"convert '{data}/swda' --split test --bare -o test.jsonl")
    dialogs = list(read_dialogs("test.jsonl"))
    assert len(dialogs) == 19
    assert not any("?" in turn.text for dialog in dialogs for turn in dialog.turns)


def test_info_shows_the_manifest_and_what_the_parts_say(cli, corpus):
    cli("train corpus.jsonl --classifier sct -o tree")
    model, shown = load_model("tree"), cli("info -m tree").stdout
    assert row(shown, "classifier") == ["classifier", "sct"]
    assert all(line in shown for line in model.describe()["classifier"])
    assert json.loads(cli("info -m tree --json").stdout)["labels"] == model.labels


def test_plugins_lists_the_built_ins(cli):
    listed = {(each["kind"], each["name"]) for each in json.loads(cli("plugins --json").stdout)}
    assert {("segmenter", "lm"), ("writer", "html"), ("model", "en-general")} <= listed


def test_plugins_names_both_sides_of_a_conflict(cli, monkeypatch):
    class Hooks:
        @hookimpl
        def register_writers(self):
            return [Plugin("twin", object)]

    registry = Registry()
    registry.add(Hooks(), "first")
    registry.add(Hooks(), "second")
    monkeypatch.setattr("da_component.cli.plugins.installed", lambda: registry)
    assert "first and second" in cli("plugins", status=1).stderr


def test_labels_in_an_unknown_column_and_of_another_tagset_are_explained(cli):
    Path("a.csv").write_text("text,category\nHallo,Gruss\nWo?,Frage\n")
    assert "--column act=NAME" in cli("train a.csv -o model", status=1).stderr
    assert "No act of the corpus" in cli("evaluate -m toy a.csv --column act=category").stderr


@pytest.mark.parametrize(
    ("failing", "words"),
    [("files.reading._dialogs_of", "corpus.jsonl: there is too little"), ("Model.tag", "ran out")],
)
def test_a_lack_of_memory_gets_a_sentence(cli, corpus, monkeypatch, failing, words):
    def fail(*arguments, **options):
        raise MemoryError

    monkeypatch.setattr(f"da_component.{failing}", fail)
    assert words in cli("tag -m toy corpus.jsonl -j 1", status=1).stderr
