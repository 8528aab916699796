"""Every way out shows the same links."""

import csv
import json
from pathlib import Path

import pytest

from da_component import DialogActTracker, InputError, Link, read_dialogs
from tests.linker.desk import CANCEL, FEE, PROMISE, WHERE, talk

SAID = [CANCEL, FEE, "No.", "Yes.", f"{PROMISE} {WHERE}"]
LINKS = [None, None, Link(1, 0), Link(0, 0), None, None]


@pytest.fixture
def tag(cli, desk_folder):
    lines = (f"{('agent', 'caller')[number % 2]}: {text}\n" for number, text in enumerate(SAID))
    Path("call.txt").write_text("".join(lines))
    return lambda options="": cli(f"tag call.txt -m {desk_folder} {options}").stdout


def links(path):
    [dialog] = read_dialogs(path)
    return [unit.replies_to for turn in dialog.turns for unit in turn.units]


def rewritten(path, change):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        rows = change(list(csv.DictReader(file)))
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, rows[0])
        table.writeheader()
        table.writerows(rows)
    return rows


def test_jsonl_has_the_marks_and_no_notes(tag):
    tag("-o out.jsonl")
    turns = json.loads(Path("out.jsonl").read_text())["turns"]
    yes = turns[3]["units"][0]
    assert (yes["replies_to"], yes["answer"]) == ({"turn": 0, "unit": 0}, "yes")
    assert not any("notes" in turn for turn in turns)
    assert links("out.jsonl") == LINKS


def test_csv_counts_from_1_and_links_survive_a_deleted_row_and_a_sort(tag):
    tag("-o out.csv")
    assert links("out.csv") == LINKS
    rows = rewritten("out.csv", lambda rows: [rows[0], *rows[2:]][::-1])
    assert [(r["replies_to_turn"], r["answer"]) for r in rows[2:4]] == [("1", "yes"), ("2", "no")]
    assert links("out.csv") == [None, None, Link(0, 0), None, None]


@pytest.mark.parametrize("column", ["answer", "replies_to_turn", "promise"])
def test_a_mistyped_cell_is_named(tag, column):
    tag("-o out.csv")
    rewritten("out.csv", lambda rows: [*rows[:2], {**rows[2], column: "perhaps"}, *rows[3:]])
    with pytest.raises(InputError, match=f"row 4: .*'{column}'"):
        links("out.csv")


def test_the_table_says_what_replies_and_what_got_no_reply(tag):
    notes = [line.strip() for line in tag("--format table").splitlines() if line[:20].isspace()]
    assert notes == [f"no to: {FEE}", f"yes to: {CANCEL}", "promise", "no reply"]


def test_spacy_has_the_trackers_links_and_state(desk, desk_folder):
    spacy = pytest.importorskip("spacy")
    nlp, tracker = spacy.blank("en"), DialogActTracker(desk)
    nlp.add_pipe("dialog_acts", config={"model": str(desk_folder)})
    docs = list(map(nlp.make_doc, SAID))
    for doc, turn in zip(docs, talk(tracker, *SAID)):
        doc._.conversation_id, doc._.speaker = "c", turn.speaker
    stored = spacy.tokens.DocBin(docs=nlp.pipe(docs), store_user_data=True).to_bytes()
    docs = list(spacy.tokens.DocBin().from_bytes(stored).get_docs(nlp.vocab))
    spans = [span for doc in docs for span in doc.spans["dialog_acts"]]
    assert [span._.replies_to for span in spans] == LINKS
    assert [span._.answer for span in spans[2:4]] == ["no", "yes"]
    assert docs[-1]._.dialog_state == tracker.state("c")
    assert [item.text for item in docs[1]._.dialog_state.open] == [CANCEL, FEE]
