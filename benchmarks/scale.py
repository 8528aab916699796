"""`tag` on one large JSONL file: memory as it grows tenfold, and speed on one core and on two.

The turns are Switchboard's training calls, repeated. With --turns 1000000 it takes some minutes.
"""

import argparse
import filecmp
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from da_component import Dialog, Turn, read_dialogs
from da_component.records.jsonl import encode_dialog
from recipes.corpora import data_folder

# A child's peak counts its parent's size at the fork, so a small process stands between.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak of the largest process."""


def write_calls(path: Path, calls: list[Dialog], turns: int) -> None:
    with path.open("wb") as file:
        for call in cycle(calls):
            file.write(encode_dialog(Dialog(turns=call.turns[:turns])) + b"\n")
            if (turns := turns - len(call.turns)) <= 0:
                return


def tag(source: Path, output: Path, jobs: int, model: str) -> Run:
    command = [sys.executable, "-m", "da_component", "tag", str(source), "-o", str(output)]
    command += ["--jobs", str(jobs), "--model", model]
    started = time.perf_counter()
    printed = subprocess.check_output([sys.executable, "-c", MEASURE, *command])
    run = Run(time.perf_counter() - started, *map(float, printed.split()))
    print(
        f"{source.stem:>9} turns, --jobs {jobs}: {run.seconds:6.1f} s, "
        f"{run.cpu_seconds:6.1f} s of CPU, {run.megabytes:4.0f} MB, "
        f"{int(source.stem) / run.seconds:,.0f} turns a second"
    )
    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=100_000)
    parser.add_argument("--model", default="en-general")
    arguments = parser.parse_args()
    corpus = read_dialogs(data_folder() / "swda", split="train")
    calls = [Dialog(turns=[Turn(t.text, t.speaker) for t in call.turns]) for call in corpus]
    with tempfile.TemporaryDirectory() as name:
        folder, runs = Path(name), {}
        for size, turns in (("small", arguments.turns // 10), ("large", arguments.turns)):
            write_calls(source := folder / f"{turns}.jsonl", calls, turns)
            for jobs in (1, 2):
                runs[size, jobs] = tag(source, folder / f"out{jobs}.jsonl", jobs, arguments.model)
        same = filecmp.cmp(folder / "out1.jsonl", folder / "out2.jsonl", shallow=False)
    for jobs in (1, 2):
        growth = runs["large", jobs].megabytes / runs["small", jobs].megabytes
        print(f"Memory for ten times the turns, --jobs {jobs}: {growth:.2f}x")
    print(f"Two cores against one: {runs['large', 1].seconds / runs['large', 2].seconds:.2f}x")
    print(f"The same bytes from both: {same}")


if __name__ == "__main__":
    main()
