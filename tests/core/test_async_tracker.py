import asyncio
import inspect
import threading

import pytest

from da_builtins.stores.sqlite import SqliteStore
from da_component import (
    AsyncDialogActTracker,
    DialogActTracker,
    InputError,
    Message,
    SettingsError,
    StoreError,
    Turn,
)
from tests.echo_model import echo  # noqa: F401

# ruff: noqa: F811

CALLS = [
    ("track", "Is it ready?", "a", "user"),
    ("track_many", [Message(Turn("Yes.", "bot", id=7), "a"), Message(Turn("Hi."), "b")]),
    ("track", "A long turn. " * 200, "a", "user"),
    ("peek", "So I", "a", "bot"),
    ("amend", "a", 7, "No."),
    ("track", "Thanks.", "a", "user"),
    ("predict_next", "a", "bot"),
    ("history", "a"),
    ("forget", "a"),
    ("track", "Again.", "a"),
    ("track", "Alone."),
]


@pytest.fixture
def sqlite(tmp_path):
    return f"sqlite:///{tmp_path}/history.db"


def test_it_has_the_trackers_methods():
    def methods(kind):
        return {name for name in vars(kind) if not name.startswith("_")}

    for_adapters = {"track_one", "track_with_history"}
    assert methods(AsyncDialogActTracker) == methods(DialogActTracker) - for_adapters
    for name in methods(AsyncDialogActTracker):
        assert inspect.iscoroutinefunction(getattr(AsyncDialogActTracker, name))


@pytest.mark.parametrize("in_memory", [True, False])
def test_calls_that_begin_together_take_effect_in_order(echo, sqlite, in_memory):
    async def results():
        async with AsyncDialogActTracker(echo, "memory" if in_memory else sqlite) as tracker:
            return await asyncio.gather(*(getattr(tracker, name)(*rest) for name, *rest in CALLS))

    plain = DialogActTracker(echo)
    assert asyncio.run(results()) == [getattr(plain, name)(*rest) for name, *rest in CALLS]


def test_a_stalled_store_holds_up_no_other_work_and_loses_no_turn(echo, sqlite, monkeypatch):
    go_on, append = threading.Event(), SqliteStore.append

    def stalled(store, request):
        assert request.after.conversation != "a" or go_on.wait(10)
        return append(store, request)

    async def call():
        async with AsyncDialogActTracker(echo, sqlite) as tracker:
            stuck = [asyncio.create_task(tracker.track(text, "a")) for text in ("One.", "Two.")]
            assert (await tracker.track("Hello.", "b")).index == 0
            for task in stuck:
                assert task.cancel()
            go_on.set()
            return await tracker.history("a")

    monkeypatch.setattr(SqliteStore, "append", stalled)
    assert [turn.text for turn in asyncio.run(call())] == ["One.", "Two."]


def test_the_store_is_opened_off_the_loop_and_again_after_a_failure(echo, tmp_path):
    async def call():
        tracker = AsyncDialogActTracker(echo, f"sqlite:///{tmp_path}/later/history.db")
        assert (await tracker.peek("Yes.", context=[Turn("Ready?", "bot")])).complete == 1
        with pytest.raises(StoreError):
            await tracker.track("Hello.", "a")
        (tmp_path / "later").mkdir()
        assert (await tracker.track("Hello.", "a")).index == 0
        with pytest.raises(InputError):
            await tracker.track(None, "a")
        await tracker.close()

    asyncio.run(call())
    with pytest.raises(SettingsError):
        AsyncDialogActTracker(echo, "history.db")
