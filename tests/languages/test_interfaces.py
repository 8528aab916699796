"""A turn's language through files, jobs, spaCy, the async tracker and turns in progress."""

import asyncio
import json
import threading
from pathlib import Path

import pytest

from da_component import AsyncDialogActTracker, DialogActTracker, read_dialogs
from tests.command_line import started

POLISH, GERMAN = "Gdzie jest moja paczka?", "Wo ist mein Paket?"


@pytest.fixture
def tag(cli, listing_folder):
    """Tag a file, and give its turns as they are written."""

    def tag(name, content, options=""):
        Path(name).write_text(content, "utf-8")
        line = cli(f"tag {name} -m {listing_folder} -f jsonl {options}").stdout
        return json.loads(line)["turns"]

    return tag


def test_a_column_tells_the_language_where_it_names_one(tag):
    rows = ["speaker,text,Language", "a,ok,Dutch", f"b,{GERMAN},NA", f"a,{GERMAN},formal"]
    turns = tag("in.csv", "\n".join([*rows, "b,Hello there,sw"]))
    assert [turn["language"] for turn in turns] == ["Dutch", "de", "de", "sw"]
    assert [turn.get("Language") for turn in turns] == [None, None, "formal", None]
    assert [turn["units"][0]["act"] is None for turn in turns] == [False, False, False, True]


def test_a_chats_messages_tell_their_languages(tag):
    messages = [{"role": "user", "content": "ja", "language": code} for code in ("nl", "de-AT")]
    turns = tag("in.json", json.dumps({"messages": messages}))
    assert [turn["language"] for turn in turns] == ["nl", "de-AT"]


def test_a_dialogs_language_is_expected_of_its_turns(tag):
    turns = [{"text": "ja", "language": None}, {"text": "Sorry, I don't speak Dutch."}]
    tagged = tag("in.jsonl", json.dumps({"language": "nl", "turns": turns}))
    assert [turn["language"] for turn in tagged] == ["nl", "en"]


def test_the_option_tells_the_turns_that_name_none(tag):
    turns = [{"text": POLISH}, {"text": "oui", "language": "fr"}]
    tagged = tag("in.jsonl", json.dumps({"turns": turns}), "--language de")
    assert [turn["language"] for turn in tagged] == ["de", "fr"]


def test_several_workers_warn_once(listing_folder, tmp_path):
    line = json.dumps({"turns": [{"text": POLISH}], "padding": "x" * 100_000})
    (tmp_path / "in.jsonl").write_text(f"{line}\n" * 20)
    files = f"{tmp_path}/in.jsonl -o {tmp_path}/out.jsonl"
    with started(f"tag {files} -m {listing_folder} -j 2") as process:
        said = process.communicate()[1].decode()
    assert (process.returncode, said.count("Polish (pl)")) == (0, 1)
    assert [d.turns[0].language for d in read_dialogs(tmp_path / "out.jsonl")] == ["pl"] * 20


def test_spacy_expects_the_pipelines_language(listing_folder):
    nlp = pytest.importorskip("spacy").blank("nl")
    nlp.add_pipe("dialog_acts", config={"model": str(listing_folder)})
    turns = [doc._.dialog_turn for doc in nlp.pipe(["ja", "Where is my parcel?", POLISH])]
    assert [(turn.language, bool(turn.act)) for turn in turns] == [
        ("nl", True),
        ("en", True),
        ("pl", False),
    ]
    doc = nlp(POLISH)
    assert [span.label_ for span in doc.spans["dialog_acts"]] == ["unknown"]


def test_an_unread_turn_in_progress_gets_a_plain_timeout(listing_folder):
    turn = DialogActTracker(listing_folder).peek(POLISH, during="Your order left", silence=0.2)
    assert (turn.language, turn.act, turn.complete, turn.interrupts) == ("pl", None, 0.5, 1.0)
    assert 0 < turn.wait < 1


def test_only_plain_english_is_tagged_on_the_event_loop(listing_folder, monkeypatch):
    tracker = AsyncDialogActTracker(listing_folder)
    languages, on_loop = tracker.model.pipeline.languages, []
    settle = languages.settle

    def watched(*arguments):
        on_loop.append(threading.current_thread() is threading.main_thread())
        settle(*arguments)

    async def call():
        return [
            await tracker.track("Where is my parcel?", "c"),
            await tracker.track(GERMAN, "c"),
            await tracker.peek("ok", language="fr"),
        ]

    monkeypatch.setattr(languages, "settle", watched)
    assert [turn.language for turn in asyncio.run(call())] == ["en", "de", "fr"]
    assert on_loop == [True, False, False]
