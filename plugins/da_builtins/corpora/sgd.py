"""Schema-Guided Dialogue. Its acts belong to whole turns, so each sentence may be any of them."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from da_builtins.corpora.mapping import default_acts
from da_builtins.corpora.turns import Said, as_turns, untimed
from da_component.plugin import CorpusRequest, Dialog

_SENTENCE_END = re.compile(r"(?<=[a-z\d]{2}[.?!])\s+(?=[A-Z])")


class SchemaGuided:
    splits = ("train", "dev", "test")
    tagsets = ("sgd", "default")

    def recognises(self, folder: Path) -> bool:
        return (folder / "train/schema.json").is_file() and any(folder.glob("*/dialogues_*.json"))

    def read(self, request: CorpusRequest) -> Iterator[Dialog]:
        for path in sorted(request.folder.glob(f"{request.split or '*'}/dialogues_*.json")):
            for dialog in json.loads(path.read_bytes()):
                units = (unit for turn in dialog["turns"] for unit in _units(turn, request.tagset))
                yield Dialog(
                    id=f"{path.parent.name}-{dialog['dialogue_id']}", turns=as_turns(units)
                )


def _units(turn: dict[str, Any], tagset: str | None) -> list[Said]:
    sentences = _SENTENCE_END.split(turn["utterance"])
    acts = [action["act"] for frame in turn["frames"] for action in frame["actions"]]
    if tagset == "default":
        marks = [*acts, "ONE_OF_SEVERAL"] if len(sentences) > 1 else acts
        acts = [act for mark in marks for act in default_acts("sgd", turn["speaker"], mark)]
    return [Said(turn["speaker"].lower(), untimed(sentence), acts) for sentence in sentences]
