"""Histories on a Redis server, which any number of machines can share.

A conversation is one hash, so that it expires or is evicted whole. Beside `format`, `epoch`,
`first` and `next` it has `turn:<index>`, and for a turn with an id `id:<index>` and `index:<id>`.
"""

import math
import os
import uuid
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from da_component.plugin import (
    Append,
    HistoryQuery,
    SettingsError,
    Snapshot,
    StoreError,
    StoreRequest,
    needs_extra,
)

with needs_extra("redis", "The Redis store"):
    import redis
    from redis.backoff import NoBackoff
    from redis.retry import Retry

FORMAT_VERSION = 1
WAIT_SECONDS = 3.0
_PREFIX = "da-component:"

_READ = """
local key, last = KEYS[1], tonumber(ARGV[1])
local head = redis.call('HMGET', key, 'format', 'epoch', 'first', 'next')
if not head[1] then return {} end
if head[1] ~= ARGV[2] then return {head[1]} end
local first, stop, records, found = tonumber(head[3]), tonumber(head[4]), {}, {}
if last then first = math.max(first, stop - last) end
for index = first, stop - 1 do
    records[#records + 1] = redis.call('HGET', key, 'turn:' .. index)
end
for n = 3, #ARGV do
    local index = redis.call('HGET', key, 'index:' .. ARGV[n])
    found[n - 2] = index and redis.call('HGET', key, 'turn:' .. index) or ''
end
return {head[1], head[2], stop, records, found}
"""

_APPEND = """
local key, epoch, stop = KEYS[1], ARGV[1], tonumber(ARGV[2])
local new_epoch, format, kept, lifetime = ARGV[3], ARGV[4], tonumber(ARGV[5]), ARGV[6]
local head = redis.call('HMGET', key, 'epoch', 'first', 'next')
if (head[1] or '') ~= epoch or tonumber(head[3] or 0) ~= stop then return 0 end
for n = 7, #ARGV, 2 do
    redis.call('HSET', key, 'turn:' .. stop, ARGV[n])
    if ARGV[n + 1] ~= '' then
        redis.call('HSET', key, 'id:' .. stop, ARGV[n + 1], 'index:' .. ARGV[n + 1], stop)
    end
    stop = stop + 1
end
local first = tonumber(head[2] or 0)
while kept and first < stop - kept do
    local id = redis.call('HGET', key, 'id:' .. first) or ''
    redis.call('HDEL', key, 'turn:' .. first, 'id:' .. first, 'index:' .. id)
    first = first + 1
end
redis.call('HSET', key, 'format', format, 'epoch', new_epoch, 'first', first, 'next', stop)
if lifetime == '' then redis.call('PERSIST', key) else redis.call('PEXPIRE', key, lifetime) end
return 1
"""


class RedisStore:
    def __init__(self, request: StoreRequest) -> None:
        request.refuse_max_conversations()
        self._request = request
        try:
            self._client, self._place = _make_client(request.settings.store)
            self._call(self._client.ping)
        except (ValueError, TypeError):
            # The cause is left out, because it quotes the address.
            raise SettingsError(
                "store: write the address as redis://user:password@host:port/0, with special "
                "characters in the password percent-encoded, and only options that redis-py knows."
            ) from None
        self._read = self._client.register_script(_READ)
        self._append = self._client.register_script(_APPEND)

    def read(self, query: HistoryQuery) -> Snapshot:
        last = "" if query.last is None else query.last
        arguments = [last, FORMAT_VERSION, *query.turn_ids]
        reply = self._call(self._read, [_PREFIX + query.conversation], arguments)
        if not reply:
            return Snapshot(query.conversation, [], 0, {})
        if len(reply) == 1:
            raise StoreError(
                f"{self._place} has this conversation in history format {reply[0].decode()}, and "
                f"this release reads up to {FORMAT_VERSION}; upgrade da-component."
            )
        _, epoch, next_index, records, by_id = reply
        found = {turn_id: record for turn_id, record in zip(query.turn_ids, by_id) if record}
        return Snapshot(query.conversation, records, next_index, found, epoch.decode())

    def append(self, request: Append) -> bool:
        after, lifetime = request.after, self._request.settings.expire_after
        arguments: list[str | int | bytes] = [
            after.epoch or "",
            after.next_index,
            after.epoch or uuid.uuid4().hex,
            FORMAT_VERSION,
            self._request.max_turns or "",
            math.ceil(lifetime * 1000) if lifetime and math.isfinite(lifetime) else "",
        ]
        for record, turn_id in zip(request.records, request.turn_ids):
            arguments += record, turn_id or ""
        return bool(self._call(self._append, [_PREFIX + after.conversation], arguments))

    def forget(self, conversation: str) -> None:
        self._call(self._client.unlink, _PREFIX + conversation)

    def close(self) -> None:
        self._client.connection_pool.disconnect()

    def __reduce__(self) -> tuple[Any, ...]:
        return RedisStore, (self._request,)

    def _call(self, command: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return command(*arguments)
        except redis.RedisError as error:
            # A server that lacks a command quotes its arguments, which may be the password.
            cause = str(error).partition(", with args")[0].rstrip(". ")
            raise StoreError(
                f"{self._place} failed ({cause}); check the server, its address and the password."
            ) from None


def _make_client(address: str) -> tuple["redis.Redis", str]:
    """The client, and a name for its server that holds no password."""
    url = urlsplit(address)
    if "@" in url.path + url.query + url.fragment:
        raise ValueError("an unquoted password would be taken for the host and the port")
    client = redis.Redis.from_url(
        address,
        password=os.environ.get("DA_COMPONENT_REDIS_PASSWORD"),
        socket_timeout=WAIT_SECONDS,
        socket_connect_timeout=WAIT_SECONDS,
        # An append whose reply was lost would, if sent again, look out of date and be doubled.
        retry=Retry(NoBackoff(), 0),
    )
    # Records are bytes, whatever the address says.
    client.connection_pool.connection_kwargs["decode_responses"] = False
    return client, f"Redis at {url.netloc.rpartition('@')[2]}"
