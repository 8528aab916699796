"""Those that run in this process, and take turns so that a machine's drift slows them alike."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import spacy

from benchmarks.adapters import spacy_doc
from benchmarks.peers.distilbert import DistilBert
from benchmarks.peers.textcat import textcat_accuracy, trained_textcat
from benchmarks.timing import as_messages, milliseconds_each
from da_component import Dialog, DialogActTracker, Message, Unit, evaluate

Figures = dict[str, float]

_ROUNDS = 10


@dataclass
class Rival:
    accuracy: float
    one: Callable[[Message], Any]
    many: Callable[[list[Message]], Iterable[Any]] | None = None
    turn_times: list[float] = field(default_factory=list)
    batch_seconds: float = 0.0


def race(rivals: list[Rival], test: list[Dialog]) -> list[Figures]:
    """Each turn comes once by itself, and in every round in a batch.

    Batches are timed in all, so that the garbage collector's rare full rounds count.
    """
    for number in range(_ROUNDS):
        for rival in rivals:
            if rival.many:
                messages, start = as_messages(test), time.process_time()
                for _ in rival.many(messages):
                    pass
                rival.batch_seconds += time.process_time() - start
            rival.turn_times += milliseconds_each(rival.one, as_messages(test[number::_ROUNDS]))
    turns = _ROUNDS * len(as_messages(test))
    return [
        {
            "accuracy": rival.accuracy,
            "median_ms": median(rival.turn_times),
            "p99_ms": quantiles(rival.turn_times, n=100, method="inclusive")[-1],
            "turns_a_second": rival.batch_seconds and turns / rival.batch_seconds,
        }
        for rival in rivals
    ]


def through_track(model: str, test: list[Dialog]) -> Rival:
    tracker = DialogActTracker(model)
    return Rival(
        evaluate(test, tracker.model)["accuracy"],
        lambda m: tracker.track(m.turn.text, m.conversation, m.turn.speaker),
        tracker.track_many,
    )


def through_spacy(model: str, test: list[Dialog]) -> Rival:
    nlp = spacy.blank("en")
    component = nlp.add_pipe("dialog_acts", config={"model": model})
    return Rival(
        evaluate(test, component.tracker.model)["accuracy"],
        lambda message: nlp(spacy_doc(nlp, message)),
        lambda messages: nlp.pipe(spacy_doc(nlp, message) for message in messages),
    )


def textcat(train: list[Dialog], test: list[Dialog], cache: Path) -> Rival:
    nlp = trained_textcat(_units(train), cache / "textcat")
    return Rival(
        textcat_accuracy(nlp, _units(test)),
        lambda message: nlp(message.turn.text),
        lambda messages: nlp.pipe(message.turn.text for message in messages),
    )


def distilbert(train: list[Dialog], test: list[Dialog], cache: Path) -> Rival:
    bert, units = DistilBert(_units(train), cache / "distilbert"), _units(test)
    right = sum(bert.act(unit.text) in unit.acts for unit in units)
    return Rival(right / len(units), lambda message: bert.act(message.turn.text))


def _units(dialogs: list[Dialog]) -> list[Unit]:
    return [unit for dialog in dialogs for turn in dialog.turns for unit in turn.units if unit.act]
