import json
import multiprocessing
import pickle
import shutil
import subprocess
import sys

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy import displacy
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example

from da_component import (
    DialogActTracker,
    InputError,
    ModelError,
    SettingsError,
    Word,
    load_model,
    train,
)
from da_component.plugin import encode_dialog
from tests.echo_model import echo  # noqa: F401
from tests.toy import toy_dialogs

# ruff: noqa: F811
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
TWO_ACTS = "Yes. The parcel comes on Friday."


@pytest.fixture(scope="module")
def echo_folder(echo, tmp_path_factory):
    echo.save(folder := tmp_path_factory.mktemp("models") / "echo")
    return folder


@pytest.fixture(scope="module")
def toy_folder(tmp_path_factory):
    train(toy_dialogs(), output=(folder := tmp_path_factory.mktemp("models") / "toy"))
    return folder


@pytest.fixture
def nlp(echo_folder):
    return pipeline(echo_folder)


def pipeline(model, language="en", **config):
    nlp = spacy.blank(language)
    nlp.add_pipe("dialog_acts", config={"model": str(model), **config})
    return nlp


def said(nlp, text, conversation="a", speaker="user"):
    doc = nlp.make_doc(text)
    doc._.conversation_id, doc._.speaker = conversation, speaker
    return doc


def acts(doc):
    return [(span.text, span.label_) for span in doc.spans["dialog_acts"]]


def interleaved():
    dialogs = toy_dialogs(3)
    return [
        (turn.text, dialog.id, turn.speaker)
        for turns in zip(*(dialog.turns for dialog in dialogs))
        for dialog, turn in zip(dialogs, turns)
    ]


def in_new_process(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


@pytest.mark.parametrize("batch_size", [None, 1, 4, 100])
def test_docs_get_the_trackers_turns(echo, echo_folder, batch_size):
    nlp, tracker = pipeline(echo_folder, history_turns=2), DialogActTracker(echo)
    docs = [said(nlp, *message) for message in interleaved()]
    docs = list(nlp.pipe(docs, batch_size=batch_size) if batch_size else map(nlp, docs))
    for doc, message in zip(docs, interleaved(), strict=True):
        turn = tracker.track(*message)
        assert (doc._.dialog_turn, doc._.dialog_act) == (turn, turn.act)
        assert acts(doc) == [(unit.text, unit.act) for unit in turn.units]
        assert [span._.dialog_unit for span in doc.spans["dialog_acts"]] == turn.units
        # Every later turn has been tagged by now, and has changed nothing.
        assert doc._.dialog_history == tracker.history(message[1], 2)


def test_plain_texts_share_no_history(nlp):
    first, second = nlp.pipe(["Hello.", "Hello."])
    assert first._.dialog_history == second._.dialog_history == [first._.dialog_turn]


def test_spans_cover_every_token_once(nlp):
    @given(st.text("ab.?'- \n\t\xa0é🙂", max_size=30))
    def check(text):
        doc = nlp(text)
        spans = doc.spans["dialog_acts"]
        units = doc._.dialog_turn.units
        edges = {edge for token in doc for edge in (token.idx, token.idx + len(token))}
        covered = [token.i for span in spans for token in span if not token.is_space]
        if not all({unit.start_char, unit.end_char} <= edges for unit in units):
            # As in "a?a", which is one token. A unit with no token of its own shares one.
            assert len(spans) == len(units)
            covered = list(dict.fromkeys(covered))
        else:
            assert [span.text for span in spans] == [unit.text for unit in units]
        assert covered == [token.i for token in doc if not token.is_space]

    check()


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        (["Go", "home. New", "York", "waits."], ["Go home. New", "York waits."]),
        (["Go home. Now."], ["Go home. Now."] * 2),
    ],
)
def test_a_token_may_straddle_units(nlp, tokens, expected):
    doc = nlp(Doc(nlp.vocab, tokens))
    assert [span.text for span in doc.spans["dialog_acts"]] == expected
    assert [span._.dialog_unit for span in doc.spans["dialog_acts"]] == doc._.dialog_turn.units


def test_tokens_are_the_words_of_a_script_without_spaces(echo_folder):
    doc = pipeline(echo_folder, "zh")("你好。多少钱。")
    assert [text for text, _ in acts(doc)] == ["你好。", "多少钱。"]


def test_spans_carry_confidence_dimensions_and_times(toy_folder):
    nlp = pipeline(toy_folder)
    doc = nlp.make_doc(TWO_ACTS)
    for token in doc:
        if not token.is_punct:
            token._.start_time, token._.end_time = token.i, token.i + 0.5
    yes, statement = nlp(doc).spans["dialog_acts"]
    assert (yes.label_, yes._.start_time, yes._.end_time) == ("accept", 0, 0.5)
    assert (statement._.start_time, statement._.end_time) == (2, 6.5)
    assert statement._.dimensions["level"] == "task"
    assert 0.5 < statement._.confidence <= 1
    assert doc[1:3]._.confidence is None


