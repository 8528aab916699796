import logging
import subprocess
import sys

import numpy as np
import pytest
from msgspec.structs import replace

from da_component import (
    Dialog,
    DialogActTracker,
    SettingsError,
    Turn,
    Unit,
    evaluate,
    load_model,
    train,
)
from tests.toy import toy_dialogs

torch = pytest.importorskip("torch")

QUICK = {"epochs": 6, "width": 24, "learning_rate": 0.01}


def train_neural(dialogs=None, progress=lambda *_: None, **options):
    return train(
        dialogs or toy_dialogs(40, timed=True),
        segmenter="neural",
        classifier="neural",
        options={"neural": QUICK | options},
        progress=progress,
    )


@pytest.fixture(scope="module")
def model():
    return train_neural()


@pytest.fixture(scope="module")
def shallow():
    return train_neural(width=48, layers=1, epochs=4)


@pytest.fixture(params=["model", "shallow"])
def either(request):
    return request.getfixturevalue(request.param)


def test_learns_boundaries_acts_and_dimensions(either):
    result = evaluate(toy_dialogs(10, seed=5), either)
    assert result["der"] < 0.05
    assert result["dimensions"]["all_right"]["accuracy"] > 0.95


def test_live_and_batch_results_are_identical(either):
    dialogs = toy_dialogs(6, seed=3, timed=True)
    tracker = DialogActTracker(either)
    for dialog in either.tag(dialogs):
        for turn in dialog.turns:
            live = tracker.track(turn.text, dialog.id, turn.speaker, words=turn.words)
            assert live.units == turn.units


def test_the_same_words_with_other_times_or_none_are_not_confused_in_a_batch(either):
    turns = [turn for dialog in toy_dialogs(3, seed=3, timed=True) for turn in dialog.turns]
    brief = [replace(t, words=[replace(w, end=w.start + 0.01) for w in t.words]) for t in turns]
    plain = [replace(turn, words=None) for turn in turns]
    dialogs = [Dialog(turns=[turn]) for turn in plain + turns + brief + plain]
    assert list(either.tag(dialogs)) == [next(either.tag([dialog])) for dialog in dialogs]


def test_a_batch_of_very_many_units_gives_what_its_dialogs_give_alone(model):
    dialogs = toy_dialogs(700, seed=4)
    assert list(model.tag(dialogs))[::50] == [next(model.tag([one])) for one in dialogs[::50]]


@pytest.mark.parametrize("other_act", ["statement", "request"], ids=["by act", "by wording"])
def test_the_act_depends_on_the_turn_before(other_act):
    def exchange(text, act, reply):
        turns = [Turn(text, "a", units=[Unit(text, act=act)]), Turn("okay", "b", known_act=reply)]
        return Dialog(turns=turns)

    dialogs = [
        exchange("close the door", "request", "accept"),
        exchange("it is raining", other_act, "acknowledge"),
    ]
    tracker = DialogActTracker(train_neural(dialogs * 60))
    for conversation, dialog in enumerate(dialogs):
        tracker.track(dialog.turns[0].text, str(conversation), "a")
        assert tracker.track("okay", str(conversation), "b").act == dialog.turns[1].act


def test_a_set_of_acts_is_settled_by_the_exact_labels():
    def said(text, act):
        return Dialog(turns=[Turn(text, units=[Unit(text, act=act)])])

    either_act = ["inform", "order"]
    dialogs = [said("stop it", "order"), said("it rains", "inform"), said("stop now", either_act)]
    assert DialogActTracker(train_neural(dialogs * 50)).track("stop now").act == "order"


def test_a_long_turn_is_cut_into_its_units():
    def monologue(dialogs):
        units = [unit for dialog in dialogs for turn in dialog.turns for unit in turn.units]
        return Dialog(turns=[Turn(" ".join(unit.text for unit in units), units=units)])

    model = train_neural([monologue(toy_dialogs(2, seed=n)) for n in range(2, 62)], epochs=12)
    assert evaluate([monologue(toy_dialogs(50, seed=1))], model)["der"] < 0.05


def test_complete_tells_a_finished_unit_from_one_in_progress():
    tracker = DialogActTracker(train_neural(toy_dialogs(150, timed=True), epochs=4))
    assert tracker.peek("Please cancel my").complete < 0.5
    assert tracker.peek("Please cancel my order.", silence=0.4).complete > 0.5


def test_tagging_needs_no_torch(model, tmp_path):
    model.save(tmp_path / "model")
    program = (
        "import sys, da_component as d;"
        "print(d.DialogActTracker(sys.argv[1]).track('Hello.').act, 'torch' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", program, tmp_path / "model"], text=True)
    assert output.split() == ["greeting", "False"]


def test_an_interrupted_training_resumes_to_the_same_model(model, tmp_path, caplog):
    def interrupt(task, done, total):
        if "network" in task and done > 0.55 * total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_neural(progress=interrupt, checkpoints=str(tmp_path))
    with caplog.at_level(logging.INFO, "da_component.neural"):
        resumed = train_neural(checkpoints=str(tmp_path))
    assert len(caplog.records) == 3
    assert resumed.contents == model.contents


def test_starting_from_a_model_keeps_its_encoder(either, tmp_path):
    either.save(tmp_path / "base")
    relabelled = [
        replace(d, turns=[replace(t, units=[Unit(t.text, act="x")]) for t in d.turns])
        for d in toy_dialogs(10)
    ]
    continued = train_neural(
        relabelled, start_from=str(tmp_path / "base"), learning_rate=1e-9, epochs=1
    )

    def boundaries(tagger):
        (_, steps), *_ = tagger.tag_steps(toy_dialogs(1, seed=9))
        return np.concatenate([step.boundaries for step in steps])

    assert continued.labels == ["x"]
    np.testing.assert_allclose(
        boundaries(continued), boundaries(load_model(tmp_path / "base")), atol=0.02
    )


def test_a_corpus_without_acts_trains_a_segmenter():
    dialogs = [
        replace(d, turns=[replace(t, units=[Unit(u.text) for u in t.units]) for t in d.turns])
        for d in toy_dialogs(40)
    ]
    assert evaluate(dialogs, train_neural(dialogs))["dser"] < 0.05


def test_an_unknown_option_names_the_nearest():
    with pytest.raises(SettingsError, match="did you mean 'epochs'"):
        train_neural(epoch=3)
