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
