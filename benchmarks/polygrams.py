"""The polygram model on all of SwDA: its training, its size, and the cost of joint decoding.

python -m benchmarks.polygrams
"""

import resource
import time
from statistics import median

from benchmarks.timing import as_messages, milliseconds_each, seconds, unlabelled
from da_component import Dialog, DialogActTracker, train
from recipes.corpora import data_folder, load


def time_tagging(tracker: DialogActTracker, test: list[Dialog]) -> str:
    live = milliseconds_each(
        lambda m: tracker.track(m.turn.text, m.conversation, m.turn.speaker), as_messages(test * 3)
    )
    batch = seconds(lambda: tracker.track_many(as_messages(test * 3))) * 1000 / len(live)
    return f"the median turn {median(live):.3f} ms, a turn in a batch {batch:.3f} ms"


def main() -> None:
    start = time.process_time()
    model = train(data_folder() / "swda", classifier="polygram")
    taken = time.process_time() - start
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"Reading, training and tuning: {taken:.0f} s, at most {gigabytes:.2f} GB")
    print(f"The model: {sum(map(len, model.contents.values())) / 1e6:.0f} MB")
    test = unlabelled(load("swda", "test"))
    for decoding in ("threshold", "joint"):
        print(f"{decoding}:", time_tagging(DialogActTracker(model, decoding=decoding), test))


if __name__ == "__main__":
    main()
