"""On a real Ray of two nodes, which listens and speaks on the loopback alone."""

import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.command_line import files_in, started, wait_until, write_jsonl
from tests.servers import free_port, wait_for_port
from tests.toy import toy_dialogs

pytestmark = pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")


class Cluster:
    def __init__(self, home):
        # Without this file a head node asks the clouds' metadata services where it is running.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        self.home, self.port, self.nodes = home, free_port(), []
        self.address = f"127.0.0.1:{self.port}"
        self.environment = {
            **os.environ,
            "HOME": home,
            "RAY_TMPDIR": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Despite its name: keep to the loopback.
        }

    def add_node(self, *options):
        command = [sys.executable, "-m", "ray.scripts.scripts", "start", "--block", *options]
        command += ["--node-ip-address=127.0.0.1", "--num-cpus=1", "--num-gpus=0"]
        command += ["--object-store-memory=200000000", "--min-worker-port=0", "--max-worker-port=0"]
        command += ["--dashboard-agent-listen-port=0"]
        log = Path(self.home, f"node{len(self.nodes)}.log")
        with log.open("wb") as output:
            node = subprocess.Popen(
                command,
                env={**self.environment, "PYTHONUNBUFFERED": "1"},
                cwd=self.home,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self.nodes.append(node)
        wait_until(lambda: node.poll() is not None or "runtime started" in log.read_text())
        assert node.poll() is None, log.read_text()

    def workers(self, node):
        import psutil  # Ray brings it.

        found = []
        for process in psutil.Process(node.pid).children(recursive=True):
            with suppress(psutil.Error):
                if "ray::MapWorker" in " ".join(process.cmdline()):
                    found.append(process)
        return found

    def stop(self):
        for node in reversed(self.nodes):
            node.terminate()
            with suppress(subprocess.TimeoutExpired):
                node.wait(30)
            with suppress(ProcessLookupError):
                os.killpg(node.pid, signal.SIGKILL)


@pytest.fixture(scope="module")
def cluster():
    import ray  # noqa: F401

    # Not pytest's folder: the paths of Ray's sockets must be short.
    with tempfile.TemporaryDirectory(prefix="r", dir="/tmp", ignore_cleanup_errors=True) as home:
        cluster = Cluster(home)
        try:
            cluster.add_node("--head", f"--port={cluster.port}", "--include-dashboard=false")
            wait_for_port(cluster.port, cluster.nodes[0])
            cluster.add_node(f"--address={cluster.address}")
            yield cluster
        finally:
            cluster.stop()


def test_both_nodes_work_and_a_killed_worker_changes_nothing(cli, cluster):
    for number in range(40):
        write_jsonl(f"in/{number:02}.jsonl", toy_dialogs(200, number))
    with started(f"tag -m toy in -o out/ --ray {cluster.address}", env=cluster.environment) as job:
        wait_until(lambda: job.poll() is not None or Path("out/01.jsonl").exists())
        assert job.poll() is None, job.stderr.read().decode()
        wait_until(lambda: all(map(cluster.workers, cluster.nodes)))
        cluster.workers(cluster.nodes[1])[0].kill()
        assert len(files_in("out")) < 30
        assert job.communicate()[1].startswith(b"Wrote 8,000 dialogs")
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
