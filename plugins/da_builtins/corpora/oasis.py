"""The Oasis corpus of British Telecom calls, with its SPAAC speech acts."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from da_builtins.corpora import nxt
from da_builtins.corpora.mapping import default_acts
from da_builtins.corpora.turns import Said, as_turns, listed, untimed, without_own_dev
from da_component.plugin import CorpusRequest, Dialog

_SPOKEN = {"word", "partword", "phonword"}
_ANONYMISED = {"num": "[number]", "lcode": "[letter]", "stdzcode": "[name]", "pncode": "[name]"}


class Oasis:
    """Its `val` calls are the test split, and development calls come from the training ones."""

    splits = ("train", "dev", "test")
    tagsets = ("oasis", "default")

    def recognises(self, folder: Path) -> bool:
        return any(folder.glob("*.ldial.xml"))

    def read(self, request: CorpusRequest) -> Iterator[Dialog]:
        folder = request.folder
        names = sorted(path.name.removesuffix(".ldial.xml") for path in folder.glob("*.ldial.xml"))
        if request.split == "test":
            names = listed(folder / "splits/val_split.txt")
        elif request.split:
            training = listed(folder / "splits/train_split.txt")
            names = without_own_dev(training, request.split, every=10)
        for name in names:
            yield Dialog(id=name, turns=as_turns(_units(folder, name, request.tagset)))


def _units(folder: Path, call: str, tagset: str | None) -> Iterator[Said]:
    layers = {speaker: nxt.Layer(folder / f"{call}.{speaker}.unit.xml") for speaker in "ab"}
    turns = {
        turn.get("id"): (speaker, turn)
        for speaker in "ab"
        for turn in nxt.parse(folder / f"{call}.{speaker}.lturn.xml").iter("lturn")
    }
    for link in nxt.parse(folder / f"{call}.ldial.xml").iter(nxt.NITE + "child"):
        if (name := "".join(nxt.targets(link))) not in turns:
            continue
        speaker, turn = turns[name]
        for segment in turn.iter("segment"):
            label, form = segment.get("sp-act", ""), segment.get("type", "")
            act = default_acts("oasis", label, f"form={form}") if tagset == "default" else label
            text = " ".join(map(_text, layers[speaker].children_of(segment)))
            yield Said(speaker, untimed(text), act)


def _text(element: Element) -> str:
    if element.get("type") == "letter":
        return _ANONYMISED["lcode"]
    return (element.text or "") if element.tag in _SPOKEN else _ANONYMISED.get(element.tag, "")
