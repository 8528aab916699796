"""Time the polygram model on SwDA: training, memory, a live turn, a batch, and long turns.

python -m benchmarks.polygrams
"""

import os
import resource
import time
from pathlib import Path
from statistics import median

from da_component import DialogActTracker, Model, read_dialogs, train
from da_component.dialog import Dialog


def live_milliseconds(model: Model, dialogs: list[Dialog]) -> float:
    tracker, times = DialogActTracker(model), []
    for dialog in dialogs:
        for turn in dialog.turns:
            start = time.perf_counter()
            tracker.track(turn.text, str(dialog.id), turn.speaker)
            times.append(time.perf_counter() - start)
    return 1000 * median(times)


def batch_milliseconds(model: Model, dialogs: list[Dialog]) -> float:
    start = time.process_time()
    turns = sum(len(dialog.turns) for dialog in model.tag(dialogs))
    return 1000 * (time.process_time() - start) / turns


def long_turn_seconds(model: Model, words: list[str]) -> float:
    tracker, start = DialogActTracker(model), time.process_time()
    tracker.track(" ".join(words))
    return time.process_time() - start


def main() -> None:
    swda = Path(os.environ["DA_COMPONENT_DATA"]) / "swda"
    start = time.process_time()
    model = train(swda)
    seconds = time.process_time() - start
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"Reading, training and tuning: {seconds:.0f} s, at most {gigabytes:.2f} GB")
    print(f"The model: {sum(map(len, model.contents.values())) / 1e6:.0f} MB")
    print(f"Its default decoding: {model.manifest.settings.decoding}")
    dialogs = list(read_dialogs(swda, split="test"))
    words = [word for dialog in dialogs for turn in dialog.turns for word in turn.text.split()] * 2
    for decoding in ("threshold", "joint"):
        variant = model.with_settings(decoding=decoding)
        live, batch = live_milliseconds(variant, dialogs), batch_milliseconds(variant, dialogs)
        short, long = (long_turn_seconds(variant, words[:count]) for count in (3000, 30_000))
        print(f"{decoding}: the median turn {live:.3f} ms, a turn in a batch {batch:.3f} ms")
        print(f"{decoding}: 3,000 words in one turn {short:.3f} s, and 30,000 {long:.3f} s")


if __name__ == "__main__":
    main()
