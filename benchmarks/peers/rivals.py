"""Those that run in this process. Two take turns, so that neither has the processor's caches to
itself, as in a server that does other work between one message and the next.
"""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import spacy

from benchmarks.adapters import spacy_doc
from benchmarks.peers.textcat import textcat_accuracy, trained_textcat
from benchmarks.timing import as_messages, milliseconds_each
from da_component import Dialog, DialogActTracker, Message, Unit, evaluate

Figures = dict[str, float]

_BATCH_ROUNDS = 5


@dataclass
class Rival:
    """`one` and `many` go from the text to the act, so they include any tokenizer."""

    accuracy: Callable[[list[Dialog]], float] | None
    one: Callable[[Message], Any]
    many: Callable[[list[Message]], Iterable[Any]] | None = None


def race(rivals: list[Rival], test: list[Dialog]) -> list[Figures]:
    """Each turn goes to one rival and then the other, and so does the batch of all turns.

    Batches are timed in all, so that the garbage collector's rare full rounds count.
    """
    turn_times: list[list[float]] = [[] for _ in rivals]
    for messages in zip(*(as_messages(test) for _ in rivals)):
        for rival, message, times in zip(rivals, messages, turn_times):
            times += milliseconds_each(rival.one, [message])
    figures = [
        {"median_ms": median(times), "p99_ms": quantiles(times, n=100, method="inclusive")[-1]}
        for times in turn_times
    ]
    if len(batches := [rival.many for rival in rivals if rival.many]) == len(rivals):
        seconds = [0.0] * len(rivals)
        for _ in range(_BATCH_ROUNDS):
            for number, many in enumerate(batches):
                batch, start = as_messages(test), time.process_time()
                for _ in many(batch):
                    pass
                seconds[number] += time.process_time() - start
        for own, taken in zip(figures, seconds):
            own["turns_a_second"] = _BATCH_ROUNDS * len(turn_times[0]) / taken
    return figures


def through_track(model: str) -> Rival:
    tracker = DialogActTracker(model)
    return Rival(
        lambda test: evaluate(test, tracker.model)["accuracy"],
        lambda m: tracker.track(m.turn.text, m.conversation, m.turn.speaker).act,
        lambda messages: (turn.act for turn in tracker.track_many(messages)),
    )


def through_spacy(model: str, remember: bool = True) -> Rival:
    """Unless it is to `remember`, it is given the text alone, as the textcat is."""
    nlp = spacy.blank("en")
    component = nlp.add_pipe("dialog_acts", config={"model": model})

    def given(message: Message) -> Any:
        return spacy_doc(nlp, message) if remember else message.turn.text

    return Rival(
        lambda test: evaluate(test, component.tracker.model)["accuracy"],
        lambda message: nlp(given(message))._.dialog_act,
        lambda messages: (doc._.dialog_act for doc in nlp.pipe(map(given, messages))),
    )


def textcat(train: list[Dialog], folder: Path) -> Rival:
    nlp = trained_textcat(_units(train), folder)

    def act(doc: Any) -> str:
        return max(doc.cats, key=doc.cats.get)

    return Rival(
        lambda test: textcat_accuracy(nlp, _units(test)),
        lambda message: act(nlp(message.turn.text)),
        lambda messages: map(act, nlp.pipe(message.turn.text for message in messages)),
    )


def distilbert(dialogs: list[Dialog]) -> Rival:
    from benchmarks.peers.distilbert import DistilBert  # The other peers need no torch.

    bert = DistilBert(sorted({unit.acts[0] for unit in _units(dialogs)}))
    return Rival(None, lambda message: bert.act(message.turn.text))


def _units(dialogs: list[Dialog]) -> list[Unit]:
    return [unit for dialog in dialogs for turn in dialog.turns for unit in turn.units if unit.act]
