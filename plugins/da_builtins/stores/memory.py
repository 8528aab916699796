"""Histories in this process, bounded in conversations and in turns."""

import time
from collections import OrderedDict
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

from da_builtins.fork_lock import ForkLock
from da_component.plugin import Append, HistoryQuery, Rewrite, Snapshot, StoreRequest

MAX_CONVERSATIONS = 10_000
MAX_TURNS = 200


@dataclass(slots=True)
class _Conversation:
    epoch: str
    written: float = 0.0
    next_index: int = 0
    records: list[bytes] = field(default_factory=list)
    indexes: dict[str, int] = field(default_factory=dict)
    """The index of each retained turn that has an id, oldest first."""


class MemoryStore:
    """The conversation that has been silent longest is the first to go."""

    def __init__(self, request: StoreRequest) -> None:
        settings = request.settings
        self._max_conversations = settings.max_conversations or MAX_CONVERSATIONS
        self._max_turns = request.max_turns or max(MAX_TURNS, request.minimum_turns)
        self._expire_after = settings.expire_after
        self._conversations: OrderedDict[str, _Conversation] = OrderedDict()
        self._begun = 0
        self._guard = ForkLock()

    def read(self, query: HistoryQuery) -> Snapshot:
        with self._guard.lock:
            self._expire()
            if (kept := self._conversations.get(query.conversation)) is None:
                return Snapshot(query.conversation, [], 0, {})
            records, end = kept.records, kept.next_index
            first = 0 if query.last is None else max(0, len(records) - query.last)
            found = {i: records[kept.indexes[i] - end] for i in query.turn_ids if i in kept.indexes}
            return Snapshot(query.conversation, records[first:], end, found, kept.epoch)

    def append(self, request: Append) -> bool:
        after, conversations = request.after, self._conversations
        with self._guard.lock:
            self._expire()
            kept = conversations.get(after.conversation)
            if kept is None and after.epoch is None:
                self._begun += 1
                kept = conversations[after.conversation] = _Conversation(str(self._begun))
                if len(conversations) > self._max_conversations:
                    conversations.popitem(last=False)
            elif kept is None or (kept.epoch, kept.next_index) != (after.epoch, after.next_index):
                return False
            conversations.move_to_end(after.conversation)
            self._extend(kept, request)
            return True

    def rewrite(self, request: Rewrite) -> bool:
        after = request.after
        with self._guard.lock:
            self._expire()
            kept = self._conversations.get(after.conversation)
            if kept is None or (kept.epoch, kept.next_index) != (after.epoch, after.next_index):
                return False
            self._begun += 1
            kept.epoch = str(self._begun)
            kept.records[-len(request.records) :] = request.records
            return True

    def forget(self, conversation: str) -> None:
        with self._guard.lock:
            self._conversations.pop(conversation, None)

    def close(self) -> None:
        pass

    def __getstate__(self) -> dict[str, Any]:
        with self._guard.lock:
            copies = OrderedDict(
                (name, replace(kept, records=kept.records.copy(), indexes=kept.indexes.copy()))
                for name, kept in self._conversations.items()
            )
            return {**vars(self), "_conversations": copies, "_guard": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _guard=ForkLock())

    def _extend(self, kept: _Conversation, request: Append) -> None:
        for index, turn_id in enumerate(request.turn_ids, kept.next_index):
            if turn_id is not None:
                kept.indexes[turn_id] = index
        kept.records += request.records
        kept.next_index += len(request.records)
        kept.written = time.time()
        del kept.records[: -self._max_turns]
        oldest = kept.next_index - len(kept.records)
        for turn_id in list(takewhile(lambda i: kept.indexes[i] < oldest, kept.indexes)):
            del kept.indexes[turn_id]

    def _expire(self) -> None:
        if self._expire_after is None:
            return
        conversations, deadline = self._conversations, time.time() - self._expire_after
        while conversations and next(iter(conversations.values())).written <= deadline:
            conversations.popitem(last=False)
