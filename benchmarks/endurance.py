"""Tag turns of ever-new words from eight threads: python -m benchmarks.endurance [TURNS]

Memory must level off, and the acts must be those that one thread gives.
"""

import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from resource import RUSAGE_SELF, getrusage

from da_component import DialogActTracker

THREADS, TURNS_EACH, STAGES = 8, 10, 10
FRAMES = ("Where is {}?", "ok {} thanks", "{}", "Yes. Cancel {} please.", "{} never came")


def checksum(tracker: DialogActTracker, conversation: int) -> int:
    units = []
    for index in range(TURNS_EACH):
        text = FRAMES[(conversation + index) % len(FRAMES)].format(_word(conversation, index))
        units += tracker.track(text, conversation, "AB"[index % 2]).units
    return zlib.crc32(repr(units).encode())


def _word(conversation: int, index: int) -> str:
    return f"{conversation}x{index}".translate(str.maketrans("0123456789", "aeioubdkmt"))


def main(turns: int) -> None:
    tracker, step = DialogActTracker(), turns // TURNS_EACH // STAGES
    sampled: dict[int, int] = {}
    with ThreadPoolExecutor(THREADS) as pool:
        for stage in range(STAGES):
            conversations = range(stage * step, (stage + 1) * step)
            sums = list(pool.map(partial(checksum, tracker), conversations))
            sampled.update(zip(conversations[::10], sums[::10]))
            megabytes = getrusage(RUSAGE_SELF).ru_maxrss / 1024
            print(f"{(stage + 1) * step * TURNS_EACH:,} turns: {megabytes:.0f} MB", flush=True)
    alone = DialogActTracker(tracker.model)
    same = sum(checksum(alone, conversation) == value for conversation, value in sampled.items())
    print(f"{same:,} of {len(sampled):,} sampled conversations are as one thread tags them")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
