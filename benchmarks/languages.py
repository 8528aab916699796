"""Time a turn in each of several languages against Rasa's DIET, and measure memory and start.

python -m benchmarks.languages [--model MODEL] [--rasa RASA_PYTHON] [--turns 200]

It prints the tables of docs/reference/languages.md, in CPU time on one core. We are told no
language, and find it, cut, label and store each turn. DIET only labels it. It learns for one epoch
from other dialogs of the same sets, with our acts as its intents; its speed does not depend on
that.
"""

import json
import os
import subprocess
import sys
from itertools import chain, islice
from pathlib import Path

import click

from benchmarks.peers import rivals
from benchmarks.timing import print_row
from da_component import Dialog, Turn, load_model
from da_component.records.jsonl import encode_dialog
from recipes.en_general.language_sets import chat_sets, labelled_sets, part_of

_CACHE = Path("build/peers")
_SETS = ("cod-en", "wmt-chat-de", "wmt-chat-fr", "miam-es", "cod-ru", "cod-ar", "cped-zh")
_TURNS_A_DIALOG, _TRAINING_TURNS = 20, 100
_ALONE = """
import sys, time, da_component
def report(): print(time.process_time(), open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
tracker = da_component.DialogActTracker(sys.argv[2])
for text in ("Hello. Where is my order?", "Hallo. Wo ist meine Bestellung?"):
    tracker.track(text); report()
for dialog in da_component.read_dialogs(sys.argv[1]):
    for turn in dialog.turns: tracker.track(turn.text, dialog.id, turn.speaker)
report()
"""  # noqa: E501


def sample(dialogs: list[Dialog], turns: int, language: str | None = None) -> list[Dialog]:
    """The beginnings of the first dialogs, without their labels."""
    taken = []
    for dialog in dialogs:
        own = list(islice(dialog.turns, min(turns, _TURNS_A_DIALOG)))
        taken.append(Dialog(turns=[Turn(t.text, t.speaker, language=language) for t in own]))
        if not (turns := turns - len(own)):
            break
    return taken


def saved(dialogs: list[Dialog], name: str) -> Path:
    _CACHE.mkdir(parents=True, exist_ok=True)
    (_CACHE / name).write_bytes(b"\n".join(map(encode_dialog, dialogs)))
    return _CACHE / name


def diet(rasa: str, model: str, sets: dict[str, list[Dialog]], turns: int) -> dict:
    examples = (sample(part_of(each, False), _TRAINING_TURNS) for each in sets.values())
    training = saved(list(load_model(model).tag(chain(*examples))), "languages-train.jsonl")
    told = (sample(part_of(each, True), turns, name[-2:]) for name, each in sets.items())
    test = saved(list(chain(*told)), "languages-told.jsonl")
    script = Path(__file__).parent / "peers/diet.py"
    command = [rasa, script, training, test, _CACHE, "--epochs", "1"]
    return json.loads(subprocess.check_output(command))


@click.command(help=__doc__)
@click.option("--model", default="en-general")
@click.option("--rasa", help="For DIET: the Python of the environment that .ci/rasa-env builds.")
@click.option("--turns", default=200, help="Time so many turns of each set.")
def main(model: str, rasa: str | None, turns: int) -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    readers = labelled_sets() | chat_sets()
    sets = {name: readers[name]() for name in _SETS}
    tests = {name: sample(part_of(dialogs, True), turns) for name, dialogs in sets.items()}
    theirs = diet(rasa, model, sets, turns) if rasa else None
    ours = rivals.through_track(model)
    ours.many = None
    print_row("Set", "Median turn", "99th percentile", "DIET's median", "Ratio")
    print_row("---", "--:", "--:", "--:", "--:")
    for name, dialogs in tests.items():
        rivals.race([ours], dialogs[:1])  # What is loaded on demand is timed below.
        (own,) = rivals.race([ours], dialogs)
        cells = [f"{own['median_ms']:.2f} ms", f"{own['p99_ms']:.1f} ms"]
        if theirs:
            peers = theirs["median_ms_by_language"][name[-2:]]
            cells += f"{peers:.1f} ms", f"{peers / own['median_ms']:.1f}x"
        print_row(name, *cells)

    everything = saved(list(chain(*tests.values())), "languages-test.jsonl")
    lines = subprocess.check_output([sys.executable, "-c", _ALONE, everything, model], text=True)
    print()
    print_row("A new process, up to", "CPU time", "Peak memory")
    print_row("---", "--:", "--:")
    stages = "Its first English turn", "Its first German turn", "All of those turns"
    for stage, (seconds, kilobytes) in zip(stages, map(str.split, lines.splitlines())):
        print_row(stage, f"{float(seconds):.2f} s", f"{int(kilobytes) / 1024:,.0f} MB")
    if theirs:
        figures = f"{theirs['load_seconds']:.1f} s", f"{theirs['peak_mb']:,.0f} MB"
        print_row("DIET's first turn", *figures)


if __name__ == "__main__":
    main()
