"""Time every part, store, writer and interface on a word, a usual turn, a monologue and a corpus.

python -m benchmarks.wide [parts] [stores] [writers] [interfaces] [--rasa RASA_PYTHON]

Ten times the input may cost at most twelve times the time. The turns are those of AMI's
development meetings. The parts are trained briefly on its training meetings, into build/wide.
"""

import gc
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import mean, median
from time import process_time
from typing import Any

import click

from benchmarks.timing import Clock, as_messages, milliseconds_each, print_row, seconds, unlabelled
from benchmarks.wide import subjects
from benchmarks.wide.inputs import Inputs, joined, ten_corpora
from benchmarks.wide.subjects import Subject
from da_component import Dialog, DialogActTracker, evaluate, load_model, train
from da_component.contracts.registry import installed
from recipes.corpora import load

_SECTIONS = ("parts", "stores", "writers", "interfaces")
_PARTS = [
    ("lm", "polygram", "threshold"),
    ("lm", "polygram", "joint"),
    ("none", "sct", "threshold"),
    ("lm", "memory-based", "threshold"),
    ("prosody", "polygram", "threshold"),
    ("fused", "prosodic", "threshold"),
    ("neural", "neural", "threshold"),
    ("transformer", "transformer", "threshold"),
]
# The same number of steps for each word, however small the corpus.
_OPTIONS = {name: {"epochs": 1, "batch_words": 512} for name in ("neural", "transformer")}
_PROCESS_TURNS = 5


def growth(
    time: Callable[[list[Dialog]], float], tenths: list[list[Dialog]], whole: list[Dialog]
) -> str:
    """A tenth's time, and how many times as long the whole takes.

    Half of the tenths come before the whole and half after, so that a machine's drift cancels.
    """
    half = len(tenths) // 2
    before, large = list(map(time, tenths[:half])), time(whole)
    small = mean([*before, *map(time, tenths[half:])])
    return f"{small * 1000:,.0f} ms ({large / small:.1f}x)"


def timer(
    work: Callable[[list[Dialog]], Any], clock: Clock = process_time, less: float = 0.0
) -> Callable[[list[Dialog]], float]:
    return lambda dialogs: seconds(partial(work, dialogs), clock=clock) - less


def tagging(subject: Subject, inputs: Inputs) -> list[str]:
    def median_turn(dialogs: list[Dialog]) -> float:
        messages = as_messages(dialogs)[: _PROCESS_TURNS if subject.starts_a_process else None]
        return median(milliseconds_each(subject.one, messages, subject.clock))

    word, usual = median_turn(inputs.words), median_turn(inputs.turns)
    # A process's start would hide how the rest grows.
    start = word / 1000 * subject.starts_a_process
    one = timer(lambda dialogs: subject.one(*as_messages(dialogs)), subject.clock, start)
    return [
        subject.name,
        *(f"{each:.{2 * (each < 10)}f} ms" for each in (word, usual)),
        growth(one, inputs.hours, inputs.ten_hours),
        growth(timer(subject.many, subject.clock, start), inputs.corpora, joined(inputs.corpora)),
    ]


def parts(labelled: Inputs, plain: Inputs, turns: int, only: str) -> Iterator[list[str]]:
    corpora = ten_corpora(load("ami", "train"), turns)
    gc.freeze()
    for segmenter, classifier, decoding in _PARTS:
        name = f"`{segmenter}` + `{classifier}`" + ", joint" * (decoding == "joint")
        if only not in name:
            continue
        folder = Path("build/wide", f"{segmenter}-{classifier}-{decoding}")
        chosen = {"segmenter": segmenter, "classifier": classifier, "decoding": decoding}
        fit = partial(train, options=_OPTIONS, **chosen)
        fit(corpora[0][:2])  # The imports are not part of it.

        def fit_and_keep(corpus: list[Dialog], fit: Any = fit, folder: Path = folder) -> None:
            fit(corpus, output=folder if len(corpus) > len(corpora[0]) else None)

        training = growth(timer(fit_and_keep), corpora[:2], joined(corpora))
        model = load_model(folder)
        measure = timer(partial(evaluate, model=model))
        yield [
            *tagging(subjects.tracked(name, DialogActTracker(model)), plain),
            growth(measure, labelled.corpora, joined(labelled.corpora)),
            training,
        ]


@click.command(help=__doc__)
@click.argument("sections", nargs=-1, type=click.Choice([*_SECTIONS, "rasa"]))
@click.option("--model", default="en-general", help="For the stores, writers and interfaces.")
@click.option("--turns", default=600, help="Of the smaller corpus.")
@click.option("--only", default="", help="Only the parts whose name holds this.")
@click.option("--rasa", help="The Python of the environment that .ci/rasa-env builds.")
def main(sections: tuple[str, ...], model: str, turns: int, only: str, rasa: str | None) -> None:
    sections = sections or _SECTIONS
    labelled = Inputs.of(load("ami", "dev"), turns)
    plain, loaded = labelled.map(unlabelled), load_model(model)

    def report(subject: Subject, inputs: Inputs = plain) -> None:
        gc.freeze()  # The inputs are not the subject's to collect.
        print_row(*tagging(subject, inputs))

    heads = ["", "One word", "Usual turn", "An hour in one turn", f"{turns:,} turns in a batch"]
    if "parts" in sections:
        print_row(*heads, "`evaluate` on them", "`train` on as many")
        for row in parts(labelled, plain, turns, only):
            print_row(*row)
    if set(sections) - {"parts", "rasa"}:
        print_row(*heads)
    if "interfaces" in sections:
        report(subjects.tracked("Python", DialogActTracker(loaded)))
        with subjects.command_line(model) as command:
            report(command)
        report(subjects.in_spacy(model))
        if rasa:
            again = ["-m", "benchmarks.wide", "rasa", "--model", model, "--turns", str(turns)]
            subprocess.run([rasa, *again], check=True)
    if "rasa" in sections:
        report(subjects.in_rasa(model))
    if "stores" in sections:
        for store in subjects.stores(loaded):
            report(store)
    if "writers" in sections:
        tagged = plain.map(lambda dialogs: list(loaded.tag(dialogs)))
        for name in installed().names("writer"):
            report(subjects.writer(name), tagged)


if __name__ == "__main__":
    main()
