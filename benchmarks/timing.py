"""The clock of the benchmarks: CPU time, so that other work on the machine does not count."""

import gc
import time
from collections.abc import Callable, Iterable
from itertools import count
from typing import Any, TypeVar

from da_component import Dialog, Message, Turn

T = TypeVar("T")
Clock = Callable[[], float]

_numbers = count()


def as_messages(dialogs: list[Dialog]) -> list[Message]:
    """In conversations that nothing has seen yet."""
    named = zip(dialogs, map(str, _numbers))
    return [Message(turn, name) for dialog, name in named for turn in dialog.turns]


def unlabelled(dialogs: list[Dialog]) -> list[Dialog]:
    return [
        Dialog(id=d.id, turns=[Turn(t.text, t.speaker, words=t.words) for t in d.turns])
        for d in dialogs
    ]


def seconds(work: Callable[[], Any], repeats: int = 1, clock: Clock = time.process_time) -> float:
    """The least of so many runs. None pays for the garbage of earlier work."""
    times = []
    for _ in range(repeats):
        gc.collect()
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def milliseconds_each(
    work: Callable[[T], Any], inputs: Iterable[T], clock: Clock = time.process_time
) -> list[float]:
    times = []
    for each in inputs:
        start = clock()
        work(each)
        times.append((clock() - start) * 1000)
    return times


def print_row(*cells: object) -> None:
    """As a row of a table in the docs."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)
