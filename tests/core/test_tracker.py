import uuid

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from da_component import (
    DialogActTracker,
    InputError,
    Message,
    PluginError,
    SettingsError,
    StoreError,
    Turn,
    Word,
)
from da_component.records.turn_json import decode_turns
from da_component.tagging import tracker as tracker_module
from da_component.tagging.pipeline import Pipeline
from tests.echo_model import echo, replayed  # noqa: F401

# ruff: noqa: F811


@pytest.fixture
def tracker(echo):
    return DialogActTracker(echo)


messages = st.builds(
    Message,
    st.builds(
        Turn,
        st.sampled_from(["", "Yes.", "No. Why?", "Thanks. Bye."]),
        st.sampled_from([None, "user", "bot"]),
        id=st.sampled_from([None, None, 1, "1", 2]),
        known_act=st.sampled_from([None, None, "accept"]),
    ),
    st.sampled_from([None, "a", "b"]),
)


@given(st.lists(messages, max_size=12), st.integers(0, 12))
def test_a_batch_equals_its_turns_one_by_one(echo, messages, cut):
    first = {}
    for place, message in enumerate(messages):
        if message.turn.id is not None:
            messages[place] = first.setdefault(
                (message.conversation, str(message.turn.id)), message
            )
    single, batched = DialogActTracker(echo), DialogActTracker(echo)
    expected = []
    for message in messages:
        turn, name = message.turn, message.conversation
        tagged = single.track(turn.text, name, turn.speaker, act=turn.known_act, turn_id=turn.id)
        expected.append((tagged, single.history(name, 2) or [tagged]))
    results = [
        r for part in (messages[:cut], messages[cut:]) for r in batched.track_with_history(part, 2)
    ]
    assert [(r.turn, decode_turns(r.history)) for r in results] == expected
    history = batched.history("a")
    assert [turn.units for turn in history] == replayed(echo, history)


def test_nothing_is_remembered_without_a_conversation(tracker):
    assert tracker.track("Hello.") == tracker.track("Hello.")
    assert tracker.history(None) == []
    assert tracker.track("Hello.", "a").units != tracker.track("Hello.", "a").units


def test_changing_a_returned_turn_changes_no_history(tracker):
    tracker.track("Hello.", "a").units.clear()
    tracker.history("a")[0].units.clear()
    assert len(tracker.history("a")[0].units) == 1


def test_peek_sees_the_history_and_stores_nothing(tracker):
    tracker.track("Hello.", "a")
    assert tracker.peek("so I was", "a", silence=0.2).complete == 0
    peeked = tracker.peek("So I was late.", "a")
    assert peeked.complete == 1
    tracked = tracker.track("So I was late.", "a")
    assert (tracked.index, tracked.units) == (1, peeked.units)


def test_predict_next_follows_the_history(tracker):
    tracker.track("Is it ready?", "a", "user", act="yes_no_question")
    prediction = tracker.predict_next("a", "agent")
    assert next(iter(prediction)) in ("accept", "reject")
    assert sum(prediction.values()) == pytest.approx(1, abs=1e-4)


def test_numbers_and_uuids_are_ids(tracker):
    name = uuid.uuid4()
    for conversation in (0, "0", np.int64(0), name, str(name)):
        tracker.track("Hello.", conversation)
    assert (len(tracker.history(0)), len(tracker.history(name))) == (3, 2)


@pytest.mark.parametrize("odd", ["", True, 1.5, float("nan"), b"a", ["a"], "\ud800", "a" * 10_001])
def test_odd_conversation_ids_are_refused(tracker, odd):
    for call in (
        lambda: tracker.track("Hi.", odd),
        lambda: tracker.history(odd),
        lambda: tracker.forget(odd),
    ):
        with pytest.raises(InputError, match="conversation id"):
            call()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"text": None}, "text"),
        ({"text": b"Hi."}, "text"),
        ({"turn_id": ""}, "turn id"),
        ({"speaker": "\ud800"}, "surrogate"),
        ({"act": "acept"}, "did you mean 'accept'"),
        ({"chanel": 1}, "did you mean 'channel'"),
        ({"words": [{"text": "Hi", "start": "soon"}]}, r"words\[0\].start"),
        ({"words": 3}, "bad turn"),
        ({"start": np.zeros(3)}, "ndarray"),
    ],
)
def test_a_bad_turn_is_refused_and_not_stored(tracker, arguments, message):
    with pytest.raises(InputError, match=message):
        tracker.track(**{"text": "Hi.", **arguments}, conversation="a")
    assert tracker.history("a") == []


def test_a_bad_turn_stores_none_of_its_batch(tracker):
    with pytest.raises(InputError):
        tracker.track_many([Message(Turn("Hi."), "a"), Message(Turn("Hi.", known_act="?"), "b")])
    assert tracker.history("a") == []


