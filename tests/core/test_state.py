import json
import random

import pytest
from msgspec.structs import replace

from da_component import Dialog, Item, Link, Turn, Unit, dialog_state, limits
from da_component.plugin import STATE_NOTE, carry_state, decode_dialog, encode_dialog
from da_component.records.state import state_after


def said(speaker, text, act="statement", **marks):
    return Turn(text, speaker, units=[Unit(text, act=act, **marks)])


def carried(turns):
    done = []
    for index, turn in enumerate(turns):
        turn = replace(turn, index=index)
        done.append(replace(turn, notes={STATE_NOTE: carry_state(done[-1:], turn)}))
    return done


def test_a_reply_settles_and_an_accepted_offer_becomes_a_promise():
    turns = [
        said("bot", "Shall I cancel it?", "offer", awaits=True),
        said("user", "Is there a fee?", "yes_no_question", awaits=True),
        said("bot", "No.", "reject", replies_to=Link(1, 0), answer="no"),
        said("user", "Then yes.", "accept", replies_to=Link(0, 0), answer="yes"),
    ]
    offer = Item(0, 0, "bot", "Shall I cancel it?", "offer")
    assert dialog_state(Dialog(turns=turns[:3])).open == [offer]
    state = dialog_state(Dialog(turns=turns))
    assert (state.open, state.promises) == ([], [offer])
    assert state_after(carried(turns)[-1]) == state


def test_a_question_that_is_asked_again_is_open_once():
    turns = [
        said("user", "When is it due?", "wh_question", awaits=True),
        said("bot", "Sorry?", "not_understood", repair="not_understood"),
        said("user", "When will it come?", "wh_question", awaits=True, repair="repeat"),
    ]
    state = dialog_state(Dialog(turns=turns))
    assert [item.turn for item in state.open] == [2]
    assert [item.turn for item in state.repairs] == [1, 2]


def test_the_live_state_is_bounded_and_a_link_to_nowhere_is_no_error():
    chance = random.Random(0)
    turns = [
        said(
            chance.choice("ab"),
            f"{number} " * 200,
            replies_to=Link(chance.randrange(900), chance.randrange(2)),
            awaits=chance.random() < 0.5,
            promise=chance.random() < 0.5,
            repair=chance.choice([None, "repeat"]),
        )
        for number in range(300)
    ]
    done = carried(turns)
    assert max(len(turn.notes[STATE_NOTE]) for turn in done) < 9000
    live, whole = state_after(done[-1]), dialog_state(Dialog(turns=turns))
    assert [i.turn for i in live.promises] == [
        i.turn for i in whole.promises[-limits.STATE_ITEMS :]
    ]
    assert all(item.turn >= 300 - limits.REPAIR_TURNS for item in live.repairs)


def test_marks_go_through_jsonl():
    marks = {"answer": "no", "awaits": True, "promise": True, "repair": "repeat"}
    dialog = Dialog(turns=[said("a", "No.", replies_to=Link(3, 1), **marks)])
    assert b'"replies_to":{"turn":3,"unit":1}' in encode_dialog(dialog)
    assert decode_dialog(encode_dialog(dialog)) == dialog


@pytest.mark.parametrize("value", ["Paris", 7, False, None, ["yes"], {"turn": "3", "unit": 1}])
def test_a_users_keys_of_the_same_names_stay_theirs(value):
    own = dict.fromkeys(["replies_to", "answer", "awaits", "promise", "repair"], value)
    line = {"turns": [{"text": "Hi", "units": [{"text": "Hi", **own}]}]}
    dialog = decode_dialog(json.dumps(line))
    assert dialog.turns[0].units == [Unit("Hi", extra=own)]
    assert json.loads(encode_dialog(dialog)) == line
