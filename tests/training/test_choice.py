"""What a plain `train` chooses, and what the new model keeps of the default one."""

import pickle
import random
import shutil
import subprocess
import sys

import pytest
from msgspec.structs import replace

from da_component import Dialog, DialogActTracker, Turn, Unit, load_model, train
from da_component.errors import InputError, SettingsError
from da_component.tagging.model import model_folder
from da_component.training import corpus
from tests.toy import toy_dialogs
from tests.training.shop import ROWS, acts, examples, write_table

CALL = [
    ("agent", "Good morning. Would you like a refund?"),
    ("user", "Yes, please. When will it arrive?"),
    ("agent", "Let me see. I'll send you an email today."),
]


def recoded(dialogs, code):
    def turn_of(turn):
        return replace(turn, units=[Unit(unit.text, act=code(unit)) for unit in turn.units])

    return [replace(dialog, turns=list(map(turn_of, dialog.turns))) for dialog in dialogs]


def assert_all_but_the_acts_is_the_defaults(model):
    results = []
    for tracker in (DialogActTracker(model), DialogActTracker()):
        turns = [tracker.track(text, conversation="c", speaker=who) for who, text in CALL]
        live = tracker.peek("hang on", conversation="c", speaker="user", silence=0.3)
        units = [replace(u, act=None, confidence=None, scores={}) for t in turns for u in t.units]
        results.append((units, tracker.state("c"), live.complete, live.wait, live.interrupts))
    assert results[0] == results[1]
    assert any(unit.replies_to for unit in results[0][0])


def test_rows_without_cuts_give_own_codes_on_the_default_cuts(own_model):
    assert own_model.labels == ["delivery", "fault", "refund"]
    assert own_model.manifest.plugins.classifier == "few-shot"
    assert acts(own_model, "The toaster is broken. Where is my table?") == ["fault", "delivery"]


def test_links_state_peek_and_languages_stay(own_model):
    assert_all_but_the_acts_is_the_defaults(own_model)
    assert own_model.languages == load_model().languages
    assert own_model.predict_next([]).keys() == {*own_model.labels}


def test_a_unit_is_explained_by_its_nearest_examples(own_model):
    turn = DialogActTracker(own_model).track("The kettle is broken!")
    [reason] = own_model.explain(turn)
    nearest = reason.details["examples"][0]
    assert (nearest["text"], nearest["act"]) == ("The kettle is broken.", "fault")
    assert "The kettle is broken." in str(reason)


def test_a_model_outlives_its_base(tmp_path):
    shutil.copytree(model_folder("en-general"), tmp_path / "old")
    trained = train(examples(), output=tmp_path / "mine", base=str(tmp_path / "old"))
    shutil.rmtree(tmp_path / "old")
    for model in (load_model(tmp_path / "mine"), pickle.loads(pickle.dumps(trained))):
        assert acts(model, "Where is my sofa?") == ["delivery"]
    with pytest.raises(SettingsError, match="cannot be built on"):
        train(examples(), base=str(tmp_path / "mine"))


def test_training_needs_no_torch(cli):
    write_table("rows.csv")
    script = "import sys, da_component as d; d.train('rows.csv'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "onnxruntime" in loaded and not {"torch", "sklearn", "scipy"} & {*loaded}


def test_the_report_is_the_same_in_any_order(cli):
    noisy = [(text, "fault" if n % 6 == 0 else code) for n, (text, code) in enumerate(ROWS)]
    write_table("sorted.csv", sorted(noisy, key=lambda row: row[1]))
    write_table("mixed.csv", random.Random(0).sample(noisy, len(noisy)))
    printed = cli("train sorted.csv -o m").stdout
    assert printed == cli("train mixed.csv -o m").stdout
    for part in ("cross-validation", "95% interval", "polygram", "Most often confused"):
        assert part in printed
    assert "DSER" not in printed and "Boundary" not in printed
    score = load_model("m").manifest.report["score"]
    low, high = score["mean_recall_interval"]
    assert low < score["mean_recall"] < high < 1


