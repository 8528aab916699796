import json

import pytest

from da_builtins.classifiers.memory_based.features import Features, Options
from da_component import Dialog, DialogActTracker, Turn, Unit, evaluate, train
from da_component.plugin import SettingsError, TurnView
from tests.toy import toy_dialogs


def trained(dialogs, **options):
    return train(
        dialogs, dialogs[:10], classifier="memory-based", options={"memory-based": options}
    )


def turn_of(*units, speaker=None):
    return Turn(" ".join(unit.text for unit in units), speaker, units=list(units))


def tagged_units(model, *turns):
    (dialog,) = model.tag([Dialog(turns=list(turns))], keep_units=True)
    return dialog.turns[-1].units


@pytest.mark.parametrize(
    ("words", "words_from", "shown"),
    [
        ("4", "unit", ["a b c", "d e f g", "i"]),
        ("4+2", "unit", ["a b c", "d e", "i"]),
        ("2+2", "unit", ["a b", "d e", "i"]),
        ("4", "turn", ["a b c d", "a b c d", "a b c d"]),
        ("4+2", "turn", ["a b c d", "a b c d e f", "a b c d g h"]),
        ("2+2", "turn", ["a b", "a b c d", "a b e f"]),
    ],
)
def test_the_words_of_each_condition(words, words_from, shown):
    view = TurnView.of(Turn("A, b c. D e f g h? I", "ann", role="agent"))
    view.spans = [(0, 3), (3, 8), (8, 9)]
    features = Features(Options(words, words_from, previous_turns=0))
    rows = list(features.of(view))
    assert [" ".join(filter(None, row[3:])) for row in rows] == shown
    assert {tuple(row[1:3]) for row in rows} == {("agent", "3")}
    assert {len(row) for row in rows} == {len(features.names)}


@pytest.mark.parametrize("words_from", ["unit", "turn"])
def test_learns_acts_and_dimensions(words_from):
    scores = evaluate(toy_dialogs(10, seed=1), trained(toy_dialogs(), words_from=words_from))
    assert scores["accuracy"] > 0.9
    assert scores["dimensions"]["all_right"]["accuracy"] > 0.9


@pytest.mark.parametrize(("previous_turns", "acts"), [(0, 1), (1, 2)])
def test_the_turn_before_tells_like_words_apart(previous_turns, acts):
    exchanges = [("coming along", "ask", "accept"), ("it rained", "tell", "follow")]
    dialogs = [
        Dialog(turns=[turn_of(Unit(text, act=first)), turn_of(Unit("yeah", act=second))])
        for text, first, second in exchanges * 5
    ]
    model = train(
        dialogs,
        dialogs,
        classifier="memory-based",
        options={"memory-based": {"previous_turns": previous_turns}},
    )
    answers = [next(model.tag([dialog])).turns for dialog in dialogs[:2]]
    assert len({model.explain(turns[1], turns[:1])[0].details["act"] for turns in answers}) == acts


def test_a_dimension_sees_the_decisions_before_it():
    model = trained(toy_dialogs())
    turn = DialogActTracker(model).track("Thanks. Please cancel my parcel.")
    forward = model.explain(turn)[1].details["dimensions"]["forward"]
    seen = {feature["name"]: feature["value"] for feature in forward["features"]}
    assert (seen["level"], seen["previous level"], forward["tag"]) == (
        "task",
        "social",
        "directive",
    )
    assert "act" not in seen


def test_explains_with_weights_and_nearest_examples():
    model = trained(toy_dialogs(), k=1)
    turn = DialogActTracker(model).track("Where is my giraffe?", speaker="user")
    (reason,) = model.explain(turn)
    details = json.loads(json.dumps(reason.details))
    weights = {feature["name"]: feature["weight"] for feature in details["features"]}
    nearest = details["examples"][0]
    assert details["act"] == nearest["label"] == turn.act == "wh_question"
    assert nearest["distance"] == pytest.approx(sum(map(weights.get, nearest["differences"])))
    assert "word 4 = giraffe" in str(reason)
    assert "k = 1" in model.describe()["classifier"][0]


def test_the_winner_has_the_top_score_though_its_act_is_rare():
    units = [Unit(f"word{n}", act="common") for n in range(50)] + [Unit("rare", act="rare")]
    dialogs = [Dialog(turns=[turn_of(unit)]) for unit in units]
    unseen = [Dialog(turns=[turn_of(Unit("word1", act="rare"))])]
    model = train(dialogs, unseen, classifier="memory-based", options={"memory-based": {"k": 1}})
    assert tagged_units(model, turn_of(Unit("rare")))[0].act == "rare"


def test_a_bad_option_is_refused():
    with pytest.raises(SettingsError, match="words"):
        trained(toy_dialogs(2), words="3")
