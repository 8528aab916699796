"""Time us and each peer on Switchboard's test turns, on one core, in one run, in CPU time.

python -m benchmarks.peers [--only textcat] [--neural MODEL] [--rasa RASA_PYTHON]

It prints the table of docs/reference/speed.md. We run with conversation ids, and so with history.
The peers neither segment nor remember. They are trained once, into build/peers. Accuracy is shown
only where both sides have SwDA's tags, so never beside en-general.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import click

from benchmarks import timbl
from benchmarks.peers import rivals
from benchmarks.peers.rivals import Figures, Rival, through_spacy, through_track
from benchmarks.timing import print_row, unlabelled
from da_component import Dialog, train
from da_component.records.jsonl import encode_dialog
from recipes.corpora import load

_CACHE = Path("build/peers")
_FEW_CALLS = 10
_PEERS = ("textcat", "diet", "distilbert", "timbl")
_ALONE = """
import sys, time, da_component
tracker = da_component.DialogActTracker(sys.argv[2]); tracker.track("Hello.")
seconds = time.process_time()
for dialog in da_component.read_dialogs(sys.argv[1]):
    for turn in dialog.turns: tracker.track(turn.text, dialog.id, turn.speaker)
print(seconds, int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1024)
"""
_MEASURES = {
    "median_ms": ("Median turn", "{:.2f} ms"),
    "p99_ms": ("99th percentile", "{:.1f} ms"),
    "turns_a_second": ("Turns a second in a batch", "{:,.0f}"),
    "units_a_second": ("Units a second", "{:,.0f}"),
    "load_seconds": ("Start and first turn", "{:.1f} s"),
    "peak_mb": ("Peak memory", "{:,.0f} MB"),
}


def compare(peer: str, theirs: Figures, name: str, ours: Figures) -> None:
    """A row for each measure that both have."""
    heads = [peer, name]
    if "accuracy" in theirs and "accuracy" in ours:
        heads = [f"{peer} ({theirs['accuracy']:.1%})", f"{name} ({ours['accuracy']:.1%})"]
    for key, (title, form) in _MEASURES.items():
        if key in theirs and key in ours:
            ratio = ours[key] / theirs[key] if key.endswith("a_second") else theirs[key] / ours[key]
            figures = form.format(theirs[key]), form.format(ours[key])
            print_row(*heads, title, *figures, f"{ratio:.1f}x")
            heads = ["", ""]


def against_textcat(model: str, neural: str | None, test: list[Dialog]) -> None:
    """Its speed does not depend on its training, so that is short unless accuracy is shown."""
    training = load("swda", "train") if neural else load("swda", "dev")[:_FEW_CALLS]
    textcat = partial(rivals.textcat, training, _CACHE / ("textcat" if neural else "textcat-brief"))
    duel = partial(_duel, "spaCy's textcat", textcat, test)
    duel(f"`{model}` in spaCy", through_spacy(model))
    duel(f"`{model}` in spaCy, no history", through_spacy(model, remember=False))
    duel(f"`{model}`", through_track(model))
    if neural:
        if not (polygram := _CACHE / "polygram").exists():
            train(training, load("swda", "dev"), output=polygram, classifier="polygram")
        duel("`neural` in spaCy", through_spacy(neural), same_tags=True)
        duel("`neural`", through_track(neural), same_tags=True)
        duel("`lm` + `polygram`", through_track(str(polygram)), same_tags=True)


def against_diet(model: str, rasa: str, test: list[Dialog]) -> None:
    """It runs in Rasa's own Python, so the two cannot take turns."""
    train_file, test_file = _saved(load("swda", "train"), "train.jsonl"), _saved(test, "test.jsonl")
    script = Path(__file__).with_name("diet.py")
    theirs = json.loads(subprocess.check_output([rasa, script, train_file, test_file, _CACHE]))
    (ours,) = rivals.race([through_track(model)], unlabelled(test))
    del ours["turns_a_second"]
    alone = subprocess.check_output([sys.executable, "-c", _ALONE, test_file, model])
    ours["load_seconds"], ours["peak_mb"] = map(float, alone.split())
    compare("Rasa's DIET", theirs, f"`{model}`", ours)


def _duel(
    peer: str,
    load_peer: Callable[[], Rival],
    test: list[Dialog],
    name: str,
    ours: Rival,
    same_tags: bool = False,
) -> None:
    """The peer is loaded anew, so that its tokenizer has seen as few of the words as ours."""
    pair = [load_peer(), ours]
    figures = rivals.race(pair, unlabelled(test))
    for rival, own in zip(pair, figures):
        if same_tags and rival.accuracy:
            own["accuracy"] = rival.accuracy(test)
    compare(peer, figures[0], name, figures[1])


def _saved(dialogs: list[Dialog], name: str) -> Path:
    (_CACHE / name).write_bytes(b"\n".join(map(encode_dialog, dialogs)))
    return _CACHE / name


@click.command(help=__doc__)
@click.option("--only", multiple=True, type=click.Choice(_PEERS), help="Run this peer alone.")
@click.option("--model", default="en-general", help="Time this model in its place.")
@click.option(
    "--neural",
    help="A `neural` model of Switchboard, such as recipes.neural_figures leaves in build/. "
    "It adds the rows with accuracy, for which the textcat is trained in full.",
)
@click.option("--rasa", help="For DIET: the Python of the environment that .ci/rasa-env builds.")
def main(only: Sequence[str], model: str, neural: str | None, rasa: str | None) -> None:
    if "diet" in only and not rasa:
        raise click.UsageError("DIET needs --rasa.")
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    _CACHE.mkdir(parents=True, exist_ok=True)
    peers, test = only or _PEERS, load("swda", "test")
    print_row("Peer", "Ours", "Measure", "Peer's", "Ours", "Ratio")
    print_row("---", "---", "---", "--:", "--:", "--:")
    if "textcat" in peers:
        against_textcat(model, neural, test)
    if "diet" in peers and rasa:
        against_diet(model, rasa, test)
    if "distilbert" in peers:
        bert = partial(rivals.distilbert, test)
        _duel("DistilBERT", bert, test, f"`{model}`", through_track(model))
    for corpus, most_stored in (("oasis", 6000), ("swda", None)) if "timbl" in peers else ():
        stored, theirs, ours = timbl.race(corpus, most_stored)
        compare(f"TiMBL, {stored:,} units", theirs, "`memory-based`", ours)


if __name__ == "__main__":
    main()
