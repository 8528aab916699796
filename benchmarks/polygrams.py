"""Time the polygram model on SwDA: training, memory, a live turn, a batch, and long turns.

python -m benchmarks.polygrams
"""

import resource
import time
from collections.abc import Callable
from statistics import median

from da_component import Dialog, DialogActTracker, Model, Turn, train
from recipes.corpora import data_folder, load


def median_milliseconds(tag: Callable[[Turn, str], object], dialogs: list[Dialog]) -> float:
    times = []
    for dialog in dialogs:
        for turn in dialog.turns:
            start = time.perf_counter()
            tag(turn, str(dialog.id))
            times.append(time.perf_counter() - start)
    return 1000 * median(times)


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def time_tagging(model: Model, dialogs: list[Dialog]) -> None:
    tracker, turns = DialogActTracker(model), [turn for d in dialogs for turn in d.turns]
    live = median_milliseconds(lambda t, name: tracker.track(t.text, name, t.speaker), dialogs)
    batch = 1000 * cpu_seconds(lambda: list(model.tag(dialogs))) / len(turns)
    words = [word for turn in turns for word in turn.text.split()][:3000]
    short = cpu_seconds(lambda: tracker.track(" ".join(words)))
    long = cpu_seconds(lambda: tracker.track(" ".join(words * 10)))
    print(f"  the median turn {live:.3f} ms, a turn in a batch {batch:.3f} ms")
    print(f"  3,000 words in one turn {short:.3f} s, and 30,000 {long:.3f} s")


def time_textcat(labels: list[str], dialogs: list[Dialog]) -> None:
    """Its speed does not depend on its weights, so it is left untrained."""
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("textcat")
    nlp.config["initialize"]["components"]["textcat"] = {"labels": labels}
    nlp.initialize()
    live = median_milliseconds(lambda turn, _: nlp(turn.text), dialogs)
    print(f"spaCy's textcat: the median turn {live:.3f} ms")


def main() -> None:
    start = time.process_time()
    model = train(data_folder() / "swda")
    seconds = time.process_time() - start
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"Reading, training and tuning: {seconds:.0f} s, at most {gigabytes:.2f} GB")
    print(f"The model: {sum(map(len, model.contents.values())) / 1e6:.0f} MB")
    dialogs = load("swda", "test")
    for decoding in ("joint", "threshold"):
        print(decoding, "(the default)" * (decoding == model.manifest.settings.decoding))
        time_tagging(model.with_settings(decoding=decoding), dialogs)
    time_textcat(model.labels, dialogs)


if __name__ == "__main__":
    main()
