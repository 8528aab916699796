import asyncio

import pytest
from rasa_sdk import Tracker
from rasa_sdk.executor import CollectingDispatcher

from da_component.rasa_actions import (
    ActionAskOpenQuestion,
    ActionClearDialogAct,
    ActionRepeatLastTurn,
    dialog_act,
    dialog_acts,
    dialog_history,
    dialog_state,
)


def tracker_of(*events, **slots):
    return Tracker.from_dict({"sender_id": "a", "events": list(events), "slots": slots})


def user(text, act=None):
    units = [{"text": text, "act": act}]
    history = [{"text": text, "units": units, "main_act": act}]
    parse = {"dialog_acts": units, "dialog_act": act, "dialog_history": history} if act else {}
    return {"event": "user", "text": text, "parse_data": parse}


def bot(text, **data):
    return {"event": "bot", "text": text, "data": data, "metadata": {"utter_action": "utter_it"}}


def run(action, tracker, domain=None):
    dispatcher = CollectingDispatcher()
    events = asyncio.run(action.run(dispatcher, tracker, domain))
    return events, [{k: v for k, v in message.items() if v} for message in dispatcher.messages]


def test_a_rewound_message_is_still_the_last_one_said():
    tracker = tracker_of(user("Hi", "greeting"), user("Eh?", "not_understood"), {"event": "rewind"})
    assert dialog_act(tracker) == dialog_acts(tracker)[0].act == "not_understood"
    assert dialog_history(tracker)[-1].act == "not_understood"


def test_a_button_has_no_acts_and_a_new_session_no_history():
    events = [user("Hi", "greeting"), user("/affirm")]
    tracker = tracker_of(*events)
    assert (dialog_act(tracker), dialog_acts(tracker)) == (None, [])
    assert [turn.text for turn in dialog_history(tracker)] == ["Hi"]
    assert dialog_history(tracker_of(*events, {"event": "session_started"})) == []


def test_the_whole_last_turn_is_repeated():
    tracker = tracker_of(
        bot("Welcome."),
        user("Hi"),
        bot("Here is {it}.", image="a.png", attachment="a.png"),
        bot(None, custom={"card": 1}),
        user("um"),
        user("what?"),
    )
    events, messages = run(ActionRepeatLastTurn(), tracker)
    assert messages == [{"text": "Here is {it}.", "image": "a.png"}, {"custom": {"card": 1}}]
    assert [event["event"] for event in events] == ["rewind"]
    assert run(ActionRepeatLastTurn(), tracker_of(user("what?")))[1] == []


@pytest.mark.parametrize(
    ("kind", "key"), [("custom", "action"), ("controlled", "run_action_every_turn")]
)
def test_only_a_filled_slot_that_asks_for_it_is_cleared(kind, key):
    ours = {"mappings": [{"type": kind, key: "action_clear_dialog_act"}]}
    domain = {"slots": {"act": ours, "empty": ours, "city": {"mappings": [{"type": "from_text"}]}}}
    events, _ = run(ActionClearDialogAct(), tracker_of(act="hold", empty=None, city="Rome"), domain)
    assert [(event["name"], event["value"]) for event in events] == [("act", None)]


def test_only_the_bots_open_question_is_asked_again():
    def waiting_for(*asked):
        items = [{"turn": 0, "unit": 1, "speaker": s, "text": t, "act": None} for s, t in asked]
        message = user("How much?", "wh_question")
        message["parse_data"]["dialog_state"] = {"open": items, "promises": [], "repairs": []}
        return [bot("Hello. A ticket?", buttons=[{"title": "Yes"}]), message, bot("12 euros.")]

    events = waiting_for(("bot", "A ticket?"), ("user", "How much?"))
    assert [item.speaker for item in dialog_state(tracker_of(*events)).open] == ["bot", "user"]
    _, messages = run(ActionAskOpenQuestion(), tracker_of(*events))
    assert messages == [{"text": "A ticket?", "buttons": [{"title": "Yes"}]}]
    for settled in (waiting_for(("user", "How much?")), [*events, user("/affirm")], []):
        assert run(ActionAskOpenQuestion(), tracker_of(*settled)) == ([], [])
