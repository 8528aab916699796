"""Histories in one SQLite file, which the processes of one machine can share."""

import math
import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from da_builtins.fork_lock import ForkLock
from da_component.plugin import (
    Append,
    HistoryQuery,
    Rewrite,
    SettingsError,
    Snapshot,
    StoreError,
    StoreRequest,
)

FORMAT_VERSION = 1
WAIT_SECONDS = 5.0
_APPLICATION_ID = int.from_bytes(b"DAct", "big")
_PREFIX = "sqlite:///"
_TIMEOUT = re.compile(r"timeout=(\d{1,6}(?:\.\d+)?)")
_SCRUB_SECONDS = 1.0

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
_BEGIN = "INSERT INTO conversations (next_index, expires, name) VALUES (?, ?, ?)"
_EXTEND = "UPDATE conversations SET next_index = ?, expires = ifnull(?, expires) WHERE id = ?"
_REPLACE = "UPDATE turns SET record = ? WHERE conversation = ? AND position = ?"
_COPY = """INSERT INTO conversations (name, next_index, expires)
    SELECT ?, next_index, expires FROM conversations WHERE id = ?"""
_TRIM = "DELETE FROM turns WHERE conversation = ? AND position < ?"
# A few at a time, so that no turn waits for a night's worth of expired conversations.
_PURGE = """DELETE FROM conversations
    WHERE id IN (SELECT id FROM conversations WHERE expires <= ? LIMIT 20)"""