def test_a_recognisers_own_types_are_admitted(tracker):
    words = iter([Word("Hi", np.float32(0.5), np.float64(1)), {"text": "all", "probability": 0.9}])
    turn = tracker.track(np.str_("Hi all."), "a", np.int32(2), words=words, channel=np.int64(1))
    assert (turn.speaker, turn.channel, turn.units[0].start) == ("2", 1, 0.5)


def test_a_turn_that_loses_a_race_is_tagged_again(tracker, monkeypatch):
    append = tracker.store.append

    def other_first(request):
        monkeypatch.undo()
        tracker.track("Me first.", "a")
        return append(request)

    monkeypatch.setattr(tracker.store, "append", other_first)
    turn = tracker.track("Hello.", "a")
    assert (turn.index, turn.units) == (1, replayed(tracker.model, tracker.history("a"))[1])


def test_a_long_batch_ends_though_another_writer_is_never_still_for_as_long(tracker, monkeypatch):
    other, tag = DialogActTracker(tracker.model.with_settings()), Pipeline.tag
    other.store, tagged = tracker.store, 0

    def interrupted(pipeline, conversations):
        nonlocal tagged
        if pipeline is tracker.model.pipeline:
            tagged += len(conversations[0].turns)
            if tagged >= 9:
                tagged = 0
                other.track("Me too.", "a", "other")
        return tag(pipeline, conversations)

    monkeypatch.setattr(Pipeline, "tag", interrupted)
    turns = tracker.track_many(Message(Turn(f"Turn {n}.", "user"), "a") for n in range(60))
    history = tracker.history("a")
    assert [turn.text for turn in turns] == [f"Turn {n}." for n in range(60)]
    assert [turn for turn in history if turn.speaker == "user"] == turns
    assert [turn.units for turn in history] == replayed(tracker.model, history)


@pytest.mark.parametrize(
    ("text", "speaker", "cause"), [("No, cancel it.", "user", "text"), ("Yes.", "bot", "speaker")]
)
def test_a_turn_id_cannot_be_reused_for_another_turn(tracker, text, speaker, cause):
    first = tracker.track("Yes.", "a", "user", turn_id=1)
    pair = Turn("Yes.", "user", id=1), Turn(text, speaker, id=1)
    with pytest.raises(InputError, match=f"another {cause} under the turn id '1'"):
        tracker.track(text, "a", speaker, turn_id="1")
    with pytest.raises(InputError, match=f"another {cause}"):
        tracker.track_many(Message(turn, "b") for turn in pair)
    assert (tracker.history("a"), tracker.history("b")) == ([first], [])


def test_a_store_that_never_accepts_is_given_up(tracker, monkeypatch):
    monkeypatch.setattr(tracker_module, "_MOST_ATTEMPTS", 3)
    monkeypatch.setattr(tracker.store, "append", lambda request: False)
    with pytest.raises(StoreError, match="send the turn again"):
        tracker.track("Hello.", "a")


def test_a_store_in_the_models_settings_is_used(echo, tmp_path):
    address = f"sqlite:///{tmp_path}/history.db"
    with DialogActTracker(echo.with_settings(store=address)) as tracker:
        tracker.track("Hello.", "a")
    with DialogActTracker(echo, address) as tracker:
        assert len(tracker.history("a")) == 1


def test_unknown_stores_and_settings(echo):
    with pytest.raises(PluginError, match="did you mean 'sqlite'"):
        DialogActTracker(echo, "sqllite:///history.db")
    with pytest.raises(SettingsError, match="sqlite:///"):
        DialogActTracker(echo, "history.db")
    with pytest.raises(SettingsError, match="did you mean 'max_turns'"):
        DialogActTracker(echo, max_turn=3)


def test_a_numbered_speaker_is_the_same_one_in_a_prediction(toy_model_folder):
    tracker = DialogActTracker(toy_model_folder)
    tracker.track("Is the order ready?", "c", 0)
    assert tracker.predict_next("c", 0) == tracker.predict_next("c", "0")
    assert tracker.predict_next("c", 0) != tracker.predict_next("c", 1)


def test_a_batch_takes_numbered_speakers_and_numpy_times_as_track_does(tracker):
    tracker.track_many([Message(Turn("Hi.", 1), "a"), Message(Turn("Hi.", start=np.half(2)), "a")])
    assert [(turn.speaker, turn.start) for turn in tracker.history("a")] == [("1", None), (None, 2)]


@pytest.mark.parametrize(
    "bad", ["Hi.", Message("Hi.", "a"), Message(Turn("Hi.", channel="left"), "a")]
)
def test_a_batch_stores_nothing_that_could_not_be_read_again(tracker, bad):
    with pytest.raises(InputError):
        tracker.track_many([Message(Turn("Hi."), "a"), bad])
    assert tracker.history("a") == []


@pytest.mark.parametrize("silence", [None, "0.2"])
def test_a_silence_is_a_number(tracker, silence):
    with pytest.raises(InputError, match="seconds"):
        tracker.peek("so I was", silence=silence)
