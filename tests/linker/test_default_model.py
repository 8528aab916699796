"""What the shipped model must get right, however it is retrained."""

from pathlib import Path

import pytest

from da_component import DialogActTracker, Link, dialog_state, load_model, read_dialogs
from tests.linker.desk import talk


@pytest.fixture(scope="module")
def model():
    return load_model()


@pytest.fixture
def tracker(model):
    return DialogActTracker(model)


def replies(turn):
    return [(unit.replies_to, unit.answer) for unit in turn.units if unit.replies_to]


@pytest.mark.parametrize(
    ("texts", "link", "answer"),
    [
        (["Do you want the window seat?", "Is it extra?", "No.", "Then yes."], (0, 0), "yes"),
        (["Do you mind if I put you on hold?", "Not at all."], (0, 0), "yes"),
        (["Is the parcel insured?", "I'm not sure."], (0, 0), "unsure"),
        (["Thanks. What's your postcode?", "One moment.", "Sure.", "It's LS1 4AP."], (0, 1), None),
        (["Soll ich die Bestellung stornieren?", "Ja, gern."], (0, 0), "yes"),
        (["¿Quiere cancelar el pedido?", "No, gracias."], (0, 0), "no"),
        (["注文をキャンセルしますか？", "はい、お願いします。"], (0, 0), "yes"),
    ],
)
def test_a_reply_finds_its_question(tracker, texts, link, answer):
    assert replies(talk(tracker, *texts)[-1]) == [(Link(*link), answer)]
    assert tracker.state("c").open == []


def test_an_indirect_answer_is_linked_and_never_misread(tracker):
    _, reply = talk(tracker, "Are you free on Tuesday?", "I'm working all day.")
    assert replies(reply) in ([(Link(0, 0), "no")], [(Link(0, 0), None)])


@pytest.mark.parametrize(
    ("question", "reply", "answer"),
    [
        ("Do you eat meat?", "I'm a vegetarian.", "no"),
        ("Do you like jazz?", "It's my favourite.", "yes"),
    ],
)
def test_the_words_of_an_indirect_answer_count(tracker, question, reply, answer):
    assert replies(talk(tracker, question, reply)[1]) == [(Link(0, 0), answer)]


@pytest.mark.parametrize(
    ("texts", "left"),
    [
        (["What's your name? Have you stayed with us before?", "Yes, I have."], [0]),
        (["what's your name and have you stayed with us before", "yes i have"], [0]),
        (["What's your name? What's your postcode?", "It's Ann Lee."], [1]),
        (["Is breakfast included? Is there parking?", "Yes, breakfast is included."], [1]),
    ],
)
def test_one_answer_to_two_questions_leaves_the_other_open(tracker, texts, left):
    talk(tracker, *texts)
    assert [item.unit for item in tracker.state("c").open] == left


@pytest.mark.parametrize(
    "texts",
    [
        ["how much do i owe how much do i owe you now", "it's forty pounds"],
        ["and what's the name please", "sorry love", "what's your name", "it's ann lee"],
    ],
)
def test_a_question_that_is_put_twice_needs_one_answer(tracker, texts):
    talk(tracker, *texts[:-1])
    assert len(tracker.state("c").open) == 1
    tracker.track(texts[-1], "c", "caller")
    assert tracker.state("c").open == []


@pytest.mark.parametrize(
    "reply", ["If it's free.", "Only if you can deliver by Friday.", "As long as it's refundable."]
)
def test_a_yes_on_a_condition_is_no_yes(tracker, reply):
    _, turn = talk(tracker, "Do you want the upgrade?", reply)
    assert replies(turn) in ([(Link(0, 0), None)], [(Link(0, 0), "unsure")])


@pytest.mark.parametrize(
    ("reply", "answer"), [("No.", "yes"), ("no I don't", "yes"), ("Yes, I do mind.", "no")]
)
def test_a_reply_to_do_you_mind_is_never_taken_the_wrong_way(tracker, reply, answer):
    _, turn = talk(tracker, "Do you mind if I record this call?", reply)
    assert replies(turn) in ([(Link(0, 0), answer)], [(Link(0, 0), None)])


def test_a_request_is_granted_after_some_questions_in_return(model):
    [dialog] = model.tag(read_dialogs(Path(__file__).parents[2] / "examples/conversation.txt"))
    assert dialog_state(dialog).open == []


def test_a_receipt_does_not_say_why(tracker):
    talk(tracker, "why was i charged twice", "okay")
    assert len(tracker.state("c").open) == 1


def test_two_questions_get_two_answers(tracker):
    _, reply = talk(
        tracker, "What's your name? Have you stayed with us before?", "It's Ann Lee. Yes, I have."
    )
    assert [link for link, _ in replies(reply)] == [Link(0, 0), Link(0, 1)]


def test_several_speakers_answer_one_question(tracker):
    tracker.track("Can everyone make Friday?", "c", "Ann")
    for speaker, text, answer in [("Bo", "Yes, I can.", "yes"), ("Cy", "No, I can't.", "no")]:
        assert replies(tracker.track(text, "c", speaker)) == [(Link(0, 0), answer)]


@pytest.mark.parametrize("text", ["One moment, please.", "Sorry, what?", "I'm sorry.", "Why?"])
@pytest.mark.parametrize("act", [None, "wh_question"])
def test_these_leave_a_question_open(tracker, text, act):
    tracker.track("What is your account number?", "c", "bot", act=act)
    tracker.track(text, "c", "user")
    assert tracker.state("c").open[0].turn == 0


@pytest.mark.parametrize("text", ["Sorry, what?", "It came on Monday."])
def test_these_open_nothing(tracker, text):
    talk(tracker, "The parcel is late.", text)
    assert tracker.state("c").open == []


@pytest.mark.parametrize(
    ("texts", "promised"),
    [
        (["You'll have the refund within five days."], [0]),
        (["I'll call you back tomorrow."], [0]),
        (["How can I help?"], []),
        (["I won't be able to refund that."], []),
        (["Shall I cancel the order?"], []),
        (["Shall I cancel the order?", "No, thanks."], []),
        (["Shall I cancel the order?", "Yes, please."], [0]),
    ],
)
def test_promises_are_told_from_offers_and_refusals(tracker, texts, promised):
    talk(tracker, *texts)
    assert [item.turn for item in tracker.state("c").promises] == promised


@pytest.mark.parametrize(
    ("texts", "repairs"),
    [
        (["I want to cancel my order.", "We open at nine.", "I want to cancel my order."], [2]),
        (["My card is blocked.", "Sorry, I didn't catch that.", "The card is blocked."], [1, 2]),
        (["Is it you?", "Yes.", "Is it ready?", "Yes."], []),
    ],
)
def test_repeats_are_repairs(tracker, texts, repairs):
    talk(tracker, *texts)
    assert [item.turn for item in tracker.state("c").repairs] == repairs


def test_a_language_that_it_lacks_gets_no_marks(tracker):
    [unit] = tracker.track("Voitko perua tilaukseni?", "c", "user", language="fi").units
    assert (unit.act, unit.awaits) == (None, False)
