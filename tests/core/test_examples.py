from da_component import Dialog, Turn
from da_component.examples import hold_out, labelled_views


def test_few_dialogs_spare_their_middle_and_teach_their_ends():
    turns = [Turn(f"word{number}", known_act="statement") for number in range(20)]
    train, dev = (
        [view.turn.text for view in labelled_views(part)]
        for part in hold_out([Dialog(turns=turns)], seed=0)
    )
    assert dev == ["word9", "word10"]
    assert train == [turn.text for turn in turns if turn.text not in dev]
