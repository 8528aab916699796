"""Time us and each peer on Switchboard's test turns, on one core, in one run, in CPU time.

python -m benchmarks.peers NEURAL_MODEL [--rasa RASA_PYTHON]

It prints the table of docs/speed.md. NEURAL_MODEL is a `neural` model of Switchboard, such as
recipes.neural_figures leaves in build/. We run with conversation ids, and so with history. The
peers neither segment nor remember. They are trained once, into build/peers.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import click

from benchmarks import timbl
from benchmarks.peers import rivals
from benchmarks.peers.rivals import Figures
from benchmarks.timing import print_row, unlabelled
from da_component import Dialog, train
from da_component.records.jsonl import encode_dialog
from recipes.corpora import load

_CACHE = Path("build/peers")
_ALONE = """
import sys, time, da_component
tracker = da_component.DialogActTracker(); tracker.track("Hello.")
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
_ROWS = [
    ("spaCy's textcat", "`neural` in spaCy", ["median_ms", "turns_a_second"]),
    ("spaCy's textcat", "`neural`", ["median_ms", "turns_a_second"]),
    ("spaCy's textcat", "`en-general`", ["median_ms", "turns_a_second"]),
    ("spaCy's textcat", "`lm` + `polygram`", ["median_ms", "turns_a_second"]),
    ("Rasa's DIET", "`neural`", ["median_ms", "p99_ms"]),
    ("Rasa's DIET", "`en-general`", ["median_ms", "p99_ms", "load_seconds", "peak_mb"]),
    ("DistilBERT", "`en-general`", ["median_ms", "p99_ms"]),
]


def compare(peer: str, theirs: Figures, name: str, ours: Figures, measures: list[str]) -> None:
    heads = [f"{peer} ({theirs['accuracy']:.1%})", f"{name} ({ours['accuracy']:.1%})"]
    for key in measures:
        (title, form), ratio = _MEASURES[key], theirs[key] / ours[key]
        ratio = 1 / ratio if key.endswith("a_second") else ratio
        print_row(*heads, title, form.format(theirs[key]), form.format(ours[key]), f"{ratio:.1f}x")
        heads = ["", ""]


def _saved(dialogs: list[Dialog], name: str) -> Path:
    _CACHE.mkdir(parents=True, exist_ok=True)
    (_CACHE / name).write_bytes(b"\n".join(map(encode_dialog, dialogs)))
    return _CACHE / name


@click.command(help=__doc__)
@click.argument("neural_model")
@click.option("--rasa", help="The Python of the environment that .ci/rasa-env builds.")
def main(neural_model: str, rasa: str | None) -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    training, test = load("swda", "train"), load("swda", "test")
    train_file, test_file = _saved(training, "train.jsonl"), _saved(test, "test.jsonl")
    if not (polygram := _CACHE / "polygram").exists():
        train(training, load("swda", "dev"), output=polygram)
    entrants = {
        "spaCy's textcat": rivals.textcat(training, test, _CACHE),
        "`neural` in spaCy": rivals.through_spacy(neural_model, test),
        "`neural`": rivals.through_track(neural_model, test),
        "`en-general`": rivals.through_track("en-general", load("swda", "test", "default")),
        "`lm` + `polygram`": rivals.through_track(str(polygram), test),
        "DistilBERT": rivals.distilbert(training, test, _CACHE),
    }
    del training
    figures = dict(zip(entrants, rivals.race(list(entrants.values()), unlabelled(test))))
    alone = subprocess.check_output([sys.executable, "-c", _ALONE, test_file])
    seconds, megabytes = map(float, alone.split())
    figures["`en-general`"] |= {"load_seconds": seconds, "peak_mb": megabytes}
    if rasa:
        script = Path(__file__).with_name("diet.py")
        printed = subprocess.check_output([rasa, script, train_file, test_file, _CACHE])
        figures["Rasa's DIET"] = json.loads(printed)
    print_row("Peer (accuracy)", "Ours (accuracy)", "Measure", "Peer's", "Ours", "Ratio")
    print_row("---", "---", "---", "--:", "--:", "--:")
    for peer, name, measures in _ROWS:
        if peer in figures:
            compare(peer, figures[peer], name, figures[name], measures)
    for corpus, most_stored in (("oasis", 6000), ("swda", None)):
        stored, theirs, ours = timbl.race(corpus, most_stored)
        compare(f"TiMBL, {stored:,} units", theirs, "`memory-based`", ours, ["units_a_second"])


if __name__ == "__main__":
    main()
