import math
import random

import pytest

from da_component import Dialog, DialogActTracker, Turn, Unit, evaluate, load_model, train
from tests.toy import toy_dialogs


def corpus(*examples, copies=20):
    turns = [Turn(text, units=[Unit(text, act=act)]) for text, act in examples]
    return [Dialog(turns=[turn]) for turn in turns * copies]


def tracker_for(dialogs):
    return DialogActTracker(train(dialogs, segmenter="none"))


@pytest.fixture(scope="module")
def model(toy_model_folder):
    return load_model(toy_model_folder)


def test_it_tags_the_dimensions_too(model):
    (unit,) = DialogActTracker(model).track("Where is my parcel?").units
    assert (unit.act, unit.dimensions) == ("wh_question", {"level": "task", "forward": "question"})


def test_the_closing_mark_is_evidence():
    tracker = tracker_for(corpus(("You left.", "statement"), ("You left?", "question")))
    assert [tracker.track(text).act for text in ("You left.", "You left?")] == [
        "statement",
        "question",
    ]
    assert tracker.track("you left").units[0].confidence < 0.7


def test_a_unit_with_several_acts_teaches_the_one_that_it_is_like():
    either = ["accept", "reject"]
    sure = [("yes please", "accept"), ("no way", "reject")]
    tracker = tracker_for(corpus(*sure, ("yes gladly", either), ("no never", either)))
    assert [tracker.track(text).act for text in ("gladly", "never")] == either


def test_acts_that_never_stand_alone_are_learnt():
    tracker = tracker_for(corpus(("hello there", "greeting"), ("uh huh", ["accept", "follow"])))
    assert tracker.track("uh huh").act in ("accept", "follow")


def test_unlabelled_units_teach_no_act():
    tracker = tracker_for(corpus(("yes", "accept"), ("no", "reject"), ("cough", None)))
    assert tracker.track("cough").units[0].confidence < 0.7


def test_a_script_without_spaces():
    tracker = tracker_for(corpus(("几点开门？", "question"), ("非常感谢。", "thanks")))
    assert [tracker.track(text).act for text in ("你们几点关门", "感谢你")] == [
        "question",
        "thanks",
    ]


def test_confidence_is_calibrated():
    """Ten words that always go together are one piece of evidence, right three times in four."""
    draw = random.Random(0)
    texts = {side: " ".join(f"{side}{n}" for n in range(10)) for side in "ab"}
    sides = [(side, side if draw.random() < 0.75 else other) for side, other in ["ab", "ba"] * 1500]
    tracker = tracker_for(corpus(*[(texts[side], act) for side, act in sides], copies=1))
    assert tracker.track(texts["a"]).units[0].confidence == pytest.approx(0.75, abs=0.07)


def test_an_explanation_adds_up_to_the_odds(model):
    turn = DialogActTracker(model).track("Where on Friday?")
    (unit,), (explanation,) = turn.units, model.explain(turn)
    details = explanation.details
    odds = math.log(unit.scores[details["act"]] / unit.scores[details["rival"]])
    total = details["prior"] + sum(ngram["weight"] for ngram in details["ngrams"])
    assert details["act"] == unit.act
    assert total == pytest.approx(odds, abs=0.01)
    assert details["ngrams"][0]["ngram"] in explanation.lines[1]


@pytest.mark.parametrize("order", [1, 2, 5])
def test_other_orders(order):
    model = train(toy_dialogs(), options={"polygram": {"order": order}})
    assert evaluate(toy_dialogs(5, seed=1), model)["accuracy"] > 0.9


def test_a_corpus_of_one_unit():
    assert tracker_for(corpus(("hello", "greeting"), copies=1)).track("anything").act == "greeting"


@pytest.mark.parametrize("swap", [False, True])
def test_dimensions_that_only_one_split_has(swap):
    sets = [toy_dialogs(10), corpus(("Hello.", "greeting"))]
    model = train(*sets[:: -1 if swap else 1])
    assert DialogActTracker(model).track("Hello.").units[0].dimensions.keys() == {
        "level",
        "forward",
    }
