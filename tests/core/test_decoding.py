import dataclasses

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from da_builtins.segmenters.lm import LanguageModelSegmenter
from da_component import Dialog, DialogActTracker, Turn, Unit, evaluate, load_model, train
from da_component.plugin import TurnView
from da_component.tagging.decoding import candidate_views, cut_at, find_candidates
from tests.toy import toy_dialogs

boundaries = st.lists(st.floats(0, 1), min_size=1, max_size=150).map(np.array)


class Fixed:
    context_turns = 0

    def __init__(self, after):
        self.after = after

    def segment(self, turns):
        return [np.array([self.after.get(word, 0.0) for word in turn.words]) for turn in turns]


@pytest.fixture(scope="module")
def model(toy_model_folder):
    return load_model(toy_model_folder)


def with_segmenter(model, segmenter, **settings):
    model = model.with_settings(threshold=0.5, **settings)
    model.pipeline = dataclasses.replace(model.pipeline, segmenter=segmenter)
    return model


@given(boundaries, st.floats(0, 1))
def test_every_candidate_covers_each_word_once(probabilities, threshold):
    view = TurnView.of(Turn("w " * len(probabilities)))
    view.spans = cut_at(probabilities, threshold)
    blocks = find_candidates(view.spans, probabilities, threshold)
    candidates = candidate_views(view, blocks)
    assert len(candidates) < 8
    assert not blocks or [span for block in blocks for span in block[0].spans] == view.spans
    for candidate in [view, *candidates]:
        assert all(first < stop for first, stop in candidate.spans)
        assert [w for span in candidate.spans for w in range(*span)] == list(range(len(view.words)))


@pytest.mark.parametrize("copies", [1, 40])
def test_acts_settle_the_doubtful_gaps_all_through_a_turn(model, copies):
    doubtful = Fixed({"thanks": 0.45, "order": 0.55, "zebra": 1.0})
    text = "thanks please cancel my order zebra " * copies
    plain, joint = (
        DialogActTracker(with_segmenter(model, doubtful, decoding=decoding)).track(text).units
        for decoding in ("threshold", "joint")
    )
    assert [unit.text for unit in plain] == ["thanks please cancel my order", "zebra"] * copies
    assert [(unit.text, unit.act, unit.dimensions["level"]) for unit in joint] == [
        ("thanks", "thanks", "social"),
        ("please cancel my order zebra", "request", "task"),
    ] * copies


def test_given_units_and_known_acts_are_left_alone(model):
    joint = with_segmenter(model, Fixed({"thanks": 0.45}), decoding="joint")
    text = "thanks please cancel my order"
    dialog = Dialog(turns=[Turn(text, units=[Unit(text)]), Turn(text, known_act="request")])
    assert [len(turn.units) for turn in next(joint.tag([dialog], keep_units=True)).turns] == [1, 1]


def test_joint_decoding_is_the_default_only_where_it_wins(model, monkeypatch):
    assert model.manifest.settings.decoding == "threshold"
    timid = Fixed({"Thanks.": 0.45, "Hello.": 0.45, "Yes.": 0.45})
    monkeypatch.setattr(LanguageModelSegmenter, "segment", timid.segment)
    dialogs = toy_dialogs(60)
    tuned = train(dialogs, threshold=0.5)
    plain = train(dialogs, threshold=0.5, decoding="threshold")
    assert tuned.manifest.settings.decoding == "joint"
    assert plain.manifest.settings.decoding == "threshold"
    assert evaluate(dialogs, tuned)["der"] < evaluate(dialogs, plain)["der"]


def test_a_unit_below_the_floor_has_no_act(model):
    tracker = DialogActTracker(model, reject_below=0.9)
    unsure, sure = (tracker.track(text, "c") for text in ("zebra", "Thanks."))
    assert (unsure.act, unsure.units[0].act, unsure.units[0].dimensions) == (None, None, {})
    assert 0 < unsure.units[0].confidence < 0.9
    assert sure.act == "thanks"
