"""A voice agent's two questions, answered from a stream of timed words.

While the agent speaks: is the caller only showing that they follow, or interrupting?
While the caller is silent: are they done, or only thinking?

    python examples/live_stream.py [MODEL]
"""

import sys
from collections.abc import Iterator

from da_component import DialogActTracker, Turn, Word

TICK = 0.1
WORDS_A_SECOND = 2.5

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
REPLIES = [
    "Your parcel has left our depot, and it will reach you on the fourteenth. Is that all?",
    "Is the fifteenth better?",
    "I'll move it to the fifteenth.",
]


def stream() -> Iterator[tuple[float, list[Word], bool]]:
    """At each tick: the time, the words that have just ended, and whether a voice is heard."""
    for tick in range(round((CALLER[-1].end + 3) / TICK) + 2):
        now = tick * TICK
        ended = [word for word in CALLER if round(word.end / TICK) == tick]
        yield now, ended, any(word.start < now < word.end - TICK / 2 for word in CALLER)


def main(model: str = "en-general") -> None:
    tracker, replies = DialogActTracker(model), iter(REPLIES)

    def speak(now: float) -> tuple[Turn, float]:
        reply = tracker.track(next(replies, "Anything else?"), "call", "agent")
        print(f"{now:5.1f}  agent: {reply.text}")
        return reply, now

    reply, began = speak(0)
    words: list[Word] = []
    for now, ended, voice in stream():
        words += ended
        if not words or (voice and not ended):
            continue
        text, silence = " ".join(word.text for word in words), max(0, now - words[-1].end)
        spoken = " ".join(reply.text.split()[: int((now - began) * WORDS_A_SECOND)])
        during = None if spoken == reply.text else spoken
        turn = tracker.peek(text, "call", "caller", words=words, silence=silence, during=during)
        if during is None:
            if not voice and turn.wait == 0:
                turn = tracker.track(text, "call", "caller", words=words)
                print(f"{now:5.1f}  '{text}' ({turn.act}) is done after {silence:.1f} s of silence")
                (reply, began), words = speak(now), []
        elif turn.interrupts > 0.5:
            reply = tracker.amend("call", index=reply.index, text=spoken)
            print(f"{now:5.1f}  '{text}' is an interruption: stop after '{spoken}'")
        elif silence > 3 * TICK:
            print(f"{now:5.1f}  '{text}' is a backchannel: speak on")
            words = []


if __name__ == "__main__":
    main(*sys.argv[1:])
