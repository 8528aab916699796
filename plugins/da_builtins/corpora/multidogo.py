"""MultiDoGO's customer messages, split into sentences. The agents' turns are not published."""

import csv
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from da_builtins.corpora.mapping import default_acts
from da_builtins.corpora.turns import Said, as_turn, untimed
from da_component.plugin import CorpusRequest, Dialog

_SENTENCES = "splits_annotated_at_sentence_level"


class MultiDogo:
    """Name the corpus's folder, or one domain's."""

    splits = ("train", "dev", "test")
    tagsets = ("intents", "default")

    def recognises(self, folder: Path) -> bool:
        return (folder / _SENTENCES).is_dir() or folder.resolve().parent.name == _SENTENCES

    def read(self, request: CorpusRequest) -> Iterator[Dialog]:
        for path in sorted(request.folder.rglob(f"{request.split or '*'}.tsv")):
            if path.resolve().parents[1].name != _SENTENCES:
                continue
            with path.open(newline="", encoding="utf-8") as lines:
                rows = [r for r in csv.DictReader(lines, delimiter="\t") if r["utterance"].strip()]
            for name, sentences in groupby(rows, lambda row: row["conversationId"]):
                turns = [
                    as_turn([_unit(row, request.tagset) for row in message])
                    for _, message in groupby(sentences, lambda row: row["turnNumber"])
                ]
                yield Dialog(id=f"{path.parent.name}-{name}", turns=turns)


def _unit(row: dict[str, str], tagset: str | None) -> Said:
    acts = (row["intent"] or "outofdomain").split("<div>")
    if tagset == "default":
        mapped = [default_acts("multidogo", intent) for intent in acts]
        acts = [act for each in mapped for act in each] if all(mapped) else []
    return Said("customer", untimed(row["utterance"]), acts)
