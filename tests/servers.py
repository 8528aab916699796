"""Real servers of our own, on free ports of the loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager

import pytest

from tests.command_line import wait_until


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for_port(port, process, seconds=30):
    deadline = time.monotonic() + seconds
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise RuntimeError(f"{process.args} did not start")


@contextmanager
def redis_server(*options, port=None):
    """Gives its port. In CI a missing server is a failure."""
    if not shutil.which("redis-server") and os.environ.get("CI") != "true":
        pytest.skip("redis-server is not installed")
    port = port or free_port()
    with tempfile.TemporaryDirectory() as folder:
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        with subprocess.Popen(
            [*command, *options], cwd=folder, stdout=subprocess.DEVNULL
        ) as server:
            try:
                wait_for_port(port, server)
                yield port
            finally:
                server.kill()


@contextmanager
def redis_cluster(password):
    """Gives a client of each of its three nodes, which share the slots."""
    import redis

    with ExitStack() as stack:
        nodes = []
        for number in range(3):
            bus = free_port()
            options = ["--cluster-enabled", "yes", "--cluster-port", str(bus)]
            options += ["--cluster-announce-ip", "127.0.0.1", "--requirepass", password]
            port = stack.enter_context(redis_server(*options))
            node = stack.enter_context(redis.Redis("127.0.0.1", port, password=password))
            node.port = port
            slots = range(16384 * number // 3, 16384 * (number + 1) // 3)
            node.execute_command("CLUSTER", "ADDSLOTS", *slots)
            node.execute_command("CLUSTER", "SET-CONFIG-EPOCH", number + 1)
            for other in nodes:
                other.execute_command("CLUSTER", "MEET", "127.0.0.1", port, bus)
            nodes.append(node)
        wait_until(lambda: all(n.cluster("info")["cluster_state"] == "ok" for n in nodes), 30)
        yield nodes
