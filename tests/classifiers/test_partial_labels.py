import pytest
from msgspec.structs import replace

from da_component import Dialog, DialogActTracker, Turn, Unit, evaluate, train
from tests.toy import toy_dialogs

pytestmark = pytest.mark.parametrize("classifier", ["sct", "memory-based"])


def relabelled(change):
    return [
        replace(d, turns=[replace(t, units=list(map(change, t.units))) for t in d.turns])
        for d in toy_dialogs()
    ]


def test_an_act_that_is_merely_allowed_is_not_learnt(classifier):
    dialogs = relabelled(lambda u: replace(u, act=[u.act, "aside"]))
    assert evaluate(toy_dialogs(5, seed=1), train(dialogs, classifier=classifier))["accuracy"] > 0.9


def test_unlabelled_units_teach_no_act(classifier):
    dialogs = relabelled(lambda u: Unit(u.text) if u.act == "thanks" else u)
    model = train(dialogs, classifier=classifier)
    assert DialogActTracker(model).track("Thanks.").act in model.labels
    assert evaluate(dialogs, model)["accuracy"] > 0.9


def test_dimensions_without_acts(classifier):
    dialogs = relabelled(lambda u: replace(u, act=None))
    (unit,) = (
        DialogActTracker(train(dialogs, classifier=classifier)).track("Where is my card?").units
    )
    assert (unit.act, unit.dimensions) == (
        "task+question",
        {"level": "task", "forward": "question"},
    )


@pytest.mark.parametrize("text", ["hello", "?", "你好 世界", "+ \0 <"])
def test_a_corpus_of_one_unit(classifier, text):
    model = train(
        [Dialog(turns=[Turn(text, units=[Unit(text, act="only")])])], classifier=classifier
    )
    turn = DialogActTracker(model).track(f"{text} ...")
    assert turn.act == model.explain(turn)[0].details["act"] == "only"
