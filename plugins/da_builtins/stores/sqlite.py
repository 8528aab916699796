"""Histories in one SQLite file, which the processes of one machine can share."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from da_builtins.stores.fork_lock import ForkLock
from da_component.plugin import (
    Append,
    HistoryQuery,
    SettingsError,
    Snapshot,
    StoreError,
    StoreRequest,
)

FORMAT_VERSION = 1
WAIT_SECONDS = 5.0
_APPLICATION_ID = int.from_bytes(b"DAct", "big")
_PREFIX = "sqlite:///"

_SCHEMA = (
    # AUTOINCREMENT never gives an id twice, so the id serves as the epoch.
    """CREATE TABLE conversations (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE,
        next_index INTEGER NOT NULL,
        expires REAL)""",
    """CREATE TABLE turns (
        conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
        position INTEGER NOT NULL,
        turn_id TEXT,
        record BLOB NOT NULL,
        PRIMARY KEY (conversation, position))""",
    "CREATE INDEX expiries ON conversations (expires) WHERE expires IS NOT NULL",
    "CREATE UNIQUE INDEX turn_ids ON turns (conversation, turn_id) WHERE turn_id IS NOT NULL",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
_FIND = "SELECT id, next_index FROM conversations WHERE name = ? AND ifnull(expires > ?, 1)"
_SINCE = "SELECT record FROM turns WHERE conversation = ? AND position >= ? ORDER BY position"
_BY_ID = "SELECT record FROM turns WHERE conversation = ? AND turn_id = ?"
# A few at a time, so that no turn waits for a night's worth of expired conversations.
_PURGE = """DELETE FROM conversations
    WHERE id IN (SELECT id FROM conversations WHERE expires <= ? LIMIT 20)"""


class SqliteStore:
    def __init__(self, request: StoreRequest) -> None:
        address = request.settings.store
        path = address[len(_PREFIX) :]
        if not address.lower().startswith(_PREFIX) or path in ("", ":memory:"):
            raise SettingsError("store: name a file, as sqlite:///here.db or sqlite:////var/a.db.")
        request.refuse_max_conversations()
        self._path = Path(path).expanduser().absolute()
        self._request = request
        self._connection: sqlite3.Connection | None = None
        # SQLite's file locks go wrong if a connection is carried across a fork.
        self._guard = ForkLock(before_fork=self._disconnect)
        with self._connected():
            pass

    def read(self, query: HistoryQuery) -> Snapshot:
        with self._connected() as db, db:
            db.execute("BEGIN")
            row = db.execute(_FIND, (query.conversation, time.time())).fetchone()
            if row is None:
                return Snapshot(query.conversation, [], 0, {})
            key, end = row
            first = 0 if query.last is None else max(0, end - query.last)
            records = [record for (record,) in db.execute(_SINCE, (key, first))]
            found = {
                i: record for i in query.turn_ids for (record,) in db.execute(_BY_ID, (key, i))
            }
            return Snapshot(query.conversation, records, end, found, str(key))

    def append(self, request: Append) -> bool:
        after, lifetime = request.after, self._request.settings.expire_after
        end = after.next_index + len(request.records)
        with self._connected() as db, db:
            db.execute("BEGIN IMMEDIATE")
            now = time.time()
            key, next_index = db.execute(_FIND, (after.conversation, now)).fetchone() or (None, 0)
            if (key and str(key), next_index) != (after.epoch, after.next_index):
                return False
            state = (end, lifetime and now + lifetime)
            if key is None:
                db.execute("DELETE FROM conversations WHERE name = ?", (after.conversation,))
                key = db.execute(
                    "INSERT INTO conversations (next_index, expires, name) VALUES (?, ?, ?)",
                    (*state, after.conversation),
                ).lastrowid
            else:
                db.execute(
                    "UPDATE conversations SET next_index = ?, expires = ? WHERE id = ?",
                    (*state, key),
                )
            rows = zip(range(next_index, end), request.turn_ids, request.records)
            db.executemany("INSERT INTO turns VALUES (?, ?, ?, ?)", [(key, *row) for row in rows])
            if kept := self._request.max_turns:
                db.execute(
                    "DELETE FROM turns WHERE conversation = ? AND position < ?", (key, end - kept)
                )
            db.execute(_PURGE, (now,))
            return True

    def forget(self, conversation: str) -> None:
        with self._connected() as db:
            db.execute("DELETE FROM conversations WHERE name = ?", (conversation,))
            # The log still holds the text, even of a conversation that had expired.
            deadline = time.monotonic() + WAIT_SECONDS
            while db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                if time.monotonic() > deadline:
                    raise StoreError(
                        f"{self._path}: the conversation is deleted, but its text stays on the "
                        "disk while another program reads the file; forget it again after that."
                    )
                time.sleep(0.01)  # SQLite does not wait for another worker's checkpoint.

    def close(self) -> None:
        with self._guard.lock:
            self._disconnect()

    def __reduce__(self) -> tuple[Any, ...]:
        settings = replace(self._request.settings, store=f"{_PREFIX}{self._path}")
        return SqliteStore, (StoreRequest(settings, self._request.minimum_turns),)

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        with self._guard.lock:
            try:
                self._connection = self._connection or self._connect()
                yield self._connection
            except sqlite3.Error as error:
                raise StoreError(
                    f"{self._path}: {error}; check that its folder exists, is writable and has "
                    "room, and that no other program holds or has changed the file."
                ) from None

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(
            self._path, timeout=WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            self._check_format(db)
            _use_write_ahead_log(db)
            for pragma in ("synchronous = NORMAL", "foreign_keys = ON", "secure_delete = ON"):
                db.execute(f"PRAGMA {pragma}")
        except BaseException:
            db.close()
            raise
        return db

    def _check_format(self, db: sqlite3.Connection) -> None:
        if _is_empty(db):
            with db:
                db.execute("BEGIN IMMEDIATE")
                for statement in _SCHEMA if _is_empty(db) else ():
                    db.execute(statement)
        if db.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
            raise StoreError(f"{self._path} is another program's database; name a new file.")
        if (version := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
            raise StoreError(
                f"{self._path} has history format {version}, and this release reads up to "
                f"{FORMAT_VERSION}; upgrade da-component."
            )

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None


def _is_empty(db: sqlite3.Connection) -> bool:
    return not db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]


def _use_write_ahead_log(db: sqlite3.Connection) -> None:
    # Workers that start together collide here, and for this statement SQLite does not wait.
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if "locked" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
