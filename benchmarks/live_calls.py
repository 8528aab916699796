"""The cost of `peek`, and 200 calls at once on one event loop.

python -m benchmarks.live_calls [--store ADDRESS] [--language CODE] [--own-core]

Each caller says three words a second, and each word is peeked at, also while the bot speaks. An
answer's delay is counted from when its word was due, so it includes the wait for the loop.
"""

import asyncio
import random
import selectors
import time
import uuid
from collections.abc import Sequence
from itertools import cycle
from statistics import median

import click
import numpy as np

from benchmarks.timing import milliseconds_each, print_row
from da_component import AsyncDialogActTracker, Dialog, DialogActTracker, Turn
from da_component.plugin import TurnView, join_words
from recipes.en_general.written_text import written_scenes

_WORDS_A_SECOND = 3
_LOADS_EVERYTHING = "Grüezi, wo ist meine Bestellung Xqzt?"


_unanswered: set[uuid.UUID] = set()


class OwnCore(selectors.SelectSelector):
    """A clock of this program's processor time and its idle time, as on one core of its own."""

    idle = 0.0

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if _unanswered or timeout is None:  # A thread is at work, and its time is counted.
            return super().select(timeout)
        self.idle += timeout
        return super().select(0)

    def loop(self) -> asyncio.AbstractEventLoop:
        loop = asyncio.SelectorEventLoop(self)
        loop.time = lambda: time.process_time() + self.idle
        return loop


def compare_with_track(tracker: DialogActTracker, dialogs: Sequence[Dialog]) -> None:
    times: dict[str, list[float]] = {}
    for dialog in dialogs:
        name, held = uuid.uuid4(), []
        for turn in dialog.turns:
            said = {"text": turn.text, "speaker": turn.speaker, "conversation": name}
            asked = {
                "peek": said,
                "peek, context=": {**said, "conversation": None, "context": held},
                "peek, during=": {**said, "during": "Your order left on Monday, and"},
            }
            for way, arguments in asked.items():
                # The second is what each new word costs: the context has been seen.
                _, again = milliseconds_each(lambda each: tracker.peek(**each), [arguments] * 2)
                times.setdefault(way, []).append(again)
            spent = milliseconds_each(lambda each: tracker.track(**each), [said])
            times.setdefault("track", []).extend(spent)
            held.append(Turn(turn.text, turn.speaker))
        tracker.forget(name)
    for way, each in times.items():
        print_row(way, f"{median(each):.3f} ms")


async def call(
    tracker: AsyncDialogActTracker, dialog: Dialog, seconds: float, rng: random.Random
) -> list[float]:
    """The first speaker is the bot. The caller says "okay" to every eighth of its words."""
    name, delays, now = uuid.uuid4(), [], asyncio.get_running_loop().time
    due = now() + rng.random()
    end, bot = due + seconds, dialog.turns[0].speaker
    for turn in cycle(dialog.turns):
        words = TurnView.of(turn).words
        for count in range(1, len(words) + 1):
            if (due := due + rng.uniform(0.5, 1.5) / _WORDS_A_SECOND) > end:
                return delays
            so_far = join_words(words[:count])
            await asyncio.sleep(due - now())
            if count == len(words):
                answer = tracker.track(so_far, name, turn.speaker)
            elif turn.speaker != bot:
                answer = tracker.peek(so_far, name, turn.speaker)
            elif count % 8 == 0:
                answer = tracker.peek("okay", name, "caller", during=so_far)
            else:
                continue
            _unanswered.add(name)
            await answer
            _unanswered.remove(name)
            delays.append(1000 * (now() - due))
    return delays


async def calls_at_once(
    tracker: AsyncDialogActTracker, dialogs: Sequence[Dialog], seconds: float
) -> None:
    async with tracker:
        for text in (dialogs[0].turns[0].text, _LOADS_EVERYTHING):
            await tracker.peek(text)
        began, rng = time.process_time(), random.Random(0)
        results = await asyncio.gather(*(call(tracker, each, seconds, rng) for each in dialogs))
    delays, load = np.concatenate(results), (time.process_time() - began) / seconds
    percentiles = (f"{delay:.1f} ms" for delay in np.percentile(delays, [50, 99]))
    print_row("Calls", "Answers", "Median", "99th percentile", "Of one core")
    print_row(len(dialogs), f"{len(delays):,}", *percentiles, f"{load:.0%}")


@click.command(help=__doc__)
@click.option("--model", default="en-general")
@click.option("--store", default="memory")
@click.option("--language", default="en")
@click.option("--calls", default=200)
@click.option("--seconds", default=15.0)
@click.option("--own-core", is_flag=True, help="For the memory store on a busy computer.")
def main(model: str, store: str, language: str, calls: int, seconds: float, own_core: bool) -> None:
    spoken = [d for d in written_scenes(language) if any(turn.extra for turn in d.turns)]
    dialogs = random.Random(0).choices(spoken, k=calls)
    with DialogActTracker(model, store, expected_language=language) as tracker:
        compare_with_track(tracker, dialogs[:30])
    run = OwnCore().loop().run_until_complete if own_core else asyncio.run
    run(calls_at_once(AsyncDialogActTracker(tracker.model, store), dialogs, seconds))


if __name__ == "__main__":
    main()
