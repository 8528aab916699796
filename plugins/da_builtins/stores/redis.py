"""Histories on a Redis server or cluster, which any number of machines can share.

A conversation is one hash, so that it expires or is evicted whole. Beside `format`, `epoch`,
`first` and `next` it has `turn:<index>`, and for a turn with an id `id:<index>` and `index:<id>`.
"""

import hashlib
import math
import os
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from da_component.plugin import (
    Append,
    HistoryQuery,
    Rewrite,
    SettingsError,
    Snapshot,
    StoreError,
    StoreRequest,
    needs_extra,
)

with needs_extra("redis", "The Redis store"):
    import redis
    from redis.backoff import NoBackoff
    from redis.exceptions import NoScriptError, RedisClusterException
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
if lifetime == 'inf' then redis.call('PERSIST', key)
elseif lifetime ~= '' then redis.call('PEXPIRE', key, lifetime) end
return 1
"""

_REWRITE = """
local key, epoch, stop, new_epoch = KEYS[1], ARGV[1], tonumber(ARGV[2]), ARGV[3]
local head = redis.call('HMGET', key, 'epoch', 'next')
if head[1] ~= epoch or tonumber(head[2]) ~= stop then return 0 end
for n = 4, #ARGV do
    redis.call('HSET', key, 'turn:' .. (stop - 1 - #ARGV + n), ARGV[n])
end
redis.call('HSET', key, 'epoch', new_epoch)
return 1
"""


class RedisStore:
    def __init__(self, request: StoreRequest) -> None:
        request.refuse_max_conversations()
        self._request = request
        try:
            url = urlsplit(request.settings.store)
            if "@" in url.path + url.query + url.fragment:
                raise ValueError("an unquoted password would be taken for the host and the port")
            self._place = f"Redis at {url.netloc.rpartition('@')[2]}"
            # Records are bytes, whatever the address says.
            query = "&".join(q for q in url.query.split("&") if "decode_responses=" not in q)
            with self._failures():
                self._client = _connect(url._replace(query=query).geturl())
        except (ValueError, TypeError):
            # The cause is left out, because it quotes the address.
            raise SettingsError(
                "store: write the address as redis://user:password@host:port/0, with special "
                "characters in the password percent-encoded, and only options that redis-py knows."
            ) from None
        if request.settings.expire_after in (None, math.inf):
            self._refuse_eviction()

    def read(self, query: HistoryQuery) -> Snapshot:
        last = "" if query.last is None else query.last
        arguments = [last, FORMAT_VERSION, *query.turn_ids]
        reply = self._run(_READ, query.conversation, arguments)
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
            math.ceil(lifetime * 1000) if lifetime and lifetime < math.inf else str(lifetime or ""),
        ]
        for record, turn_id in zip(request.records, request.turn_ids):
            arguments += record, turn_id or ""
        return bool(self._run(_APPEND, after.conversation, arguments))

    def rewrite(self, request: Rewrite) -> bool:
        after = request.after
        arguments = [after.epoch or "", after.next_index, uuid.uuid4().hex, *request.records]
        return bool(self._run(_REWRITE, after.conversation, arguments))

    def forget(self, conversation: str) -> None:
        with self._failures():
            self._client.unlink(_PREFIX + conversation)

    def close(self) -> None:
        self._client.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return RedisStore, (self._request,)

    def _run(self, script: str, conversation: str, arguments: Sequence[Any]) -> Any:
        """`register_script` would load it on every node of a cluster, and fail if one is down."""
        with self._failures():
            try:
                return self._client.evalsha(_sha(script), 1, _PREFIX + conversation, *arguments)
            except NoScriptError:
                return self._client.eval(script, 1, _PREFIX + conversation, *arguments)

    def _refuse_eviction(self) -> None:
        """An evicted conversation leaves no trace, so nobody could tell it from a new one."""
        clustered = isinstance(self._client, redis.RedisCluster)
        for node in self._client.get_primaries() if clustered else [None]:
            with suppress(redis.RedisError):  # The account may lack INFO, or a node be down.
                memory = (node.redis_connection if node else self._client).info("memory")
                policy = memory.get("maxmemory_policy", "")
                if memory.get("maxmemory") and policy.startswith("allkeys"):
                    self.close()
                    raise StoreError(
                        f"{self._place} drops conversations when it is full (maxmemory-policy "
                        f"{policy}); set that to noeviction or volatile-lru, or set expire_after "
                        "if histories need not last."
                    )

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except (redis.RedisError, RedisClusterException) as error:
            # A server that lacks a command quotes its arguments, which may be the password.
            cause = str(error).partition(", with args")[0].rstrip(". ")
            denied = isinstance(error, redis.AuthenticationError)
            remedy = "the user and the password" if denied else "the server and its address"
            raise StoreError(f"{self._place} failed ({cause}); check {remedy}.") from None


def _connect(address: str) -> Any:
    """A client of the server, or of its whole cluster."""
    options: dict[str, Any] = {
        "password": os.environ.get("DA_COMPONENT_REDIS_PASSWORD"),
        "socket_timeout": WAIT_SECONDS,
        "socket_connect_timeout": WAIT_SECONDS,
        # An append whose reply was lost would, if sent again, look out of date and be doubled.
        "retry": Retry(NoBackoff(), 0),
    }
    client = redis.Redis.from_url(address, **options)
    client.ping()
    try:
        client.execute_command("CLUSTER", "SLOTS")
    except redis.ResponseError:
        return client
    client.close()
    if redis.VERSION[0] < 6:  # Its cluster client has a count of its own, the first try included.
        options["cluster_error_retry_attempts"] = 1
    return redis.RedisCluster.from_url(address, require_full_coverage=False, **options)


@cache
def _sha(script: str) -> str:
    return hashlib.sha1(script.encode(), usedforsecurity=False).hexdigest()
