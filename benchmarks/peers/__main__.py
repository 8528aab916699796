"""Time us and each peer on Switchboard's test turns, on one core, in one run.

python -m benchmarks.peers NEURAL_MODEL [--rasa RASA_PYTHON]

NEURAL_MODEL is a `neural` model of Switchboard, such as recipes.neural_figures leaves in build/.
We run with conversation ids, and so with history. The peers neither segment nor remember. They are
trained once, into build/peers.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import click
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from benchmarks.peers.distilbert import DistilBert
from benchmarks.peers.textcat import textcat_accuracy, trained_textcat
from da_component import Dialog, DialogActTracker, Message, Turn, Unit, evaluate
from da_component.jsonl import encode_dialog
from recipes.corpora import load

_CACHE = Path("build/peers")
_ROUNDS = 5
_ALONE = """
import time; start = time.perf_counter()
import sys, da_component
tracker = da_component.DialogActTracker(); tracker.track("Hello.")
seconds = time.perf_counter() - start
for dialog in da_component.read_dialogs(sys.argv[1]):
    for turn in dialog.turns: tracker.track(turn.text, dialog.id, turn.speaker)
print(seconds, int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1024)
"""


@dataclass
class Rival:
    name: str
    accuracy: float
    one: Callable[[Message], Any]
    many: Callable[[list[Message]], Iterable[Any]] | None = None
    rounds: int = _ROUNDS
    figures: list[tuple[float, float, float]] = field(default_factory=list)

    def run(self, fresh: Callable[[], list[Message]]) -> None:
        times = []
        for message in fresh():
            start = time.perf_counter()
            self.one(message)
            times.append((time.perf_counter() - start) * 1000)
        messages, start = fresh(), time.perf_counter()
        done = sum(1 for _ in self.many(messages)) if self.many else 0
        rate = done / (time.perf_counter() - start)
        self.figures.append((median(times), quantiles(times, n=100)[-1], rate))


def through_track(name: str, model: str, test: list[Dialog]) -> Rival:
    tracker = DialogActTracker(model)
    return Rival(
        f"{name}, track",
        evaluate(test, tracker.model)["accuracy"],
        lambda m: tracker.track(m.turn.text, m.conversation, m.turn.speaker),
        tracker.track_many,
    )


def through_spacy(name: str, model: str, test: list[Dialog]) -> Rival:
    nlp = spacy.blank("en")
    component = nlp.add_pipe("dialog_acts", config={"model": model})
    return Rival(
        f"{name}, spaCy",
        evaluate(test, component.tracker.model)["accuracy"],
        lambda message: nlp(_doc(nlp, message)),
        lambda messages: nlp.pipe(_doc(nlp, message) for message in messages),
    )


def in_process_peers(train: list[Unit], test: list[Unit]) -> list[Rival]:
    nlp = trained_textcat(train, _CACHE / "textcat")
    bert = DistilBert(train, _CACHE / "distilbert")
    return [
        Rival(
            "spaCy textcat",
            textcat_accuracy(nlp, test),
            lambda message: nlp(message.turn.text),
            lambda messages: nlp.pipe(message.turn.text for message in messages),
        ),
        Rival(
            "DistilBERT",
            sum(bert.act(unit.text) in unit.acts for unit in test) / len(test),
            lambda message: bert.act(message.turn.text),
            rounds=1,
        ),
    ]


def _doc(nlp: Language, message: Message) -> Doc:
    doc = nlp.make_doc(message.turn.text)
    doc._.conversation_id, doc._.speaker = message.conversation, message.turn.speaker
    return doc


def _units(dialogs: list[Dialog]) -> list[Unit]:
    return [unit for dialog in dialogs for turn in dialog.turns for unit in turn.units if unit.act]


def _saved(dialogs: list[Dialog], name: str) -> Path:
    _CACHE.mkdir(parents=True, exist_ok=True)
    (_CACHE / name).write_bytes(b"\n".join(map(encode_dialog, dialogs)))
    return _CACHE / name


@click.command(help=__doc__)
@click.argument("neural_model")
@click.option("--rasa", help="The Python of the environment that .ci/rasa-env builds.")
def main(neural_model: str, rasa: str | None) -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    train, test, general = (
        load("swda", "train"),
        load("swda", "test"),
        load("swda", "test", "default"),
    )
    train_file, test_file = _saved(train, "train.jsonl"), _saved(test, "test.jsonl")
    rivals = [
        *in_process_peers(_units(train), _units(test)),
        through_spacy("neural", neural_model, test),
        through_track("neural", neural_model, test),
        through_spacy("en-general", "en-general", general),
        through_track("en-general", "en-general", general),
    ]
    del train
    numbers = count()

    def fresh() -> list[Message]:
        number = next(numbers)
        return [Message(Turn(t.text, t.speaker), f"{d.id}-{number}") for d in test for t in d.turns]

    for round_number in range(_ROUNDS):
        for rival in rivals:
            if round_number < rival.rounds:
                rival.run(fresh)
    for rival in rivals:
        middle, p99, rate = map(median, zip(*rival.figures))
        batch = f"{rate:,.0f} turns a second in a batch, " if rate else ""
        print(f"{rival.name}: {middle:.3f} ms, p99 {p99:.2f} ms, {batch}{rival.accuracy:.1%}")
    seconds, megabytes = subprocess.check_output([sys.executable, "-c", _ALONE, test_file]).split()
    print(f"en-general alone: {float(seconds):.2f} s to load, {float(megabytes):.0f} MB")
    if rasa:
        script = Path(__file__).with_name("diet.py")
        print(
            "DIET:",
            json.loads(subprocess.check_output([rasa, script, train_file, test_file, _CACHE])),
        )


if __name__ == "__main__":
    main()
