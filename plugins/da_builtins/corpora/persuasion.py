"""Persuasion for Good: 300 typed chats with a label for each sentence."""

from collections.abc import Iterator
from pathlib import Path

from da_builtins.corpora.mapping import default_acts
from da_builtins.corpora.turns import Said, as_turns, untimed, without_own_dev
from da_component.plugin import CorpusRequest, Dialog

_TABLE = "data/AnnotatedData/300_dialog.xlsx"


class Persuasion:
    splits = ("train", "dev")
    tagsets = ("persuasion", "default")

    def recognises(self, folder: Path) -> bool:
        return (folder / _TABLE).is_file()

    def read(self, request: CorpusRequest) -> Iterator[Dialog]:
        from python_calamine import CalamineWorkbook

        workbook = CalamineWorkbook.from_path(str(request.folder / _TABLE))
        header, *rows = workbook.get_sheet_by_index(0).to_python()
        chats: dict[str, list[Said]] = {}
        for row in (dict(zip(header, cells)) for cells in rows):
            label = str(row["er_label_1"] or row["ee_label_1"])
            act = default_acts("persuasion", label) if request.tagset == "default" else label
            speaker = "persuadee" if row["B4"] else "persuader"
            chats.setdefault(str(row["B2"]), []).append(
                Said(speaker, untimed(str(row["Unit"])), act)
            )
        for name in without_own_dev(list(chats), request.split, 10) if request.split else chats:
            yield Dialog(id=name, turns=as_turns(chats[name]))
