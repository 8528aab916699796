"""Accuracy on Oasis's own acts, by the number of labelled turns: python -m recipes.learning_curve

Development data comes out of those turns, as it would for a user.
"""

from random import Random
from typing import Any

from da_component import Dialog, evaluate, train
from recipes import corpora

SIZES = (100, 300, 1000, 3000)
_NEURAL = {"segmenter": "neural", "classifier": "neural"}
RIVALS: dict[str, dict[str, Any]] = {
    "polygram": {"classifier": "polygram"},
    "neural": _NEURAL,
    "neural from en-general": _NEURAL | {"options": {"neural": {"start_from": "en-general"}}},
}


def first_calls(calls: list[Dialog], turns: int) -> list[Dialog]:
    chosen = []
    for call in calls:
        chosen.append(call)
        if (turns := turns - len(call.turns)) <= 0:
            break
    return chosen


def main() -> None:
    calls, test = corpora.load("oasis", "train"), corpora.load("oasis", "test")
    Random(0).shuffle(calls)
    for size in SIZES:
        for name, settings in RIVALS.items():
            result = evaluate(test, train(first_calls(calls, size), **settings)).measures()
            keys = ("accuracy", "majority_baseline", "dser")
            print(size, name, *(f"{key} {result[key]:.3f}" for key in keys), sep=", ", flush=True)


if __name__ == "__main__":
    main()
