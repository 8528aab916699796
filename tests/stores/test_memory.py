import pickle
import time

from da_builtins.stores import memory
from da_component import DialogActTracker, Message, Turn


def test_the_longest_silent_conversation_goes_first(echo):
    tracker = DialogActTracker(echo, max_conversations=2)
    for conversation in "abac":
        tracker.track("Hello.", conversation)
    assert [len(tracker.history(conversation)) for conversation in "abc"] == [2, 0, 1]


def test_turns_are_bounded_by_default(echo):
    tracker = DialogActTracker(echo)
    tracker.track_many([Message(Turn(""), "a")] * (memory.MAX_TURNS + 5))
    assert [turn.index for turn in tracker.history("a")] == list(range(5, memory.MAX_TURNS + 5))


def test_each_turn_puts_off_the_expiry(echo, monkeypatch):
    tracker = DialogActTracker(echo, expire_after=60)
    for now, conversation in ((0, "a"), (10, "b"), (50, "a"), (100, "a")):
        monkeypatch.setattr(time, "time", lambda now=now: now)
        tracker.track("Hello.", conversation)
    assert [len(tracker.history(conversation)) for conversation in "ab"] == [3, 0]


def test_a_pickled_copy_goes_its_own_way(echo):
    tracker = DialogActTracker(echo)
    tracker.track("Hello.", "a")
    pickle.loads(pickle.dumps(tracker)).track("Again.", "a")
    assert len(tracker.history("a")) == 1
