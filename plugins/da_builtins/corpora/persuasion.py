"""Persuasion for Good: 300 typed chats with a label for each sentence."""

from collections.abc import Iterator
from pathlib import Path

from da_builtins.corpora.mapping import default_acts
from da_builtins.corpora.turns import Said, as_turns, untimed, without_own_dev
from da_builtins.formats.xlsx import visible_sheets
from da_component.plugin import CorpusRequest, Dialog, located

_TABLE = "data/AnnotatedData/300_dialog.xlsx"


class Persuasion:
    splits = ("train", "dev")
    tagsets = ("persuasion", "default")

    def recognises(self, folder: Path) -> bool:
        return (folder / _TABLE).is_file()

    def read(self, request: CorpusRequest) -> Iterator[Dialog]:
        with located(str(request.folder / _TABLE)):
            _, (header, *rows) = visible_sheets((request.folder / _TABLE).read_bytes())[0]
        chats: dict[str, list[Said]] = {}
        for row in (dict(zip(header, cells)) for cells in rows):
            label = row["er_label_1"] or row["ee_label_1"]
            act = default_acts("persuasion", label) if request.tagset == "default" else label
            speaker = "persuadee" if row["B4"] == "1" else "persuader"
            chats.setdefault(row["B2"], []).append(Said(speaker, untimed(row["Unit"]), act))
        for name in without_own_dev(list(chats), request.split, 10) if request.split else chats:
            yield Dialog(id=name, turns=as_turns(chats[name]))