class SqliteStore:
    def __init__(self, request: StoreRequest) -> None:
        self._path, self._wait = _parse_address(request.settings.store)
        request.refuse_max_conversations()
        self._request = request
        self._connection: sqlite3.Connection | None = None
        self._write_lock: sqlite3.Connection | None = None
        self._log_has_expired_text, self._scrubbed = False, -math.inf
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
        with self._writing() as db:
            with db:
                db.execute("BEGIN IMMEDIATE")
                if not self._insert(db, request):
                    return False
            # A checkpoint waits for the disk, so it is made at most once a second.
            if self._log_has_expired_text and time.monotonic() > self._scrubbed + _SCRUB_SECONDS:
                with suppress(sqlite3.Error):  # The turn is stored, and the next one tries again.
                    self._scrub_log(db)
            return True

    def rewrite(self, request: Rewrite) -> bool:
        after = request.after
        with self._writing() as db, db:
            db.execute("BEGIN IMMEDIATE")
            old, end = db.execute(_FIND, (after.conversation, time.time())).fetchone() or (None, 0)
            if (str(old), end) != (after.epoch, after.next_index):
                return False
            # The id is the epoch, so the turns move to a new one. No real name is empty.
            db.execute("UPDATE conversations SET name = '' WHERE id = ?", (old,))
            key = db.execute(_COPY, (after.conversation, old)).lastrowid
            db.execute("UPDATE turns SET conversation = ? WHERE conversation = ?", (key, old))
            db.execute("DELETE FROM conversations WHERE id = ?", (old,))
            places = enumerate(request.records, end - len(request.records))
            db.executemany(_REPLACE, [(record, key, place) for place, record in places])
        self._scrub_or_fail("the turn is amended, but its old text", "amend")
        return True

    def forget(self, conversation: str) -> None:
        with self._writing() as db:
            db.execute("DELETE FROM conversations WHERE name = ?", (conversation,))
        self._scrub_or_fail("the conversation is deleted, but its text", "forget")

    def close(self) -> None:
        if self._log_has_expired_text:
            with suppress(StoreError), self._writing() as db:
                self._scrub_log(db)
        with self._guard.lock:
            self._disconnect()

    def __reduce__(self) -> tuple[Any, ...]:
        address = f"{_PREFIX}{self._path}?timeout={self._wait:f}"
        settings = replace(self._request.settings, store=address)
        return SqliteStore, (StoreRequest(settings, self._request.minimum_turns),)

    def _insert(self, db: sqlite3.Connection, request: Append) -> bool:
        after, lifetime, now = request.after, self._request.settings.expire_after, time.time()
        key, next_index = db.execute(_FIND, (after.conversation, now)).fetchone() or (None, 0)
        if (key and str(key), next_index) != (after.epoch, after.next_index):
            return False
        end = next_index + len(request.records)
        state = (end, lifetime and now + lifetime)
        expired = db.execute(_PURGE, (now,)).rowcount
        if key is None:
            name = after.conversation
            expired += db.execute("DELETE FROM conversations WHERE name = ?", (name,)).rowcount
            key = db.execute(_BEGIN, (*state, name)).lastrowid
        else:
            db.execute(_EXTEND, (*state, key))
        rows = zip(range(next_index, end), request.turn_ids, request.records)
        db.executemany("INSERT INTO turns VALUES (?, ?, ?, ?)", [(key, *row) for row in rows])
        if kept := self._request.max_turns:
            db.execute(_TRIM, (key, end - kept))
        self._log_has_expired_text |= bool(expired)
        return True

    def _scrub_or_fail(self, what: str, method: str) -> None:
        deadline = time.monotonic() + self._wait
        while True:
            with self._writing() as db:
                if self._scrub_log(db):
                    return
            if time.monotonic() > deadline:
                raise StoreError(
                    f"{self._path}: {what} stays on the disk while another program reads the "
                    f"file; {method} it again after that."
                )
            time.sleep(0.01)

    def _scrub_log(self, db: sqlite3.Connection) -> bool:
        """Empty the write-ahead log, which still holds deleted text, unless a reader needs it."""
        db.execute("PRAGMA busy_timeout = 0")
        try:
            blocked = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        finally:
            db.execute(f"PRAGMA busy_timeout = {self._wait * 1000:.0f}")
        self._log_has_expired_text &= bool(blocked)
        self._scrubbed = time.monotonic()
        return not blocked

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        """Keep every other worker from writing or checkpointing, by a lock on a second file.

        Up to SQLite 3.51.2, a checkpoint that races a writer can corrupt the database
        (sqlite.org/wal.html, "The WAL-Reset Bug"). SQLite's own write lock is not enough: automatic
        checkpoints run after it is let go, and one that cannot get it goes on without.
        """
        with self._connected() as db:
            if self._write_lock is None:
                real = self._path.resolve()
                self._write_lock = self._open(Path(f"{real}-lock"), real.stat().st_mode & 0o666)
                self._write_lock.execute("PRAGMA journal_mode = MEMORY")
            self._write_lock.execute("BEGIN IMMEDIATE")
            try:
                yield db
            finally:
                self._write_lock.execute("ROLLBACK")

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        with self._guard.lock:
            try:
                self._connection = self._connection or self._connect()
                yield self._connection
            except (sqlite3.Error, OSError) as error:
                raise StoreError(
                    f"{self._path}: {error}; check that its folder exists, is writable and has "
                    "room, and that no other program holds or has changed the file."
                ) from None

    def _open(self, path: Path, mode: int) -> sqlite3.Connection:
        # Only a new file is opened here: closing one drops all of this process's locks on it.
        with suppress(FileExistsError):
            path.touch(mode, exist_ok=False)
            path.chmod(mode)
        return sqlite3.connect(path, self._wait, isolation_level=None, check_same_thread=False)

    def _connect(self) -> sqlite3.Connection:
        db = self._open(self._path.resolve(), 0o600)  # SQLite gives its log the same mode.
        try:
            self._check_format(db)
            _use_write_ahead_log(db, self._wait)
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
        for db in filter(None, (self._connection, self._write_lock)):
            db.close()
        self._connection = self._write_lock = None


def _parse_address(address: str) -> tuple[Path, float]:
    """The file, and the seconds to wait for a lock."""
    name = address[len(_PREFIX) :]
    before, mark, query = name.rpartition("?")
    timeout = None
    if mark and not Path(name).expanduser().is_file():
        name, timeout = before, _TIMEOUT.fullmatch(query)
        if not timeout:
            raise SettingsError("store: SQLite has one option, as in sqlite:///a.db?timeout=30.")
    if not address.lower().startswith(_PREFIX) or name in ("", ":memory:"):
        raise SettingsError("store: name a file, as sqlite:///here.db or sqlite:////var/a.db.")
    return Path(name).expanduser().absolute(), float(timeout[1]) if timeout else WAIT_SECONDS


def _is_empty(db: sqlite3.Connection) -> bool:
    return not db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]


def _use_write_ahead_log(db: sqlite3.Connection, wait: float) -> None:
    # Workers that start together collide here, and for this statement SQLite does not wait.
    deadline = time.monotonic() + wait
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if "locked" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
