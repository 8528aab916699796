import socket
import traceback

import pytest
import redis

from da_builtins.stores import redis as redis_store
from da_component import DialogActError, DialogActTracker, StoreError
from tests.servers import free_port, redis_server

SECRET = "hunter2"


@pytest.fixture(scope="module")
def guarded_port():
    with redis_server("--requirepass", SECRET) as port:
        yield port


def failure(model, address):
    """All that a user would see of the error."""
    with pytest.raises(DialogActError) as caught:
        DialogActTracker(model, address)
    return "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(
    "form",
    [
        "redis://:{secret}@127.0.0.1:{port}/0",
        "redis://127.0.0.1:{port}/0?password={secret}",
        "redis://:{secret}/x@127.0.0.1:{port}",
        "redis://:{secret}#x@127.0.0.1:{port}",
        "redis://:[{secret}]@127.0.0.1:{port}",
        "redis://127.0.0.1:{port}?pasword={secret}",
        "rediss://me:{secret}@127.0.0.1:{port}",
        "reddis://:{secret}@127.0.0.1:{port}",
        "{secret}@127.0.0.1:{port}",
    ],
)
def test_no_error_shows_the_password(echo, form):
    assert SECRET not in failure(echo, form.format(secret=SECRET, port=free_port()))


def test_a_wrong_password_names_the_server(echo, guarded_port):
    seen = failure(echo, f"redis://:not-{SECRET}@127.0.0.1:{guarded_port}")
    assert f"Redis at 127.0.0.1:{guarded_port}" in seen
    assert SECRET not in seen


def test_the_password_is_in_no_repr_and_may_come_from_outside(echo, guarded_port, monkeypatch):
    with DialogActTracker(echo, f"redis://:{SECRET}@127.0.0.1:{guarded_port}") as tracker:
        tracker.track("Hello.", "a")
        assert SECRET not in repr((vars(tracker), vars(tracker.store), tracker.model.settings))
    monkeypatch.setenv("DA_COMPONENT_REDIS_PASSWORD", SECRET)
    with DialogActTracker(echo, f"redis://127.0.0.1:{guarded_port}") as tracker:
        assert len(tracker.history("a")) == 1


def test_a_server_that_never_answers_is_given_up(echo, monkeypatch):
    monkeypatch.setattr(redis_store, "WAIT_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        assert "Timeout" in failure(echo, f"redis://127.0.0.1:{mute.getsockname()[1]}")


def test_the_tracker_outlives_its_server(echo):
    with redis_server() as port:
        tracker = DialogActTracker(echo, f"redis://127.0.0.1:{port}")
        tracker.track("Hello.", "a")
    with pytest.raises(StoreError, match="check the server"):
        tracker.track("Anybody there?", "a")
    with redis_server(port=port):
        tracker.track("Hello.", "a")
    with redis_server(port=port), tracker:
        assert tracker.track("Hello.", "a").index == 0


def test_a_conversation_is_one_key_with_a_format_and_a_lifetime(echo, redis_address):
    with (
        DialogActTracker(echo, redis_address, expire_after=600) as tracker,
        redis.Redis.from_url(redis_address) as client,
    ):
        tracker.track("Hello.", "a", turn_id=1)
        [key] = client.keys()
        client.expire(key, 100)
        tracker.track("Again.", "a")
        assert 100 < client.ttl(key) <= 600
        client.hset(key, "format", 2)
        with pytest.raises(StoreError, match="upgrade da-component"):
            tracker.track("Hello.", "a")


def test_an_address_shared_with_a_program_that_wants_strings(echo, redis_address):
    with DialogActTracker(echo, f"{redis_address}?decode_responses=True") as tracker:
        assert [tracker.track("Hello.", "a").index for _ in range(2)] == [0, 1]


def test_conversations_spread_over_a_cluster_and_follow_a_moved_slot(
    echo, cluster, cluster_address
):
    with DialogActTracker(echo, f"{cluster_address}?decode_responses=True") as tracker:
        for name in range(20):
            tracker.track("Hello.", name)
        assert all(node.dbsize() for node in cluster)
        source, target, _ = cluster
        [key, *_] = source.keys()
        name, slot = key.decode().partition(":")[2], source.cluster("keyslot", key)
        source_id, target_id = (node.execute_command("CLUSTER", "MYID") for node in cluster[:2])
        target.execute_command("CLUSTER", "SETSLOT", slot, "IMPORTING", source_id)
        source.execute_command("CLUSTER", "SETSLOT", slot, "MIGRATING", target_id)
        source.migrate("127.0.0.1", target.port, key, 0, 5000, auth="sesame")
        target.script_flush()
        assert tracker.track("On the way.", name).index == 1
        for node in (target, source):
            node.execute_command("CLUSTER", "SETSLOT", slot, "NODE", target_id)
        assert tracker.track("Arrived.", name).index == 2


@pytest.mark.parametrize("address", ["redis", "cluster"], indirect=True)
def test_a_server_that_would_evict_a_lasting_conversation_is_refused(echo, address, cluster):
    with cluster[2] if "sesame" in address else redis.Redis.from_url(address) as server:
        try:
            server.config_set("maxmemory", "100mb", "maxmemory-policy", "allkeys-lru")
            assert "maxmemory-policy allkeys-lru" in failure(echo, address)
            DialogActTracker(echo, address, expire_after=60).close()
            server.config_set("maxmemory-policy", "volatile-lru")
            DialogActTracker(echo, address).close()
        finally:
            server.config_set("maxmemory", 0)


def test_a_full_server_keeps_what_it_has_and_blames_no_password(echo):
    with redis_server() as port, DialogActTracker(echo, f"redis://127.0.0.1:{port}") as tracker:
        tracker.track("Hello.", "a")
        with redis.Redis("127.0.0.1", port) as server:
            server.config_set("maxmemory", 1)
        with pytest.raises(StoreError, match="maxmemory") as caught:
            tracker.track("Again.", "a")
        assert "password" not in str(caught.value) and len(tracker.history("a")) == 1
