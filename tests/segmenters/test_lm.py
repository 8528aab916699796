from itertools import product

import numpy as np
import pytest

from da_builtins.polygrams.table import Polygram, windows_of
from da_builtins.polygrams.tokens import BOUNDARY, END, START, Vocabulary, bare_tokens
from da_component import Dialog, DialogActTracker, SettingsError, Turn, Unit, evaluate, train
from da_component.plugin import PartFiles, TurnView
from da_component.records.bare import bare_dialog
from tests.toy import toy_dialogs


@pytest.fixture(scope="module")
def model():
    return train(toy_dialogs(80))


@pytest.mark.parametrize("order", [1, 2, 3, 4, 5])
@pytest.mark.parametrize("whole", [True, False])
def test_probabilities_are_the_sum_over_all_segmentations(order, whole):
    model = train(toy_dialogs(10), options={"lm": {"order": order}})
    files = PartFiles(model.contents).folder("segmenter")
    polygram = Polygram.read(files, "bare")
    vocabulary = Vocabulary(files.read_json("tokens.json", dict)["bare"], bare_tokens)
    view = TurnView.of(Turn("yes sure hello where is zebra"))
    view.silence = None if whole else 0.0

    cuts = np.array(list(product([0, 1], repeat=len(view.words) - 1)))
    weights = []
    for cut in cuts:
        symbols = [START] * (order - 1)
        for word, boundary in zip(view.words, [*cut, 0]):
            vocabulary.encode([word], symbols)
            symbols += [BOUNDARY] * boundary
        symbols += [BOUNDARY, END] * whole
        weights.append(np.exp(polygram.log_probabilities(windows_of(symbols, order, START)).sum()))

    (found,) = model.pipeline.segmenter.segment([view])
    assert found[:-1] == pytest.approx(weights @ cuts / sum(weights), rel=1e-5)


@pytest.mark.parametrize("style", [lambda dialog: dialog, bare_dialog])
def test_punctuated_training_serves_both_styles(model, style):
    assert evaluate(map(style, toy_dialogs(10, seed=1)), model)["boundary_f1"] > 0.95


def test_bare_training_serves_punctuated_text():
    model = train(map(bare_dialog, toy_dialogs(80)))
    assert evaluate(toy_dialogs(10, seed=1), model)["der"] < 0.05


def test_a_closing_mark_does_not_hide_the_boundaries_of_bare_text(model):
    turn = DialogActTracker(model).track("i lost my card is the room ready?")
    assert [unit.text for unit in turn.units] == ["i lost my card", "is the room ready?"]


def test_a_turn_in_progress_is_complete_when_its_unit_is(model):
    tracker = DialogActTracker(model)
    assert tracker.peek("where is my").complete < 0.1
    assert tracker.peek("where is my card").complete > 0.9


def test_the_threshold_can_be_overridden(model):
    tracker = DialogActTracker(model, threshold=1.0)
    assert len(tracker.track("Hello. I lost my card.").units) == 1


@pytest.mark.parametrize("trained_on", [lambda dialog: dialog, bare_dialog])
def test_a_mark_that_stands_alone_stays_with_its_unit(trained_on):
    units = [Unit("Ça va ?", act="question"), Unit("Je pars demain.", act="statement")]
    dialog = trained_on(Dialog(turns=[Turn("Ça va ? Je pars demain.", units=units)]))
    turn = DialogActTracker(train([dialog] * 20, segmenter="lm")).track("Ça va ? Je pars demain.")
    assert [(u.text, u.act) for u in turn.units] == [(u.text, u.act) for u in units]


def test_a_bad_order_is_refused():
    with pytest.raises(SettingsError, match="order"):
        train(toy_dialogs(3), options={"lm": {"order": 0}})
