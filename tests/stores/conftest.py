import pytest
import redis

from tests.echo_model import echo  # noqa: F401
from tests.servers import redis_cluster, redis_server


@pytest.fixture(scope="session")
def redis_port():
    with redis_server() as port:
        yield port


@pytest.fixture
def redis_address(redis_port):
    with redis.Redis("127.0.0.1", redis_port) as client:
        client.flushall()
    return f"redis://127.0.0.1:{redis_port}/0"


@pytest.fixture(scope="session")
def cluster():
    with redis_cluster("sesame") as nodes:
        yield nodes


@pytest.fixture
def cluster_address(cluster):
    for node in cluster:
        node.flushall()
    return f"redis://:sesame@127.0.0.1:{cluster[0].port}/0"


@pytest.fixture(params=["memory", "sqlite", "redis", "cluster"])
def address(request, tmp_path):
    if request.param in ("redis", "cluster"):
        return request.getfixturevalue(f"{request.param}_address")
    return "memory" if request.param == "memory" else f"sqlite:///{tmp_path}/history.db"
