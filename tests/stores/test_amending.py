"""`amend`, in every store."""

import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from da_component import DialogActTracker, InputError, StoreError
from da_component.plugin import Append, HistoryQuery, Rewrite
from tests.echo_model import replayed


@pytest.fixture
def tracker(echo, address):
    with DialogActTracker(echo, address) as tracker:
        yield tracker


def test_the_history_is_as_if_the_turn_had_always_been_so(tracker):
    @settings(max_examples=8)
    @given(st.integers(1, 14), st.data())
    def check(turns, data):
        changed = data.draw(st.integers(0, turns - 1))
        for index in range(turns):
            details = {"turn_id": f"m{index}", "speaker": "ab"[index % 2]}
            known = "accept" if index > changed and index % 3 == 0 else None
            tracker.track(f"Turn {index}. Good.", "amended", act=known, **details)
            text = "Turn" if index == changed else f"Turn {index}. Good."
            tracker.track(text, "always", act=known, **details)
        named = data.draw(st.sampled_from([{"index": changed}, {"turn_id": f"m{changed}"}]))
        amended = tracker.amend("amended", text="Turn", **named)
        assert tracker.history("amended") == tracker.history("always")
        assert amended == tracker.history("always")[changed]
        assert tracker.track("Turn", "amended", amended.speaker, turn_id=amended.id) == amended
        assert tracker.track("Next.", "amended") == tracker.track("Next.", "always")
        tracker.forget("amended")
        tracker.forget("always")

    check()


def test_what_described_the_old_words_goes_with_them(tracker):
    words = [{"text": "Shall", "start": 1, "end": 2}, {"text": "I", "start": 2, "end": 3}]
    details = {"start": 1, "end": 3, "role": "assistant", "words": words, "act": "accept"}
    tracker.track("Shall I", "a", "bot", turn_id=7, **details)
    turn = tracker.amend("a", turn_id="7", text="Shall")
    assert (turn.id, turn.speaker, turn.role, turn.start) == (7, "bot", "assistant", 1)
    assert (turn.words, turn.known_act, turn.end) == (None, None, None)
    assert tracker.amend("a", 7, "Shall", act="reject", end=2).act == "reject"
    assert tracker.amend("a", 7, "").units == []


def test_an_earlier_snapshot_is_out_of_date(tracker):
    tracker.track("One.", "a", turn_id=1)
    before = tracker.store.read(HistoryQuery("a"))
    tracker.amend("a", 1, "Two.")
    assert not tracker.store.append(Append(before, before.records, [None]))
    assert not tracker.store.rewrite(Rewrite(before, before.records))
    before = tracker.store.read(HistoryQuery("a"))
    tracker.track("Three.", "a")
    assert not tracker.store.rewrite(Rewrite(before, before.records))
    assert [turn.text for turn in tracker.history("a")] == ["Two.", "Three."]


def test_turns_that_arrive_meanwhile_are_kept_in_one_order(tracker):
    tracker.track("Start.", "a", turn_id=0)
    writer = threading.Thread(target=lambda: [tracker.track(f"{n}.", "a") for n in range(20)])
    writer.start()
    for number in range(10):
        tracker.amend("a", 0, f"Start {number}.")
    writer.join()
    history = tracker.history("a")
    assert [turn.text for turn in history] == ["Start 9.", *(f"{n}." for n in range(20))]
    assert [turn.units for turn in history] == replayed(tracker.model, history)


def test_only_a_retained_turn_can_be_amended(echo, address):
    with DialogActTracker(echo, address, max_turns=12) as tracker:
        for number in range(14):
            tracker.track("Hello.", "a", turn_id=number)
        assert tracker.amend("a", 2, "Oldest.").index == 2
        before = tracker.history("a")
        for named in ({"turn_id": 1}, {"index": 1}, {"index": 14}, {"turn_id": "x"}):
            for conversation in ("a", "nobody"):
                with pytest.raises(InputError, match="retains no turn"):
                    tracker.amend(conversation, text="New.", **named)
        for named in ({}, {"turn_id": 3, "index": 3}, {"index": -1}, {"index": 3, "act": "nod"}):
            with pytest.raises(InputError):
                tracker.amend("a", text="New.", **named)
        assert tracker.history("a") == before


def test_the_old_words_leave_sqlites_files(echo, tmp_path):
    with DialogActTracker(echo, f"sqlite:///{tmp_path}/history.db") as tracker:
        for number in range(30):
            tracker.track(f"Mine is swordfish{number}x. " * (number % 7 + 1), "a", turn_id=number)
            tracker.track("Hello.", "b")
        for number in range(29, 0, -4):
            tracker.amend("a", number, "Mine is")
            stored = b"".join(file.read_bytes() for file in tmp_path.iterdir())
            assert f"swordfish{number}x".encode() not in stored
            assert b"swordfish0x" in stored


def test_a_store_without_rewrite_says_so(echo):
    tracker = DialogActTracker(echo)
    tracker.store = type("OldStore", (), {})()
    with pytest.raises(StoreError, match="OldStore has no `rewrite`"):
        tracker.amend("a", 1, "New.")


def test_amending_does_not_lose_the_promises_of_dropped_turns(address):
    with DialogActTracker(store=address, max_turns=10) as tracker:
        for number, text in enumerate(["I will call you back tomorrow.", *["It is raining."] * 11]):
            tracker.track(text, "a", "ab"[number % 2])
        with pytest.raises(InputError, match="oldest one retained"):
            tracker.amend("a", index=2, text="It is snowing.")
        tracker.amend("a", index=3, text="It is snowing.")
        assert [item.turn for item in tracker.state("a").promises] == [0]
