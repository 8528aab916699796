"""The time of `tag --text` in a new process, beside that of Python alone and of its libraries."""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from statistics import median

REPEATS = 9


def measure(name: str, *arguments: str) -> None:
    walls, cpus = [], []
    for _ in range(REPEATS):
        started, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        walls.append(time.perf_counter() - started)
        cpus.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    print(f"{name:24} {median(walls):.2f} s, {median(cpus):.2f} s of CPU (medians)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="en-general")
    model = parser.parse_args().model
    text = "Yes, Tuesday works. Where do we meet?"
    with tempfile.TemporaryDirectory() as cache:
        # Modules are compiled once, as after `pip install`, whatever this environment says.
        os.environ.update(PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=cache)
        measure("Python", "-c", "pass")
        measure("numpy and onnxruntime", "-c", "import numpy, onnxruntime")
        measure("tag --text", "-m", "da_component", "tag", "--model", model, "--text", text)


if __name__ == "__main__":
    main()
