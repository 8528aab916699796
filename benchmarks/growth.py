"""How each part's time grows with its input, on AMI's meetings: python -m benchmarks.growth

Ten times the input may cost at most twelve times the time. Times are CPU times.
"""

import gc
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from statistics import median
from typing import Any

from msgspec.structs import replace

from da_component import Dialog, DialogActTracker, Model, Turn, evaluate, load_model, train
from recipes.corpora import load

_PAIRS = [
    ("lm", "polygram"),
    ("none", "sct"),
    ("none", "memory-based"),
    ("prosody", "polygram"),
    ("fused", "prosodic"),
    ("neural", "neural"),
]
_OPTIONS = {"neural": {"epochs": 1, "batch_words": 1024}}
_TURNS = 600
_HOUR_OF_WORDS = 10_000


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    gc.collect()
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def pieces(meetings: list[Dialog], turns: int) -> list[Dialog]:
    cut = (
        replace(m, turns=m.turns[at : at + 30])
        for m in meetings
        for at in range(0, len(m.turns), 30)
    )
    return list(islice(cut, turns // 30))


def monologue(meetings: list[Dialog], length: int) -> Turn:
    """The meetings' words, one after another on one clock."""
    words, clock = [], 0.0
    for word in islice((w for m in meetings for t in m.turns for w in t.words or ()), length):
        duration = (word.end or 0) - (word.start or 0)
        words.append(replace(word, start=clock, end=clock + duration))
        clock += duration + 0.4 * word.text.endswith(".")
    return Turn(" ".join(word.text for word in words), words=words)


def ratio(small: float, large: float) -> str:
    return f"{large:.2f} s ({large / small:.1f}x)"


def tagging(model: Model, meetings: list[Dialog]) -> str:
    tracker = DialogActTracker(model)

    def seconds(turn: Turn) -> float:
        return timed(lambda: tracker.track(turn.text, "a", turn.speaker, words=turn.words))[0]

    def each(turns: list[Turn]) -> float:
        times = []
        for turn in turns:
            start = time.thread_time()
            tracker.track(turn.text, "b", turn.speaker, words=turn.words)
            times.append(time.thread_time() - start)
        return median(times) * 1000

    word, usual = each([Turn("yeah")] * 200), each(meetings[0].turns[:400])
    hours = [seconds(monologue(meetings, n)) for n in (_HOUR_OF_WORDS, 10 * _HOUR_OF_WORDS)]
    scores = [
        timed(partial(evaluate, pieces(meetings, n), model))[0] for n in (_TURNS, 10 * _TURNS)
    ]
    return (
        f"a word {word:.2f} ms, a turn {usual:.2f} ms, ten hours in one turn {ratio(*hours)}, "
        f"evaluating {10 * _TURNS:,} turns {ratio(*scores)}"
    )


def main() -> None:
    training, unseen = load("ami", "train"), load("ami", "dev", "default")
    gc.freeze()
    print("en-general:", tagging(load_model(), unseen), flush=True)
    for segmenter, classifier in _PAIRS:
        fit = partial(train, segmenter=segmenter, classifier=classifier, options=_OPTIONS)
        fit(pieces(training, 60))  # The imports are not part of it.
        (small, _), (large, model) = (
            timed(partial(fit, pieces(training, n))) for n in (_TURNS, 10 * _TURNS)
        )
        print(
            f"{segmenter} + {classifier}: training {ratio(small, large)},",
            tagging(model, unseen),
            flush=True,
        )


if __name__ == "__main__":
    main()