def test_a_perfect_score_on_few_units_is_not_called_certain(own_model):
    assert own_model.manifest.report["score"]["mean_recall_interval"][0] < 0.9


@pytest.mark.parametrize("settings", [{}, {"classifier": "polygram"}])
def test_a_misspelt_label_and_a_rare_one_are_named(settings, caplog):
    train(examples([*ROWS, ("Refund it.", "refnud"), ("Hello.", "hi")]), **settings)
    assert "'refnud' (1) and 'refund' (9)" in caplog.text
    assert "too few to learn or to judge by: 'hi', 'refnud'" in caplog.text


@pytest.mark.parametrize(
    ("settings", "parts"),
    [
        ({"classifier": "polygram"}, ("lm", "polygram")),
        ({"segmenter": "none"}, ("none", "polygram")),
        ({"options": {"lm": {"order": 2}}}, ("lm", "polygram")),
        ({"segmenter": "none", "classifier": "few-shot"}, ("none", "few-shot")),
    ],
)
def test_a_named_method_is_what_is_trained(settings, parts):
    model = train(examples(), **settings)
    assert (model.manifest.plugins.segmenter, model.manifest.plugins.classifier) == parts
    assert (model.manifest.base is None) == (parts[1] == "polygram")
    if parts[0] == "none":
        assert len(acts(model, "It is broken.\n\nWhere is my lamp?")) == 1


def test_a_rival_that_does_better_wins_and_keeps_the_other_abilities():
    """Only the last of many words tells the code, and few-shot reads no more than a hundred."""
    rows = [(f"{n} {'so ' * 100}{code}", code) for n in range(12) for code in ("red", "blue")]
    model = train(examples(rows))
    assert model.manifest.plugins.classifier == "polygram"
    assert "polygram did best" in model.manifest.report["reasons"][0]
    assert_all_but_the_acts_is_the_defaults(model)
    assert model.explain(DialogActTracker(model).track("so red"))[0].details["ngrams"]


def test_more_data_is_compared_on_a_part_of_it_with_a_network(monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setattr(corpus, "_FEW_UNITS", 10)
    report = train(recoded(toy_dialogs(2), lambda unit: unit.act.upper())).manifest.report
    assert report["compared"].keys() == {"few-shot", "polygram", "neural"}
    assert report["measured_by"] == "development data"


def test_cuts_that_the_default_misses_are_learnt():
    draw, words = random.Random(0), ["tea", "milk", "bread", "jam", "rice"]

    def turn():
        units = [Unit(f"{draw.choice(words)} {draw.choice(words)} over", act=a) for a in "abab"]
        return Turn(" ".join(unit.text for unit in units), "A", units=units)

    dialogs = [Dialog(turns=[turn() for _ in range(10)]) for _ in range(11)]
    model = train(dialogs, classifier="few-shot", language="en")
    assert model.manifest.plugins.segmenter == "lm"
    assert len(acts(model, "jam tea over rice milk over")) == 2


def test_a_language_that_the_base_does_not_read_is_trained_afresh(tmp_path):
    train(toy_dialogs(4), output=tmp_path, languages=["en"])
    rows = [("Где моя посылка?", "вопрос"), ("Спасибо вам большое.", "спасибо")] * 3
    model = train(examples(rows), base=str(tmp_path))
    assert (model.manifest.base, acts(model, "Где моя книга?")) == (None, ["вопрос"])
    assert "does not read" in model.manifest.report["reasons"][0]
    with pytest.raises(InputError, match="does not read"):
        train(examples(rows), base=str(tmp_path), classifier="few-shot")


def test_english_examples_carry_over_to_the_other_languages(own_model):
    if "de" not in own_model.languages:
        pytest.skip("the default model reads only English")
    assert acts(own_model, "Wann kommt mein Paket an?") == ["delivery"]
    assert acts(own_model, "Quiero que me devuelvan el dinero.") == ["refund"]