def test_a_rejected_unit_is_unknown(echo_folder):
    doc = pipeline(echo_folder, reject_below=0.99)("Hello.")
    assert (acts(doc), doc._.dialog_act) == ([("Hello.", "unknown")], None)
    assert doc.spans["dialog_acts"][0]._.confidence < 0.99


def test_turn_details_are_the_keywords_of_track(nlp):
    def send(text):
        doc = said(nlp, text)
        doc._.turn_details = {"act": "greeting", "turn_id": 1}
        return nlp(doc)

    send("Hi. All.")
    again = send("Hi. All.")
    assert (acts(again), len(again._.dialog_history)) == ([("Hi. All.", "greeting")], 1)
    with pytest.raises(InputError, match="another text"):
        send("Other.")


def test_other_components_see_no_change(echo_folder):
    nlp = pipeline(echo_folder)
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "X", "pattern": "New York"}])
    nlp.add_pipe("merge_entities", before="dialog_acts")
    nlp.add_pipe("sentencizer")
    doc = nlp("I like New York. Do you?")
    assert [text for text, _ in acts(doc)] == [sentence.text for sentence in doc.sents]
    assert [entity.text for entity in doc.ents] == ["New York"]


def test_a_pipeline_trains_around_it(nlp):
    before = acts(nlp(TWO_ACTS))
    nlp.add_pipe("textcat", first=True)
    example = Example.from_dict(nlp.make_doc("Hello."), {"cats": {"good": 1.0, "bad": 0.0}})
    nlp.update([example], sgd=nlp.initialize(lambda: [example]))
    doc = nlp(TWO_ACTS)
    assert (set(doc.cats), acts(doc)) == ({"good", "bad"}, before)


def test_a_saved_pipeline_and_its_docs_open_in_a_new_process(toy_folder, tmp_path):
    model = shutil.copytree(toy_folder, tmp_path / "model")
    nlp = pipeline(model, history_turns=2)
    docs = [nlp(said(nlp, text)) for text in ("Hello.", "Is the room ready?", TWO_ACTS)]
    DocBin(store_user_data=True, docs=docs).to_disk(tmp_path / "docs.spacy")
    nlp.to_disk(tmp_path / "nlp")
    nlp.to_disk(tmp_path / "nlp")
    shutil.rmtree(model)
    code = """
import json, sys, spacy
from spacy.tokens import Doc, DocBin
spacy.blank("en")
assert not Doc.has_extension("speaker")
nlp = spacy.load(sys.argv[1] + "/nlp")
old = list(DocBin().from_disk(sys.argv[1] + "/docs.spacy").get_docs(nlp.vocab))[-1]
new = nlp.make_doc(old.text)
new._.conversation_id = old._.conversation_id
print(json.dumps([
    [[s.label_, s._.confidence > 0] for s in doc.spans["dialog_acts"]]
    + [turn.index for turn in doc._.dialog_history]
    for doc in (old, nlp(new))
]))
"""
    spans = [["accept", True], ["statement", True]]
    assert in_new_process(code, tmp_path) == [[*spans, 1, 2], [*spans, 0]]


def test_loading_can_replace_the_saved_model(nlp, toy_folder, tmp_path):
    nlp.to_disk(tmp_path)
    override = {"components": {"dialog_acts": {"model": str(toy_folder)}}}
    assert spacy.load(tmp_path)("Hi.")._.dialog_turn.model.startswith("echo@")
    assert spacy.load(tmp_path, config=override)("Hi.")._.dialog_turn.model.startswith("toy@")


def test_bytes_carry_the_model(nlp, toy_folder):
    other = pipeline(toy_folder).from_bytes(nlp.to_bytes())
    assert other("Hi.")._.dialog_turn == nlp("Hi.")._.dialog_turn


def test_a_pickled_pipeline_goes_on_in_a_new_process(toy_folder, tmp_path):
    nlp = pipeline(toy_folder)
    doc = nlp(said(nlp, "Hello."))
    (tmp_path / "nlp").write_bytes(pickle.dumps((nlp, doc)))
    code = """
import pickle, sys
nlp, old = pickle.load(open(sys.argv[1], "rb"))
new = nlp.make_doc("Bye.")
new._.conversation_id = old._.conversation_id
print([len(doc._.dialog_history) for doc in (old, nlp(new))])
"""
    assert in_new_process(code, tmp_path / "nlp") == [1, 2]


