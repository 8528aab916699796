import random
from itertools import product

import numpy as np
import pytest

from da_component import Dialog, DialogActTracker, Turn, Unit, load_model, train
from da_component.plugin import TurnView


def turn(speaker, *units):
    text = " ".join(text for text, _ in units)
    return Turn(text, speaker, units=[Unit(text, act=act) for text, act in units])


@pytest.fixture(scope="module")
def model():
    """Only the acts around "yeah" tell what it does."""
    ask, tell = ("is it open", "question"), ("it was late", "statement")
    plans = [
        [turn("a", ask), turn("b", ("yeah", "accept"))],
        [turn("a", tell), turn("b", ("yeah", "acknowledge"))],
        [turn("a", tell), turn("a", ("yeah", "hold"))],
        [turn("a", ask), turn("b", ("yeah", "hold"), ("let me see", "stall"))],
    ]
    return train(
        [Dialog(turns=plan) for plan in random.Random(0).choices(plans, k=400)],
        classifier="polygram",
    )


@pytest.mark.parametrize(
    ("before", "speaker", "text", "act"),
    [
        ("is it open", "y", "yeah", "accept"),
        ("it was late", "y", "yeah", "acknowledge"),
        ("it was late", "x", "yeah", "hold"),
        ("is it open", "y", "yeah let me see", "hold"),
    ],
)
def test_earlier_acts_later_acts_and_the_speaker_decide(model, before, speaker, text, act):
    tracker = DialogActTracker(model)
    tracker.track(before, "c", "x")
    assert tracker.track(text, "c", speaker).units[0].act == act


def test_a_turn_without_a_history_is_not_forced_to_open_a_dialog(model):
    assert DialogActTracker(model).track("yeah").act in ("accept", "acknowledge", "hold")


def test_predict_next(model):
    tracker = DialogActTracker(model)
    assert set(list(tracker.predict_next("c"))[:2]) == {"question", "statement"}
    tracker.track("it was late", "c", "x")
    other, same = tracker.predict_next("c"), tracker.predict_next("c", speaker="x")
    assert other["acknowledge"] > 0.9 and same["hold"] > 0.9
    assert sum(other.values()) == pytest.approx(1)


def test_an_explanation_says_when_the_sequence_overruled_the_words(model):
    tracker = DialogActTracker(model)
    tracker.track("it was late", "c", "x")
    (explanation,) = tracker.explain(tracker.track("yeah", "c", "y"), "c")
    assert (explanation.details["act"], explanation.details["rescored_to"]) == (
        "hold",
        "acknowledge",
    )


def test_rescoring_is_kept_only_where_it_wins(model, toy_model_folder):
    assert model.manifest.settings.rescore
    assert not load_model(toy_model_folder).manifest.settings.rescore


def test_rescoring_is_the_sum_over_all_sequences(model):
    sequence, count = model.pipeline.sequence_model, len(model.labels)
    scores = np.random.default_rng(0).dirichlet(np.ones(count), 3)
    evidence = (scores + 1e-6) ** sequence._classifier_weight
    evidence /= evidence.sum(1, keepdims=True)
    opening = sequence._opening(sequence._stream.history([], None))
    expected = np.zeros_like(scores)
    for acts in product(range(count), repeat=3):
        a, b, c = acts
        moves = sequence._moves[0][a, b] * sequence._moves[1][b, c] * sequence._endings[1][c]
        expected[range(3), acts] += opening[a] * moves * evidence[range(3), acts].prod()

    found, fit = sequence.rescore(TurnView.of(Turn("a b c")), scores)
    assert found == pytest.approx(expected / expected[0].sum())
    assert fit == pytest.approx(np.log(expected[0].sum()))
