"""A voice agent's two questions, answered from a stream of timed words.

While the agent speaks: is the caller only showing that they follow, or interrupting?
While the caller is silent: are they done, or only thinking?

    python examples/live_stream.py [MODEL]
"""

import sys
from collections.abc import Iterator

from da_component import DialogActTracker, Word

TICK = 0.1
DONE_ABOVE = 0.9
LONGEST_WAIT = 2.0
FOLLOWING = {"acknowledge", "accept", "assessment", "hold"}

# What a streaming recogniser would report.
CALLER = [
    Word(*word)
    for word in [
        ("uh-huh", 1.6, 2.0),
        *(("wait", 4.5, 4.8), ("i", 4.9, 5.0), ("won't", 5.0, 5.2), ("be", 5.2, 5.3)),
        *(("home", 5.3, 5.6), ("on", 5.6, 5.8), ("the", 5.8, 6.1)),
        ("fourteenth", 6.9, 7.6),
        *(("yes", 12.0, 12.2), ("that", 12.2, 12.4), ("works", 12.4, 12.8)),
    ]
]
# What the agent says, its act, and for how many seconds it speaks.
REPLIES = [
    ("Your parcel has left our depot, and it will reach you on the fourteenth.", "statement", 6.0),
    ("Is the fifteenth better?", "yes_no_question", 1.5),
    ("I'll move it to the fifteenth.", "offer", 1.5),
]


def stream() -> Iterator[tuple[float, list[Word], bool]]:
    """At each tick: the time, the words that have just ended, and whether a voice is heard."""
    for tick in range(round((CALLER[-1].end + LONGEST_WAIT) / TICK) + 2):
        now = tick * TICK
        ended = [word for word in CALLER if round(word.end / TICK) == tick]
        yield now, ended, any(word.start < now < word.end - TICK / 2 for word in CALLER)


def main(model: str = "en-general") -> None:
    tracker, replies = DialogActTracker(model), iter(REPLIES)

    def speak(now: float) -> float:
        text, act, seconds = next(replies, ("Anything else?", "yes_no_question", 1.0))
        tracker.track(text, "call", "agent", act=act)
        print(f"{now:5.1f}  agent: {text}")
        return now + seconds

    speaking_until = speak(0)
    words: list[Word] = []
    for now, ended, voice in stream():
        words += ended
        if not words or voice:
            continue
        text, silence = " ".join(word.text for word in words), max(0, now - words[-1].end)
        turn = tracker.peek(text, "call", "caller", words=words, silence=silence)
        if now < speaking_until and any(unit.act not in FOLLOWING for unit in turn.units):
            print(f"{now:5.1f}  '{text}' is an interruption: stop speaking")
            speaking_until = now
        if silence < 2 * TICK or (turn.complete < DONE_ABOVE and silence < LONGEST_WAIT):
            continue
        turn = tracker.track(text, "call", "caller", words=words)
        words = []
        if now < speaking_until:
            print(f"{now:5.1f}  '{text}' is a backchannel: speak on")
        else:
            print(f"{now:5.1f}  '{text}' ({turn.act}) is done after {silence:.1f} s of silence")
            speaking_until = speak(now)


if __name__ == "__main__":
    main(*sys.argv[1:])
