import pickle
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from da_builtins.stores import sqlite
from da_component import DialogActTracker, SettingsError, StoreError
from da_component.plugin import Append, HistoryQuery

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "history_format_1.db"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "history.db"


@pytest.fixture
def tracker(echo, path):
    with DialogActTracker(echo, f"sqlite:///{path}") as tracker:
        yield tracker


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


def test_a_history_of_format_1_opens_and_goes_on(echo, path):
    shutil.copy(FORMAT_1, path)
    with DialogActTracker(echo, f"sqlite:///{path}") as tracker:
        question, answer = tracker.history("order-1")
        assert (question.speaker, question.act) == ("agent", "yes_no_question")
        assert [(u.text, u.act) for u in answer.units] == [
            ("Yes.", "accept"),
            ("The parcel comes on Friday.", "statement"),
        ]
        assert (answer.index, answer.units[0].start, answer.words[0].end) == (1, 1.0, 1.25)
        assert answer.model.startswith("toy@")
        assert tracker.track(answer.text, "order-1", answer.speaker, turn_id="m2") == answer
        assert tracker.track("Thanks.", "order-1").index == 2


def test_a_relative_path_stays_the_same_file(echo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with DialogActTracker(echo, "sqlite:///history.db") as tracker:
        tracker.track("Hello.", "a")
        (tmp_path / "elsewhere").mkdir()
        monkeypatch.chdir(tmp_path / "elsewhere")
        with pickle.loads(pickle.dumps(tracker)) as copy:
            assert len(copy.history("a")) == 1


def test_forgotten_text_leaves_the_disk(tracker, tmp_path):
    tracker.track("My password is swordfish.", "a")
    tracker.track("Hello.", "b")
    assert any(b"swordfish" in file.read_bytes() for file in tmp_path.iterdir())
    tracker.forget("a")
    assert not any(b"swordfish" in file.read_bytes() for file in tmp_path.iterdir())


def test_expired_turns_are_deleted_by_later_ones(echo, path, monkeypatch):
    with DialogActTracker(echo, f"sqlite:///{path}", expire_after=60) as tracker:
        for now, conversation in ((1, "a"), (10, "b"), (50, "a"), (100, "a")):
            monkeypatch.setattr(time, "time", lambda now=now: now)
            tracker.track("Hello.", conversation)
    assert run_sql(path, "SELECT count(*) FROM turns") == [(3,)]


@pytest.mark.parametrize(
    ("statement", "message"),
    [("PRAGMA user_version = 2", "upgrade da-component"), ("DROP TABLE turns", "no such table")],
)
def test_a_changed_file_is_refused(echo, tracker, path, statement, message):
    run_sql(path, statement)
    with pytest.raises(StoreError, match=message):
        DialogActTracker(echo, f"sqlite:///{path}").track("Hello.", "a")


def test_other_files_are_left_alone(echo, path):
    run_sql(path, "CREATE TABLE events (data)")
    for content in (path.read_bytes(), b"Dear diary, " * 100):
        path.write_bytes(content)
        with pytest.raises(StoreError, match=r"history\.db"):
            DialogActTracker(echo, f"sqlite:///{path}")
        assert path.read_bytes() == content


def test_a_locked_file_is_an_error_that_passes(echo, path, monkeypatch):
    monkeypatch.setattr(sqlite, "WAIT_SECONDS", 0.01)
    with DialogActTracker(echo, f"sqlite:///{path}") as tracker:
        with closing(sqlite3.connect(path)) as other:
            other.execute("BEGIN IMMEDIATE")
            with pytest.raises(StoreError, match="locked"):
                tracker.track("Hello.", "a")
        assert tracker.track("Hello.", "a").index == 0


def test_a_damaged_turn_names_its_remedy(tracker, path):
    tracker.track("Hello.", "a")
    run_sql(path, "UPDATE turns SET record = x'ff00'")
    with pytest.raises(StoreError, match="forget its conversation"):
        tracker.history("a")


def test_bad_addresses(echo, tmp_path):
    for address in ("sqlite", "sqlite://history.db", "sqlite:///", "sqlite:///:memory:"):
        with pytest.raises(SettingsError, match="name a file"):
            DialogActTracker(echo, address)
    with pytest.raises(StoreError, match="folder exists"):
        DialogActTracker(echo, f"sqlite:///{tmp_path}/missing/history.db")
    with pytest.raises(SettingsError, match="expire_after"):
        DialogActTracker(echo, f"sqlite:///{tmp_path}/history.db", max_conversations=5)


def test_forgetting_fails_aloud_while_a_reader_keeps_the_text(echo, path, monkeypatch):
    monkeypatch.setattr(sqlite, "WAIT_SECONDS", 0.01)
    with DialogActTracker(echo, f"sqlite:///{path}") as tracker:
        tracker.track("My password is swordfish.", "a")
        with closing(sqlite3.connect(path)) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT * FROM turns").fetchall()
            with pytest.raises(StoreError, match="forget it again"):
                tracker.forget("a")
        tracker.forget("a")
        assert not any(b"swordfish" in file.read_bytes() for file in path.parent.iterdir())


def test_only_its_owner_can_read_a_new_history(tracker, tmp_path):
    tracker.track("Hello.", "a")
    assert {file.stat().st_mode & 0o777 for file in tmp_path.iterdir()} == {0o600}


@pytest.mark.parametrize("later", ["a", "b"])
def test_expired_text_leaves_the_log_too(echo, path, monkeypatch, later):
    with DialogActTracker(echo, f"sqlite:///{path}", expire_after=60) as tracker:
        tracker.track("My password is swordfish.", "a")
        monkeypatch.setattr(time, "time", lambda now=time.time: now() + 100)
        tracker.track("Hello.", later)
        assert not any(b"swordfish" in file.read_bytes() for file in path.parent.iterdir())


def test_an_address_may_give_the_timeout_and_nothing_else(echo, path):
    with DialogActTracker(echo, f"sqlite:///{path}?timeout=30") as tracker:
        tracker.track("Hello.", "a")
        with pickle.loads(pickle.dumps(tracker)) as copy:
            copy.forget("b")
            assert copy.store._connection.execute("PRAGMA busy_timeout").fetchone() == (30_000,)
    assert run_sql(path, "SELECT count(*) FROM turns") == [(1,)]
    with pytest.raises(SettingsError, match="one option"):
        DialogActTracker(echo, f"sqlite:///{path}?mode=ro")


def test_a_history_whose_name_holds_a_query_still_opens(echo, path):
    shutil.copy(FORMAT_1, f"{path}?timeout=30")
    with DialogActTracker(echo, f"sqlite:///{path}?timeout=30") as tracker:
        assert len(tracker.history("order-1")) == 2


def test_no_checkpoint_can_race_another_workers_write(echo, tracker, path):
    """A commit may be followed by an automatic checkpoint, so it counts as one."""
    waited = {}

    def write_meanwhile(statement):
        if statement == "COMMIT" or "wal_checkpoint" in statement:
            try:
                other.append(Append(other.read(HistoryQuery("b")), [b"{}"], [None]))
                waited[statement] = False
            except StoreError:
                waited[statement] = True

    with DialogActTracker(echo, f"sqlite:///{path}?timeout=0") as second:
        other, store = second.store, tracker.store
        empty = store.read(HistoryQuery("a"))
        store._connection.set_trace_callback(write_meanwhile)
        store.append(Append(empty, [b"{}"], [None]))
        store.forget("a")
    assert list(waited.values()) == [True, True]
