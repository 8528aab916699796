"""The head that judges whether a turn in progress is over."""

import pytest
from msgspec.structs import replace

from da_builtins.neural.end_of_turn import END_OF_TURN
from da_component import DialogActTracker, Model, Turn, load_model
from da_component.tagging.pipeline import Conversation, NewTurn

TEXTS = ["Okay. Hang on, it's", "4 1 5", "A", "?", "٣ é", "No, thanks. Bye.", "one two " * 300]


@pytest.fixture(scope="module")
def tracker():
    return DialogActTracker()


@pytest.fixture(scope="module")
def without_head():
    model = load_model("en-general")
    kept = {name: file for name, file in model.contents.items() if not name.endswith(END_OF_TURN)}
    assert len(kept) < len(model.contents)
    return DialogActTracker(Model(model.manifest, kept))


def peek(tracker, prompt, text):
    context = [Turn(prompt, "bot", language="en")]
    return tracker.peek(text, speaker="user", context=context, silence=0.3, language="en")


@pytest.mark.parametrize("stop", ["", "."])
@pytest.mark.parametrize(
    ("prompt", "text", "done"),
    [
        ("Do you want to add the damage waiver?", "no i don't want to", True),
        ("Have you been to this clinic before?", "my husband has", True),
        ("Who's the prescription for?", "my son", True),
        ("What's the booking for?", "dinner for six", True),
        ("What's your zip code?", "nine seven two one four", True),
        ("What's your phone number?", "nine seven two one four", False),
        ("What does the meter say?", "hang on it's under the stairs", False),
        ("How can I help?", "i'd like to book a table for", False),
    ],
)
def test_it_weighs_the_answer_against_the_question(tracker, prompt, text, stop, done):
    assert (peek(tracker, prompt, text + stop).complete > 0.5) == done


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_it_changes_only_complete_and_wait(tracker, without_head, text):
    own, plain = (peek(each, "What's the code?", text) for each in (tracker, without_head))
    assert 0 < own.complete < 1
    assert own.complete != plain.complete
    assert replace(own, complete=plain.complete, wait=plain.wait) == plain


def test_it_does_not_run_for_a_whole_turn(tracker, monkeypatch):
    monkeypatch.delattr("da_builtins.neural.end_of_turn.EndOfTurn.complete")
    assert tracker.track("It's four one five.").units


def test_each_turn_of_a_batch_gets_its_own_answer(tracker):
    calls = [Conversation([NewTurn(Turn(text, language="en"), silence=0.3)]) for text in TEXTS]
    tag = tracker.model.pipeline.tag
    alone = [tag([call])[0][0].turn.complete for call in calls]
    assert [step.turn.complete for [step] in tag(calls)] == pytest.approx(alone, abs=0.02)
