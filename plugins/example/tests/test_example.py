from da_component import DialogActTracker, train
from da_component.testing import check_plugin, toy_dialogs


def test_the_segmenter_conforms():
    check_plugin("segmenter", "ending")


def test_the_classifier_conforms():
    check_plugin("classifier", "opening", options={"opening": {"words": 2}})


def test_they_tag_a_turn_together():
    model = train(toy_dialogs(), segmenter="ending", classifier="opening")
    turn = DialogActTracker(model).track("Thanks. Where is the station?")
    assert [(unit.text, unit.act) for unit in turn.units] == [
        ("Thanks.", "thanks"),
        ("Where is the station?", "wh_question"),
    ]
