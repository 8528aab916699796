"""Tag turns of ever-new words from eight threads: python -m benchmarks.endurance [TURNS]

Memory must level off once the store is full, and the acts must be those that one thread gives.
"""

import sys
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from resource import RUSAGE_SELF, getrusage

from da_component import DialogActTracker

THREADS, TURNS_EACH, STAGES = 8, 10, 10
CHECKED_EVERY = 11
FRAMES = ("Where is {}?", "ok {} thanks", "{}", "Yes. Cancel {} please.", "{} never came")
LETTERS = str.maketrans("0123456789", "aeioubdkmt")


def checksum(tracker: DialogActTracker, conversation: int) -> int:
    units = []
    for index in range(TURNS_EACH):
        # Words of one length and of all shapes throughout, so that later turns are no larger.
        word = f"{conversation * TURNS_EACH + index:08}"[::-1].translate(LETTERS)
        text = FRAMES[(conversation + index) % len(FRAMES)].format(word)
        units += tracker.track(text, conversation, "AB"[index % 2]).units
    return zlib.crc32(repr(units).encode())


def main(turns: int) -> None:
    # The made-up words would otherwise pass for other languages.
    tracker, step = DialogActTracker(language="en"), turns // TURNS_EACH // STAGES
    checked: dict[int, int] = {}

    def work(conversations: Iterator[int]) -> None:
        for conversation in conversations:
            value = checksum(tracker, conversation)
            if conversation % CHECKED_EVERY == 0:
                checked[conversation] = value

    with ThreadPoolExecutor(THREADS) as pool:
        for stage in range(1, STAGES + 1):
            list(pool.map(work, [iter(range((stage - 1) * step, stage * step))] * THREADS))
            megabytes = getrusage(RUSAGE_SELF).ru_maxrss / 1024
            print(f"{stage * step * TURNS_EACH:,} turns: {megabytes:.0f} MB", flush=True)
    alone = DialogActTracker(tracker.model)
    same = sum(checksum(alone, conversation) == value for conversation, value in checked.items())
    print(f"{same:,} of {len(checked):,} sampled conversations are as one thread tags them")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
