from da_component import Dialog, Turn, Unit
from da_component.training.examples import hold_out, labelled_views


def test_few_dialogs_spare_their_middle_and_teach_their_ends():
    turns = [Turn(f"word{number}", known_act="statement") for number in range(20)]
    train, dev = (
        [view.turn.text for view in labelled_views(part)]
        for part in hold_out([Dialog(turns=turns)], seed=0)
    )
    assert dev == ["word9", "word10"]
    assert train == [turn.text for turn in turns if turn.text not in dev]


def test_context_has_its_main_act_in_training_as_it_has_in_tagging():
    units = [Unit("Cancel it.", act="request"), Unit("Thanks.", act="thanks")]
    turns = [Turn("Cancel it. Thanks.", units=units, main_act="an earlier model's")] * 2
    assert labelled_views([Dialog(turns=turns)])[1].context[0].act == "request"
