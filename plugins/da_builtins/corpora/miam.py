"""One language of the MIAM benchmark: a folder with train.csv, dev.csv and test.csv."""

import csv
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from da_builtins.corpora.mapping import default_acts
from da_builtins.corpora.turns import Said, as_turns, untimed
from da_component.plugin import CorpusRequest, Dialog, InputError

_HEADER = b"Speaker,Utterance,Dialogue_Act,Dialogue_ID"


class Miam:
    splits = ("train", "dev", "test")
    tagsets = ("miam", "default")

    def recognises(self, folder: Path) -> bool:
        return _is_language(folder) or (folder.name == "miam" and bool(_languages(folder)))

    def read(self, request: CorpusRequest) -> Iterator[Dialog]:
        if not _is_language(request.folder):
            choices = " or ".join(map(str, _languages(request.folder)))
            raise InputError(f"{request.folder} holds a corpus for each language; name {choices}.")
        for split in [request.split] if request.split else self.splits:
            with (request.folder / f"{split}.csv").open(newline="", encoding="utf-8") as lines:
                for name, rows in groupby(csv.DictReader(lines), lambda row: row["Dialogue_ID"]):
                    units = (_unit(row, request.tagset) for row in rows)
                    yield Dialog(id=f"{split}-{name}", turns=as_turns(units))


def _unit(row: dict[str, str], tagset: str | None) -> Said:
    label = row["Dialogue_Act"]
    act = default_acts("miam", label) if tagset == "default" else label
    return Said(row["Speaker"], untimed(row["Utterance"]), act)


def _is_language(folder: Path) -> bool:
    if not all((folder / f"{split}.csv").is_file() for split in Miam.splits):
        return False
    with (folder / "train.csv").open("rb") as table:
        return table.read(len(_HEADER)) == _HEADER


def _languages(folder: Path) -> list[Path]:
    return sorted(filter(_is_language, folder.iterdir()))
