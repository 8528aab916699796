"""The cascade, assembled from two tiny models."""

import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import click
import pytest
from msgspec.structs import replace

from da_component import (
    AsyncDialogActTracker,
    Dialog,
    DialogActTracker,
    Model,
    ModelError,
    Turn,
    load_model,
    train,
)
from da_component.contracts.deferred_file import DeferredFile, pickled_for_workers
from recipes.en_general.assemble import assemble
from tests.toy import toy_dialogs

ENGLISH, GERMAN = "Hello. Where is my order?", "Hallo. Wo ist meine Bestellung?"
ENCODER = "multilingual/common/transformer/encoder.onnx"
TINY = {"neural": {"epochs": 2, "width": 16}}


@pytest.fixture(scope="module")
def networks(tiny_transformer):
    options = {**TINY, "transformer": {**tiny_transformer["transformer"], "epochs": 1}}
    shared = {"options": options, "rescore": False, "decoding": "threshold"}
    return [
        train(toy_dialogs(24), segmenter=name, classifier=name, threshold=cut, **shared)
        for name, cut in (("neural", 0.6), ("transformer", 0.15))
    ]


@pytest.fixture
def folder(networks, tmp_path):
    assemble(*networks).save(tmp_path / "model")
    return tmp_path / "model"


@pytest.fixture
def reads(monkeypatch):
    """The names of the deferred files that have been read."""
    names, read = [], DeferredFile.__bytes__
    monkeypatch.setattr(DeferredFile, "__bytes__", lambda f: names.append(f.path.name) or read(f))
    return names


def units(model, text):
    return DialogActTracker(model).track(text).units


def test_each_network_takes_its_turns_at_its_own_threshold(networks, folder):
    english, multilingual = networks
    for text in (ENGLISH, "42"):
        assert units(folder, text) == units(english, text) != units(multilingual, text)
    for text in (GERMAN, "你好。我的包裹在哪里？"):
        assert units(folder, text) == units(multilingual, text) != units(english, text)
    assert units(folder / "multilingual", ENGLISH) == units(multilingual, ENGLISH)


def test_a_mixed_batch_is_tagged_as_turn_by_turn(folder):
    tracker = DialogActTracker(folder)
    texts = [ENGLISH, GERMAN, "ja", "Gdzie jest moja paczka?", ENGLISH, "", GERMAN]
    dialogs = [Dialog(turns=list(map(Turn, order))) for order in (texts, texts[::-1])]
    for number, dialog in enumerate(tracker.model.tag(dialogs)):
        for turn in dialog.turns:
            alone = tracker.track(turn.text, number)
            assert [(u.text, u.act) for u in alone.units] == [(u.text, u.act) for u in turn.units]
            assert alone.language == turn.language


@pytest.mark.parametrize("language", [None, "en", "de"])
def test_no_caller_waits_for_the_expected_languages_network(folder, reads, language):
    AsyncDialogActTracker(folder, expected_language=language)
    assert ("encoder.onnx" in reads) == (language == "de")


def test_explanations_come_from_the_network_that_tagged(networks, folder):
    tracker = DialogActTracker(folder)
    for text, network in zip((ENGLISH, GERMAN), networks):
        turn = tracker.track(text)
        assert tracker.explain(turn) == network.explain(turn)


def test_the_second_network_is_read_once_and_only_when_needed(folder, reads):
    tracker = DialogActTracker(folder)
    tracker.track(ENGLISH)
    worker = pickle.loads(pickled_for_workers(tracker.model))
    assert not reads
    with ThreadPoolExecutor(8) as pool:
        turns = list(pool.map(tracker.track, [GERMAN] * 8))
    assert reads.count("encoder.onnx") == 1
    assert [turn.units for turn in turns] == [units(worker, GERMAN)] * 8


def test_a_loaded_model_outlives_its_folder(networks, folder, tmp_path):
    model, expected = load_model(folder), units(folder, GERMAN)
    networks[0].save(folder)
    model.save(tmp_path / "copy")
    pickles = pickle.dumps(load_model(tmp_path / "copy")), pickled_for_workers(model)
    shutil.rmtree(tmp_path / "copy")
    for copy in (model, *map(pickle.loads, pickles)):
        assert units(copy, GERMAN) == expected


def test_a_damaged_second_network_is_named_when_it_is_needed(folder):
    tracker = DialogActTracker(folder)
    (folder / ENCODER).write_bytes(b"something else")
    assert tracker.track(ENGLISH).act
    with pytest.raises(ModelError, match=r"encoder\.onnx is damaged"):
        tracker.track(GERMAN)


def test_training_starts_from_the_first_network(folder):
    options = {"neural": {"start_from": str(folder), "epochs": 1}}
    model = train(toy_dialogs(12), segmenter="neural", classifier="neural", options=options)
    assert not any(name.startswith("multilingual") for name in model.contents)
    assert DialogActTracker(model).track(ENGLISH).act


def test_a_saved_spacy_pipeline_has_both_networks(folder):
    spacy = pytest.importorskip("spacy")
    nlp, copy = spacy.blank("de"), spacy.blank("de")
    for pipeline in (nlp, copy):
        pipeline.add_pipe("dialog_acts", config={"model": str(folder)})
    copy.from_bytes(nlp.to_bytes())
    assert copy(GERMAN)._.dialog_turn.units == units(folder, GERMAN)


def test_models_that_do_not_fit_together_are_refused(networks):
    english, multilingual = networks
    with pytest.raises(click.UsageError, match="must be neural"):
        assemble(multilingual, english)
    older = Model(replace(english.manifest, word_breaks="spaces"), english.contents)
    with pytest.raises(click.UsageError, match="the same word_breaks"):
        assemble(older, multilingual)
