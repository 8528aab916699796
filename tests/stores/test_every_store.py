"""One suite for all the stores, through the tracker."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from da_component import DialogActTracker, Message, Turn
from da_component.plugin import Append, HistoryQuery
from tests.echo_model import replayed

shared_stores = pytest.mark.parametrize("address", ["sqlite", "redis", "cluster"], indirect=True)
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
FORK = multiprocessing.get_context("fork")


@pytest.fixture
def tracker(echo, address):
    with DialogActTracker(echo, address) as tracker:
        yield tracker


def texts(turns):
    return [turn.text for turn in turns]


def assert_one_order(tracker, conversation):
    history = tracker.history(conversation)
    assert [turn.index for turn in history] == list(range(len(history)))
    assert [turn.units for turn in history] == replayed(tracker.model, history)


def test_history_is_what_track_returned(tracker):
    words = [{"text": "Hi", "start": 0.5, "end": 0.75}]
    turns = [
        tracker.track("Hi. Ça va? 🙂", "a", "user", words=words, turn_id=7),
        tracker.track("Yes.", "a", "bot", act="accept"),
        tracker.track("", "a"),
    ]
    tracker.track("Somebody else.", "b")
    assert tracker.history("a") == turns
    assert {turn.model for turn in turns} == {tracker.model.id}
    assert [tracker.history("a", last) for last in (0, 2, 9)] == [[], turns[1:], turns]
    assert tracker.history("nobody") == []


def test_any_text_is_an_id_of_its_own(tracker):
    @settings(max_examples=10)
    @given(st.sets(st.text(min_size=1), min_size=1, max_size=3))
    def check(names):
        names |= {"*", "a", "A", "a\0", "1", "01", "1.0", "'; DROP TABLE turns; --"}
        for name in names:
            tracker.track(repr(name), name, turn_id=name)
            tracker.track(repr(name), name, turn_id=name)
        for name in names:
            assert texts(tracker.history(name)) == [repr(name)]
        for name in names:
            tracker.forget(name)

    check()


def test_a_repeated_turn_id_is_stored_once(tracker):
    first = tracker.track("Hello.", "a", turn_id="t1")
    for number in range(12):
        tracker.track(f"Turn {number}.", "a")
    assert tracker.track("Hello.", "a", turn_id="t1") == first
    assert len(tracker.history("a")) == 13
    assert tracker.track("Elsewhere.", "b", turn_id="t1").text == "Elsewhere."


def test_an_append_needs_the_history_that_it_saw(tracker):
    store = tracker.store
    empty = store.read(HistoryQuery("a"))
    assert store.append(Append(empty, [b"1"], [None]))
    assert not store.append(Append(empty, [b"2", b"3"], [None, "x"]))
    before_forgetting = store.read(HistoryQuery("a", turn_ids=["x"]))
    assert (before_forgetting.records, before_forgetting.found) == ([b"1"], {})
    store.forget("a")
    assert not store.append(Append(before_forgetting, [b"4"], [None]))
    assert store.append(Append(store.read(HistoryQuery("a")), [b"5"], [None]))
    assert not store.append(Append(before_forgetting, [b"6"], [None]))
    assert store.read(HistoryQuery("a")).records == [b"5"]


def test_forgetting_starts_afresh(tracker):
    first = tracker.track("Hello.", "a", turn_id=1)
    tracker.track("Hello.", "b")
    tracker.forget("a")
    tracker.forget("nobody")
    assert (tracker.history("a"), len(tracker.history("b"))) == ([], 1)
    assert tracker.track("Hello.", "a", turn_id=1) == first
    assert tracker.history("a") == [first]


def test_a_bounded_conversation_keeps_counting_and_keeps_the_context(echo, address):
    with DialogActTracker(echo, address, max_turns=1, history_turns=0) as tracker:
        turns = [tracker.track(f"Turn {n}.", "a", turn_id=n) for n in range(6)]
        turns += tracker.track_many([Message(Turn(f"Turn {n}.", id=n), "a") for n in range(6, 12)])
        assert [turn.index for turn in turns] == list(range(12))
        assert [turn.units for turn in turns] == replayed(echo, turns)
        assert tracker.history("a") == turns[-echo.context_turns :]
        found = tracker.store.read(HistoryQuery("a", 0, [str(n) for n in range(12)])).found
        assert set(found) == {"9", "10", "11"}


def test_a_silent_conversation_expires(echo, address):
    with DialogActTracker(echo, address, expire_after=0.05) as tracker:
        first = tracker.track("Hello.", "a", turn_id=1)
        time.sleep(0.1)
        assert tracker.history("a") == []
        assert tracker.track("Hello.", "a", turn_id=2).units == first.units
    with DialogActTracker(echo, address, expire_after=float("inf")) as tracker:
        tracker.track("Hello.", "b")
        assert len(tracker.history("b")) == 1


@shared_stores
def test_a_tracker_without_expiry_makes_no_conversation_permanent(echo, address, tracker):
    with DialogActTracker(echo, address, expire_after=0.3) as expiring:
        expiring.track("Hello.", "a")
    if tracker.track("Again.", "a").index:  # Else a slow machine has let it expire already.
        time.sleep(0.35)
        assert tracker.history("a") == []


def test_threads_get_one_order(tracker):
    def talk(speaker):
        return [tracker.track(f"Turn {n}.", "a", f"s{speaker}") for n in range(20)]

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            returned = [turn for turns in pool.map(talk, range(8)) for turn in turns]
    finally:
        sys.setswitchinterval(interval)
    assert sorted(returned, key=lambda turn: turn.index) == tracker.history("a")
    assert_one_order(tracker, "a")


def test_a_pickled_tracker_goes_on(tracker):
    tracker.track("Hello.", "a", turn_id=1)
    with pickle.loads(pickle.dumps(tracker)) as copy:
        copy.track("Hello.", "a", turn_id=1)
        assert copy.track("Again.", "a").index == 1
        assert_one_order(copy, "a")


def test_a_fork_goes_on_while_another_thread_writes(tracker):
    def child():
        sys.exit(0 if tracker.track("Child.", "a").index >= 1 else 1)

    def chatter():
        while not stop.is_set():
            tracker.track("Noise.", "b")

    tracker.track("Parent.", "a")
    stop = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        noise = pool.submit(chatter)
        children = [FORK.Process(target=child, daemon=True) for _ in range(6)]
        for process in children:
            process.start()
            process.join(20)
        stop.set()
        noise.result()
    assert [process.exitcode for process in children] == [0] * 6
    tracker.track("Parent again.", "a")
    assert_one_order(tracker, "a")


@shared_stores
def test_processes_lose_nothing_when_one_is_killed(echo, address, tmp_path):
    def work(name, turns):
        tracker = DialogActTracker(echo, address)
        with (tmp_path / name).open("wb", buffering=0) as receipts:
            for number in turns:
                receipts.write(tracker.track(f"{name}-{number}", "a").text.encode() + b"\n")

    victim = FORK.Process(target=work, args=("w0", count()), daemon=True)
    others = [FORK.Process(target=work, args=(f"w{n}", range(60))) for n in (1, 2, 3)]
    for process in (victim, *others):
        process.start()
    receipts = tmp_path / "w0"
    while victim.is_alive() and not (receipts.exists() and receipts.stat().st_size > 100):
        time.sleep(0.005)
    os.kill(victim.pid, signal.SIGKILL)
    for process in (victim, *others):
        process.join()
    assert [p.exitcode for p in (victim, *others)] == [-signal.SIGKILL, 0, 0, 0]
    returned = {text for path in tmp_path.glob("w?") for text in path.read_text().split()}
    with DialogActTracker(echo, address) as tracker:
        stored = texts(tracker.history("a"))
        assert len(stored) == len(set(stored)) <= len(returned) + 1
        assert returned <= set(stored)
        assert_one_order(tracker, "a")
