"""CLINC150: single requests to an assistant, by intent and by domain."""

import json
from collections.abc import Iterator
from pathlib import Path

from da_builtins.corpora.mapping import default_acts
from da_builtins.corpora.turns import Said, as_turns, untimed
from da_component.plugin import CorpusRequest, Dialog

_KEYS = {"train": "train", "dev": "val", "test": "test"}


class Clinc:
    splits = tuple(_KEYS)
    tagsets = ("intents", "domains", "default")

    def recognises(self, folder: Path) -> bool:
        return all((folder / f"data/{name}.json").is_file() for name in ("data_full", "domains"))

    def read(self, request: CorpusRequest) -> Iterator[Dialog]:
        queries = json.loads((request.folder / "data/data_full.json").read_bytes())
        domains = json.loads((request.folder / "data/domains.json").read_bytes())
        domain_of = {intent: domain for domain, intents in domains.items() for intent in intents}
        for split in [request.split] if request.split else self.splits:
            for number, (text, intent) in enumerate(queries[_KEYS[split]]):
                acts = {"domains": domain_of[intent], "default": default_acts("clinc", intent)}
                unit = Said("user", untimed(text), acts.get(request.tagset or "", intent))
                yield Dialog(id=f"{split}-{number}", turns=as_turns([unit]))