def test_n_process_gives_the_same_acts_or_refuses(nlp, echo_folder):
    texts = [text for text, _, _ in interleaved()]
    parallel = list(nlp.pipe(texts, n_process=2, batch_size=4))
    assert [(acts(d), d._.dialog_turn) for d in parallel] == [
        (acts(d), d._.dialog_turn) for d in nlp.pipe(texts)
    ]
    docs = [said(nlp, *message) for message in interleaved()]
    with pytest.raises(ValueError, match="out of order"):
        list(nlp.pipe(docs, n_process=2, batch_size=4))
    # The remedy that the refusal names.
    untagged = nlp.pipe(docs, n_process=2, batch_size=4, disable=["dialog_acts"])
    remedied = [acts(doc) for doc in nlp.get_pipe("dialog_acts").pipe(untagged)]
    assert remedied == [acts(doc) for doc in pipeline(echo_folder).pipe(docs)]


def test_a_users_own_workers_share_a_store(echo_folder, tmp_path):
    nlp = pipeline(echo_folder, store=f"sqlite:///{tmp_path}/history.db")
    worker = multiprocessing.get_context("fork").Process(target=lambda: nlp(said(nlp, "Hello.")))
    worker.start()
    worker.join()
    assert [turn.text for turn in nlp(said(nlp, "Bye."))._.dialog_history] == ["Hello.", "Bye."]


def test_displacy_shows_the_acts(toy_folder):
    doc = pipeline(toy_folder)(TWO_ACTS)
    page = displacy.render(doc, style="span", options={"spans_key": "dialog_acts"}, jupyter=False)
    assert "accept" in page and "statement" in page


def test_evaluate_scores_the_spans(toy_folder):
    nlp = pipeline(toy_folder)
    reference = nlp.make_doc(TWO_ACTS)
    reference.spans["dialog_acts"] = [
        Span(reference, 0, 2, "reject"),
        Span(reference, 2, 8, "statement"),
    ]
    unlabelled = Example(nlp.make_doc("Hello."), nlp.make_doc("Hello."))
    scores = nlp.evaluate([Example(nlp.make_doc(TWO_ACTS), reference), unlabelled])
    assert scores["spans_dialog_acts_f"] == pytest.approx(0.5)
    assert scores["spans_dialog_acts_per_type"]["statement"]["f"] == pytest.approx(1)


def test_a_corpus_in_the_config_is_trained_on(tmp_path):
    (corpus := tmp_path / "toy.jsonl").write_bytes(b"\n".join(map(encode_dialog, toy_dialogs())))
    pipeline("en-general", corpus=str(corpus)).to_disk(tmp_path / "nlp")
    corpus.unlink()
    assert spacy.load(tmp_path / "nlp").pipe_labels["dialog_acts"][:2] == ["accept", "goodbye"]


def test_mistakes_show_when_the_component_is_added(echo_folder):
    with pytest.raises(ModelError, match="neither"):
        pipeline("en-generol")
    with pytest.raises(SettingsError, match="threshold"):
        pipeline(echo_folder, threshold=2)
    with pytest.raises(ValueError, match=r"(?s)treshold.*threshold"):
        pipeline(echo_folder, treshold=0.5)


def test_examples_see_each_other_and_leave_the_live_history_alone(nlp, echo_folder):
    fresh, texts = pipeline(echo_folder), ["Hello.", "Is it open?", TWO_ACTS]
    examples = [Example(said(nlp, text), fresh(said(fresh, text))) for text in texts]
    live = nlp(said(nlp, "A live turn."))._.dialog_history
    for _ in range(2):
        assert nlp.evaluate(examples)["spans_dialog_acts_f"] == 1
    nlp.update(examples, annotates=["dialog_acts"])
    assert nlp.get_pipe("dialog_acts").tracker.history("a") == live


def test_a_saved_pipeline_holds_the_model_that_is_fused(toy_folder, tmp_path):
    def complete(nlp):
        words = [Word("is", 0.0, 0.2), Word("the", 0.2, 0.4), Word("room", 0.4, 0.9)]
        turn = nlp.get_pipe("dialog_acts").tracker.peek("is the room", words=words, silence=2)
        return turn.model, turn.complete

    load_model("acoustic").save(tmp_path / "prosody")
    nlp = pipeline(toy_folder, fuse_with=str(tmp_path / "prosody"))
    shutil.rmtree(tmp_path / "prosody")
    nlp.to_disk(tmp_path / "nlp")
    loaded = spacy.load(tmp_path / "nlp")
    loaded.to_disk(tmp_path / "nlp")
    for copy in (loaded, pickle.loads(pickle.dumps(nlp)), loaded.from_bytes(nlp.to_bytes())):
        assert complete(copy) == complete(nlp) != complete(pipeline(toy_folder))
    plain = spacy.load(tmp_path / "nlp", config={"components.dialog_acts.fuse_with": None})
    assert complete(plain) == complete(pipeline(toy_folder))


def test_codes_in_the_config_are_trained_on():
    codes = {"fault": ["It is broken.", "It has a crack."], "refund": ["I want my money back."]}
    nlp = spacy.blank("en")
    nlp.add_pipe("dialog_acts", config={"codes": codes})
    assert nlp("It is broken!")._.dialog_act == "fault"
