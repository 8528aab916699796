"""`peek` on a context that the caller holds, during another's turn, and what it advises."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from da_component import DialogActTracker, InputError, Turn, Unit
from da_component.tagging.pipeline import Pipeline
from da_component.tagging.turn_taking import seconds_to_wait
from tests.echo_model import Echo, echo  # noqa: F401

# ruff: noqa: F811

TURNS = st.builds(Turn, st.sampled_from(["Yes.", "Why? Tell me.", ""]), st.sampled_from("ab"))


@pytest.fixture
def tracker(echo):
    return DialogActTracker(echo)


@pytest.fixture
def tagged_texts(monkeypatch):
    texts, tag = [], Pipeline.tag

    def watched(pipeline, conversations):
        texts.extend(new.turn.text for each in conversations for new in each.turns)
        return tag(pipeline, conversations)

    monkeypatch.setattr(Pipeline, "tag", watched)
    return texts


def test_a_held_context_gives_what_a_stored_one_does(tracker):
    @given(st.lists(st.tuples(TURNS, st.booleans()), max_size=8), st.sampled_from([None, "So I"]))
    def check(turns, during):
        tracker.store.forget("a")
        held = []
        for turn, keep_tagged in turns:
            tagged = tracker.track(turn.text, "a", turn.speaker)
            held.append(tagged if keep_tagged else turn)
        stored = tracker.peek("Sure.", "a", "a", during=during)
        assert tracker.peek("Sure.", speaker="a", context=iter(held), during=during) == stored

    check()


def test_the_words_so_far_are_the_other_sides_last_turn(tracker):
    for conversation in "ab":
        tracker.track("Hello.", conversation, "bot")
        tracker.track("Hi.", conversation, "user")
    tracker.track("Your order left, and", "b", "bot")
    expected = tracker.peek("Hang on.", "b", "user")
    assert tracker.peek("Hang on.", "a", "user", during="Your order left, and") == expected
    assert len(tracker.history("a")) == 2

    tracker.track("Your order left; AND is unpaid. Shall I charge it?", "a", "bot")
    assert tracker.peek("Hang on.", "a", "user", during="Your order left, and") == expected


def test_a_context_is_tagged_once_until_something_is_forgotten(tracker, tagged_texts):
    context = [Turn("One.", "bot"), Turn("Two.", "user")]
    for text in ("hang", "hang on"):
        tracker.peek(text, context=context, during="Three")
    tracker.peek("yes", context=[*context, Turn("Three.", "bot")])
    assert tagged_texts == ["One.", "Two.", "Three", "hang", "hang on", "Three.", "yes"]
    assert b"Three" not in pickle.dumps(tracker)
    tracker.forget("any")
    tracker.peek("no", context=context)
    assert tagged_texts[-3:] == ["One.", "Two.", "no"]


def test_only_the_end_of_a_long_speech_is_tagged(tracker, tagged_texts):
    tracker.peek("Stop.", during="Some words. " * 10_000 + "The end")
    assert len(tagged_texts[0]) <= 300 and tagged_texts[0].endswith("words. The end")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"context": "Shall I?"}, "list of turns"),
        ({"context": 5}, "list of turns"),
        ({"context": [{"text": "Shall I?"}]}, "list of turns"),
        ({"context": [Turn(5)]}, "text"),
        ({"context": [], "conversation": "a"}, "not both"),
        ({"during": True}, "words so far"),
        ({"during": "\ud800"}, "surrogate"),
    ],
)
def test_bad_context(tracker, arguments, message):
    with pytest.raises(InputError, match=message):
        tracker.peek("Sure.", **arguments)


def test_the_last_units_cues_come_before_boundaries_and_acts(tracker, monkeypatch):
    classify = Echo.classify

    def with_cues(self, turns):
        (scores,) = classify(self, turns)
        scores.cues = [{"complete": 0.9, "interrupts": 0.1}, {"complete": 0.2, "interrupts": 0.7}]
        return [scores]

    assert tracker.peek("Yes. It is.").complete == 1
    monkeypatch.setattr(Echo, "classify", with_cues)
    turn, whole = tracker.peek("Yes. It is."), tracker.track("Yes. It is.")
    assert (turn.complete, turn.interrupts) == (0.2, 0.7)
    assert (whole.complete, whole.interrupts, whole.wait) == (None, None, None)


@pytest.mark.parametrize(
    ("heard", "act", "interrupts"),
    [
        ("statement", "acknowledge", 0),
        ("statement", "accept", 0),
        ("yes_no_question", "accept", 1),
        ("statement", "reject", 1),
        ("statement", "hold", 1),
    ],
)
def test_without_cues_the_acts_tell_an_interruption(heard, act, interrupts):
    tracker = DialogActTracker("en-damsl")
    context = [Turn("Words.", "bot", known_act=heard)]
    assert tracker.peek("word", speaker="user", context=context, act=act).interrupts == interrupts


@pytest.mark.parametrize(
    ("during", "stops"),
    [
        ("Shall I send it? It only takes", True),
        ("Your order left on Monday. It only takes", False),
        ("Is it late? It left on Monday. It is in Leeds. It is on a van. It only takes", False),
    ],
)
def test_a_yes_interrupts_once_its_question_has_been_heard(during, stops):
    assert (DialogActTracker().peek("uh-huh", during=during).interrupts > 0.5) == stops


@pytest.mark.parametrize(
    ("holds", "long"),
    [(["Um,"], False), (["and uh"], False), (["Hang on.", "Um"], True), (["稍等"], True)],
)
def test_only_a_request_for_time_gets_seconds(holds, long):
    units = [Unit(text, scores={"hold": 1.0}) for text in holds]
    assert (seconds_to_wait(0.05, units, 0) > 4) == long


def test_no_words_neither_end_a_turn_nor_interrupt(tracker):
    turn = tracker.peek(" ", during="Hello")
    assert (turn.complete, turn.interrupts) == (0, 0) and turn.wait > 1


@given(st.floats(0, 1), st.floats(0, 1), st.floats(0, 1), st.floats(0, 3))
def test_the_wait_falls_with_certainty_and_silence_and_grows_with_a_hold(p, q, hold, silence):
    plain, holding = [Unit("hang on")], [Unit("hang on", scores={"hold": hold})]
    assert seconds_to_wait(max(p, q), holding, 0) <= seconds_to_wait(min(p, q), holding, 0) + 1e-9
    assert seconds_to_wait(p, plain, 0) <= seconds_to_wait(p, holding, 0) <= 5
    whole = seconds_to_wait(p, holding, 0)
    assert seconds_to_wait(p, holding, silence) == pytest.approx(max(0, whole - silence))
