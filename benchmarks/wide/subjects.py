"""What is timed: a model through each interface, with each store and each writer."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.adapters import RasaBot, spacy_doc
from benchmarks.timing import Clock, as_messages
from da_component import Dialog, DialogActTracker, Message, Model
from da_component.files.output import load_writer
from da_component.plugin import WriteRequest
from da_component.records.jsonl import encode_dialog


@dataclass
class Subject:
    name: str
    one: Callable[[Message], Any]
    many: Callable[[list[Dialog]], Any]
    clock: Clock = time.process_time
    starts_a_process: bool = False


def tracked(name: str, tracker: DialogActTracker) -> Subject:
    return Subject(
        name,
        lambda m: tracker.track(m.turn.text, m.conversation, m.turn.speaker, words=m.turn.words),
        lambda dialogs: tracker.track_many(as_messages(dialogs)),
    )


def stores(model: Model) -> Iterator[Subject]:
    from tests.servers import redis_server

    with TemporaryDirectory() as folder, redis_server() as port:
        for address in ("memory", f"sqlite:///{folder}/history.db", f"redis://127.0.0.1:{port}"):
            with DialogActTracker(model, address) as tracker:
                yield tracked(f"Store `{address.partition(':')[0]}`", tracker)


def writer(name: str) -> Subject:
    """It is to be given tagged dialogs."""
    chosen = load_writer(name)

    def write(dialogs: list[Dialog]) -> None:
        apart = getattr(chosen, "one_dialog", False)
        with Path(os.devnull).open("wb") as stream:
            for batch in [[dialog] for dialog in dialogs] if apart else [dialogs]:
                chosen.write(WriteRequest(batch, stream))

    return Subject(f"Writer `{name}`", _as_dialog(write), write)


@contextmanager
def command_line(model: str) -> Iterator[Subject]:
    def tag(dialogs: list[Dialog]) -> None:
        source, output = Path(folder, "dialogs.jsonl"), Path(folder, "tagged.jsonl")
        source.write_bytes(b"\n".join(map(encode_dialog, dialogs)))
        options = ["--model", model, "--jobs", "1", "-o", output]
        command = [sys.executable, "-m", "da_component", "tag", source, *options]
        subprocess.run(command, check=True, stderr=subprocess.DEVNULL, env=os.environ | compiled)

    def clock() -> float:
        return sum(getrusage(RUSAGE_CHILDREN)[:2])

    with TemporaryDirectory() as folder:
        # Modules are compiled once, as after `pip install`, whatever this environment says.
        compiled = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
        yield Subject("The command line", _as_dialog(tag), tag, clock, starts_a_process=True)


def in_spacy(model: str) -> Subject:
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("dialog_acts", config={"model": model})
    return Subject(
        "spaCy",
        lambda message: nlp(spacy_doc(nlp, message)),
        lambda dialogs: sum(1 for _ in nlp.pipe(spacy_doc(nlp, m) for m in as_messages(dialogs))),
    )


def in_rasa(model: str) -> Subject:
    bot = RasaBot(model)
    latest: dict[Any, Any] = {}

    def one(message: Message) -> None:
        if message.conversation not in latest:
            latest.clear()
            latest[message.conversation] = bot.new_conversation()
        bot.hear(message.turn.text, latest[message.conversation])

    return Subject("Rasa", one, lambda dialogs: list(map(one, as_messages(dialogs))))


def _as_dialog(many: Callable[[list[Dialog]], Any]) -> Callable[[Message], Any]:
    return lambda message: many([Dialog(turns=[message.turn])])
