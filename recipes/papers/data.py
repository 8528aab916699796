"""The corpora of the experiments, and a store of finished results."""

import json
import sys
import time
from collections.abc import Callable
from functools import lru_cache, wraps
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from da_component import Dialog, Model
from da_component.atomic import atomic_file
from da_component.contracts.training_job import TrainingJob
from da_component.evaluation.evaluate import count_acts
from da_component.evaluation.measures import ActCounts
from da_component.records.bare import bare_dialog
from da_component.settings import Settings
from da_component.tagging.manifest import Manifest, Plugins, TaggingDefaults
from da_component.training.afresh import train_parts
from da_component.training.examples import labelled_views, tagset
from da_component.training.tuning import best_threshold
from recipes import corpora
from recipes.conditions import untimed

RESULTS = Path("build/papers")
FOLDERS = {
    "SwDA": "swda",
    "MRDA": "mrda",
    "Oasis": "oasis",
    "French": "miam/loria",
    "Spanish": "miam/dihana",
    "AMI": "ami",
}
MAIN_CORPORA = ["SwDA", "MRDA", "Oasis", "French", "Spanish"]
_DEV_UNITS = 3000
# Experiments at the papers' size are many, so each tests on no more than this.
SMALL_TEST_UNITS = 5000

Result = dict[str, Any]


def experiment(run: Callable[..., Result]) -> Callable[..., Result]:
    """Keep each result on disk, so that a stopped run resumes."""

    @wraps(run)
    def kept(*arguments: Any) -> Result:
        path = RESULTS / f"{'-'.join(map(str, [run.__name__, *arguments]))}.json"
        if not path.exists():
            start = time.process_time()
            result = run(*arguments)
            RESULTS.mkdir(parents=True, exist_ok=True)
            with atomic_file(path) as file:
                file.write(json.dumps(result).encode())
            print(f"{path.stem}: {time.process_time() - start:.0f} s", file=sys.stderr)
        result: Result = json.loads(path.read_bytes())
        return result

    return kept


@lru_cache(3)
def _read(corpus: str, split: str, tagset: str | None) -> list[Dialog]:
    return untimed(corpora.load(FOLDERS[corpus], split, tagset))


@lru_cache(12)
def dialogs(
    corpus: str, split: str, tagset: str | None, units: int | None, bare: bool
) -> list[Dialog]:
    """A split, or as many of its first turns as hold so many units."""
    kept, count = [], 0
    for dialog in _read(corpus, split, tagset):
        turns = []
        for turn in dialog.turns:
            if units is None or count < units:
                turns.append(turn)
                count += len(turn.units)
        if turns:
            part = replace(dialog, turns=turns)
            kept.append(bare_dialog(part) if bare else part)
    return kept


def learning_sets(
    corpus: str, tagset: str | None, units: int | None, bare: bool
) -> tuple[list[Dialog], list[Dialog]]:
    return dialogs(corpus, "train", tagset, units, bare), dialogs(
        corpus, "dev", tagset, _DEV_UNITS, bare
    )


def train_alone(
    sets: tuple[list[Dialog], list[Dialog]], plugins: Plugins, options: dict[str, Any]
) -> Model:
    """A model as in the papers: no act sequence and no joint decoding, so none of their tuning."""
    train, dev = map(labelled_views, sets)
    job = TrainingJob(train, dev, *tagset(train + dev), Settings(options=options))
    train_parts(job, plugins)
    manifest = Manifest(name="experiment", plugins=plugins, labels=job.labels)
    if plugins.segmenter != "none":
        segmenter = replace(manifest, plugins=replace(plugins, classifier=None))
        threshold = best_threshold(Model(segmenter, job.files.contents), sets[1])
        manifest = replace(manifest, settings=TaggingDefaults(threshold))
    return Model(manifest, job.files.contents)


def act_scores(model: Model, test: list[Dialog]) -> Result:
    counts = ActCounts()
    for each in count_acts(model, test):
        counts += each
    return {
        **counts.measures(),
        "dimensions": counts.dimension_measures(),
    }
