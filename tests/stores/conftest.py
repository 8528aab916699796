import pytest
import redis

from tests.echo_model import echo  # noqa: F401
from tests.servers import redis_server


@pytest.fixture(scope="session")
def redis_port():
    with redis_server() as port:
        yield port


@pytest.fixture
def redis_address(redis_port):
    with redis.Redis("127.0.0.1", redis_port) as client:
        client.flushall()
    return f"redis://127.0.0.1:{redis_port}/0"


@pytest.fixture(params=["memory", "sqlite", "redis"])
def address(request, tmp_path):
    if request.param == "redis":
        return request.getfixturevalue("redis_address")
    return "memory" if request.param == "memory" else f"sqlite:///{tmp_path}/history.db"
