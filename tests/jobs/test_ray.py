"""On a real Ray of two nodes, which listens and speaks on the loopback alone."""

import os
import secrets
import signal
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.command_line import files_in, started, wait_until, write_jsonl
from tests.servers import free_port
from tests.toy import toy_dialogs

pytestmark = pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")


TWO_NODES = """
import sys
from ray.cluster_utils import Cluster

cluster = Cluster()
try:
    size = {"num_cpus": 1, "num_gpus": 0, "object_store_memory": 200_000_000}
    nodes = [cluster.add_node(include_dashboard=False, **size) for _ in range(2)]
    raylets = [node.all_processes["raylet"][0].process.pid for node in nodes]
    print("ready", cluster.address, *raylets, flush=True)
    sys.stdin.read()
finally:
    cluster.shutdown()
"""


@pytest.fixture(scope="module")
def cluster():
    # Not pytest's folder: the paths of Ray's sockets must be short.
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as home:
        # Without this file a head node asks the clouds' metadata services where it is running.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        environment = {
            **os.environ,
            "HOME": home,
            "DA_COMPONENT_CACHE": home,
            "RAY_TMPDIR": home,
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
            "RAY_USAGE_STATS_ENABLED": "0",
            # Ray reports even that its reports are off.
            "RAY_USAGE_STATS_REPORT_URL": f"http://127.0.0.1:{free_port()}/",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Despite its name: keep to the loopback.
        }
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", TWO_NODES], env=environment, **pipes) as nodes:
            ready = next(line for line in nodes.stdout if line.startswith("ready"))
            _, address, *raylets = ready.split()
            assert address.startswith("127.0.0.1:")
            yield SimpleNamespace(address=address, raylets=raylets, environment=environment)
            nodes.communicate()


def workers(raylet):
    """The process ids of the tagging workers on one node of our cluster."""
    found = subprocess.run(["pgrep", "-P", raylet, "-f", "ray::Map"], capture_output=True)
    return [int(id) for id in found.stdout.split()]


def test_both_nodes_work_and_a_killed_worker_changes_nothing(cli, cluster):
    for number in range(30):
        write_jsonl(f"in/{number:02}.jsonl", toy_dialogs(200, number))
    with started(f"tag -m toy in -o out/ --ray {cluster.address}", env=cluster.environment) as job:
        wait_until(lambda: job.poll() is not None or Path("out/01.jsonl").exists())
        assert job.poll() is None, job.stderr.read().decode()
        wait_until(lambda: all(map(workers, cluster.raylets)))
        os.kill(workers(cluster.raylets[1])[0], signal.SIGKILL)
        assert len(files_in("out")) < 25
        assert job.communicate()[1].endswith(b"Wrote 6,000 dialogs of 54,000 turns to out.\n")
    assert job.returncode == 0
    cli("tag -m toy in -o alone/ -j 1")
    assert files_in("out") == files_in("alone")


def test_parquet_is_that_of_one_process_and_a_bad_file_is_named(cli, cluster):
    write_jsonl("in/big.jsonl", toy_dialogs(600))
    Path("in/bad.jsonl").write_text("{broken")
    line = f"tag -m toy in -o ray.parquet --ray {cluster.address}"
    with started(line, env=cluster.environment) as job:
        assert b"bad.jsonl" in job.communicate()[1]
    assert job.returncode == 1
    cli("tag -m toy in -o alone.parquet -j 1", status=1)
    assert Path("ray.parquet").read_bytes() == Path("alone.parquet").read_bytes()


def test_no_cluster_is_started_unasked(cli):
    assert "joins a running cluster" in cli("tag -m toy --text hi --ray local", status=1).stderr


def test_recordings_are_transcribed_by_the_workers(cli, cluster, whisper_tiny):
    from tests.speech.sounds import SHORT_CALL, call, save

    save("in/call.m4a", call(SHORT_CALL))
    Path("in/damaged.wav").write_bytes(b"RIFF")
    Path("tiny").symlink_to(whisper_tiny)
    line = f"tag -m toy in -o ray.jsonl --recogniser-model tiny --ray {cluster.address}"
    with started(line, env=cluster.environment) as job:
        assert b"damaged.wav: it is damaged" in job.communicate()[1]
    assert "How can I help" in Path("ray.jsonl").read_text()
