"""The manual's loop: tag some calls, correct 30 acts in the table, and train on it."""

import csv
import random
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

from msgspec.structs import replace

from da_component import Dialog, Model, evaluate, load_model, train
from da_component.cli import main as command_line
from da_component.records.jsonl import encode_dialog
from recipes.corpora import load

_CALLS, _CORRECTIONS = 20, 30


def report(split: str, draws: int, settings: dict[str, Any]) -> None:
    calls, base = load("oasis", "train", "default"), load_model(settings["base"])
    measured = {name: load(name, split, "default") for name in ("oasis", "swda")}
    models = [_corrected(random.Random(n).sample(calls, _CALLS), n, settings) for n in range(draws)]
    for name, dialogs in measured.items():
        before, *after = (evaluate(dialogs, m)["end_to_end_accuracy"] for m in (base, *models))
        print(f"{name}: {before:.1%}, then {mean(after):.1%} (the worst {min(after):.1%})")


def _corrected(calls: list[Dialog], seed: int, settings: dict[str, Any]) -> Model:
    """The corpus's labels stand in for the person, who notices only some of the mistakes."""
    with TemporaryDirectory() as folder:
        source, table = Path(folder, "calls.jsonl"), Path(folder, "acts.csv")
        source.write_bytes(b"\n".join(encode_dialog(replace(call, audio=None)) for call in calls))
        line = ["tag", str(source), "-m", settings["base"], "-j", "1", "-o", str(table)]
        command_line(line, standalone_mode=False)
        with table.open(encoding="utf-8-sig", newline="") as lines:
            rows = list(csv.DictReader(lines))
        wanted = [row.pop("reference_act").split("|") for row in rows]
        wrong = [(r, acts[0]) for r, acts in zip(rows, wanted) if acts[0] and r["act"] not in acts]
        for row, act in random.Random(seed).sample(wrong, _CORRECTIONS):
            row["act"] = act
        with table.open("w", encoding="utf-8", newline="") as lines:
            csv.writer(lines).writerows([rows[0], *(row.values() for row in rows)])
        model = train(table, **settings)
    print(model.manifest.report["reasons"][1])
    return model
