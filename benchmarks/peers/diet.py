"""Train Rasa's DIET briefly on labelled units, and time it turn by turn. Prints one JSON object.

    RASA_ENV/bin/python benchmarks/peers/diet.py TRAIN.jsonl TEST.jsonl CACHE_FOLDER

Each act is an intent. The pipeline is the one that Rasa suggests for English, less what concerns
entities and responses, which would only slow it. DIET does not segment, so it is timed on whole
turns and scored on the reference units. The defaults train for under three minutes of CPU, which
is too little for its best accuracy; its speed does not depend on that.
"""

import argparse
import asyncio
import hashlib
import json
import logging
import os
import random
import resource
import shutil
import statistics
import sys
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from multiprocessing import get_context
from pathlib import Path
from typing import Any

os.environ.update(
    RASA_TELEMETRY_ENABLED="false",
    TF_CPP_MIN_LOG_LEVEL="3",
    CUDA_VISIBLE_DEVICES="",
    OMP_NUM_THREADS="1",
    TF_NUM_INTEROP_THREADS="1",
    TF_NUM_INTRAOP_THREADS="1",
)

WARM_UP_TURNS = 20


def pipeline(epochs: int) -> list[dict[str, Any]]:
    return [
        {"name": "WhitespaceTokenizer"},
        {"name": "LexicalSyntacticFeaturizer"},
        {"name": "CountVectorsFeaturizer"},
        {"name": "CountVectorsFeaturizer", "analyzer": "char_wb", "min_ngram": 1, "max_ngram": 4},
        {
            "name": "DIETClassifier",
            "epochs": epochs,
            "batch_size": 64,  # The default grows to 256, which leaves a short run too few steps.
            "entity_recognition": False,
            "constrain_similarities": True,
            "random_seed": 1,
        },
    ]


def read_turns(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [turn for line in lines if line.strip() for turn in json.loads(line)["turns"]]


def labelled_units(turns: list[dict[str, Any]]) -> list[tuple[str, list[str]]]:
    units = (unit for turn in turns for unit in turn.get("units", []) if unit.get("act"))
    return [(u["text"], [u["act"]] if isinstance(u["act"], str) else u["act"]) for u in units]


def intent_of(act: str) -> str:
    """Switchboard's tags hold characters that mean something else in an intent's name."""
    return f"act_{act.encode().hex()}"


def train(corpus: Path, units: int, epochs: int, folder: Path) -> None:
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    draft = folder / "draft"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    labelled = labelled_units(read_turns(corpus))
    os.chdir(draft)

    from rasa.model_training import train_nlu
    from rasa.shared.nlu.training_data.message import Message
    from rasa.shared.nlu.training_data.training_data import TrainingData

    sample = random.Random(0).sample(labelled, min(units, len(labelled)))
    examples = [Message.build(text, intent_of(acts[0])) for text, acts in sample]
    TrainingData(examples).persist_nlu("nlu.json")
    config = {"recipe": "default.v1", "assistant_id": "peer", "language": "en"}
    Path("config.yml").write_text(json.dumps({**config, "pipeline": pipeline(epochs)}))
    Path(train_nlu("config.yml", "nlu.json", ".")).rename(folder / "model.tar.gz")
    shutil.rmtree(draft)


async def measure(model: Path, turns: list[dict[str, Any]]) -> dict[str, Any]:
    start = time.process_time()
    from rasa.core.agent import Agent
    from rasa.utils.log_utils import configure_structlog

    configure_structlog(logging.WARNING)  # Left alone, it prints every parse.
    agent = Agent.load(str(model))
    await agent.parse_message("Hello.")
    load_seconds = time.process_time() - start
    times = []
    for turn in turns[:WARM_UP_TURNS] + turns:
        start = time.process_time()
        await agent.parse_message(turn["text"])
        times.append((time.process_time() - start) * 1000)
    del times[: -len(turns)]
    right = [
        (await agent.parse_message(text))["intent"]["name"] in map(intent_of, acts)
        for text, acts in labelled_units(turns)
    ]
    by_language = defaultdict(list)
    for turn, taken in zip(turns, times):
        by_language[turn.get("language", "")].append(taken)
    return {
        "median_ms_by_language": {key: statistics.median(own) for key, own in by_language.items()},
        "median_ms": statistics.median(times),
        "p99_ms": statistics.quantiles(times, n=100, method="inclusive")[-1],
        "load_seconds": load_seconds,
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
        "accuracy": statistics.mean(right) if right else None,
        "turns": len(turns),
        "units": len(right),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("train", "test", "cache"):
        parser.add_argument(name, type=lambda path: Path(path).resolve())
    parser.add_argument("--units", type=int, default=6000, help="train on so many units")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--turns", type=int, help="time only the first so many turns")
    given = parser.parse_args()
    recipe = repr((given.units, pipeline(given.epochs))).encode()
    folder = (
        given.cache / f"diet-{hashlib.sha256(given.train.read_bytes() + recipe).hexdigest()[:12]}"
    )
    if not (folder / "model.tar.gz").exists():
        # In a process of its own, so that training counts in neither the load time nor the memory.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            pool.submit(train, given.train, given.units, given.epochs, folder).result()
    turns = read_turns(given.test)[: given.turns]
    with redirect_stdout(sys.stderr):
        figures = asyncio.run(measure(folder / "model.tar.gz", turns))
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
