"""The stores: a late turn against an early one, writers of which one is killed, and flat memory.

    python -m benchmarks.stores [MODEL]

It starts a redis-server of its own.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

from da_component import DialogActTracker, Message, Model, Turn, load_model
from da_component.plugin import Append, HistoryQuery
from tests.servers import redis_server

TEXTS = [
    "Yes, Tuesday works. Where do we meet?",
    "At the station.",
    "Okay.",
    "Could you spell that?",
]
WRITERS, WRITTEN, CONVERSATIONS = 4, 10_000, 5


def late_against_early(model: Model, address: str) -> str:
    with DialogActTracker(model, address) as tracker:
        early = [f"early-{number}" for number in range(40)]
        for conversation, turns in {"late": 5000, **dict.fromkeys(early, 45)}.items():
            tracker.track_many([Message(Turn(""), conversation)] * (turns - len(TEXTS)))
            tracker.track_many([Message(Turn(text), conversation) for text in TEXTS])
        times: dict[bool, list[float]] = {False: [], True: []}
        for other in early:
            for conversation in (other, "late"):
                for text in TEXTS * 3:
                    start = time.perf_counter()
                    tracker.track(text, conversation)
                    times[conversation == "late"].append((time.perf_counter() - start) * 1000)
    return f"turn 50 takes {median(times[False]):.3f} ms, turn 5,000 {median(times[True]):.3f} ms"


def write(model: Model, address: str, receipts: Path, turns: int) -> None:
    tracker = DialogActTracker(model, address)
    with receipts.open("wb", buffering=0) as file:
        for number in range(turns):
            name = f"{receipts.name}-{number}"
            tracker.track("Okay.", f"shared-{number % CONVERSATIONS}", role=name)
            file.write(f"{name}\n".encode())


def kill_a_writer(model: Model, address: str, folder: Path) -> str:
    """The survivors alone write all the turns, to conversations that all four fight over."""
    paths = [folder / f"writer{number}" for number in range(WRITERS)]
    share = -(-WRITTEN // (WRITERS - 1))
    fork = multiprocessing.get_context("fork")
    writers = [fork.Process(target=write, args=(model, address, path, share)) for path in paths]
    for path, writer in zip(paths, writers):
        path.write_bytes(b"")
        writer.start()
    while writers[0].is_alive() and paths[0].stat().st_size < 5000:
        time.sleep(0.001)
    writers[0].kill()
    for writer in writers:
        writer.join()
    returned = {name for path in paths for name in path.read_text().split()}
    with DialogActTracker(model, address) as tracker:
        histories = [tracker.history(f"shared-{number}") for number in range(CONVERSATIONS)]
    stored = Counter(turn.role for history in histories for turn in history)
    return (
        f"exit codes {[writer.exitcode for writer in writers]}; {len(returned):,} turns returned, "
        f"{len(returned - stored.keys())} missing, {stored.total() - len(stored)} doubled"
    )


def flat_memory(model: Model) -> str:
    tracker = DialogActTracker(model)
    store = tracker.store
    record = bytearray(tracker.track_with_history([Message(Turn(TEXTS[0]))], 0)[0].record)
    peaks = []
    for number in range(1, 1_000_001):
        store.append(Append(store.read(HistoryQuery(str(number))), [bytes(record)], ["first"]))
        if number in (100_000, 1_000_000):
            megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            peaks.append(f"{megabytes:.0f} MB after {number:,} conversations")
    return ", ".join(peaks)


if __name__ == "__main__":
    model = load_model(sys.argv[1] if len(sys.argv) > 1 else "en-general")
    print("memory:", flat_memory(model))
    print("memory:", late_against_early(model, "memory"))
    with tempfile.TemporaryDirectory() as folder, redis_server() as port:
        for address in (f"sqlite:///{folder}/history.db", f"redis://127.0.0.1:{port}"):
            name = address.partition(":")[0]
            print(f"{name}:", late_against_early(model, address))
            print(f"{name}:", kill_a_writer(model, address, Path(folder)), flush=True)
