"""The AMI Meeting Corpus's manual annotations."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from da_builtins.corpora import nxt
from da_builtins.corpora.mapping import default_acts
from da_builtins.corpora.turns import Said, as_turns
from da_component.plugin import CorpusRequest, Dialog, Word

_SPLITS = {
    "train": ("seen_type", "training"),
    "dev": ("seen_type", "development"),
    "test": ("visibility", "unseen"),
}


class Ami:
    splits = tuple(_SPLITS)
    tagsets = ("ami", "default")

    def recognises(self, folder: Path) -> bool:
        return (folder / "corpusResources/meetings.xml").is_file()

    def read(self, request: CorpusRequest) -> Iterator[Dialog]:
        folder = request.folder
        types = nxt.parse(folder / "ontologies/da-types.xml").iter("da-type")
        names = {kind.get(nxt.NITE + "id", ""): kind.get("name", "") for kind in types}
        acts = {
            key: default_acts("ami", name) if request.tagset == "default" else name
            for key, name in names.items()
            if name != "unlab"
        }
        for meeting in nxt.parse(folder / "corpusResources/meetings.xml"):
            if request.split and _SPLITS[request.split] not in meeting.attrib.items():
                continue
            name = meeting.get("observation")
            paths = sorted(folder.glob(f"dialogueActs/{name}.?.dialog-act.xml"))
            sources = _sources(folder / f"dialogueActs/{name}.adjacency-pairs.xml")
            units = [unit for path in paths for unit in _units(path, acts, sources)]
            if units:
                units.sort(key=lambda pair: pair[0])
                yield Dialog(id=name, turns=as_turns(unit for _, unit in units))


def _sources(path: Path) -> dict[str, list[str]]:
    """For the second part of each adjacency pair, the first. Some pairs lack a part."""
    sources: dict[str, list[str]] = {}
    for pair in nxt.parse(path) if path.is_file() else ():
        parts = {pointer.get("role"): nxt.targets(pointer) for pointer in pair}
        for target in parts.get("target", ()):
            sources.setdefault(target, []).extend(parts.get("source", ()))
    return sources


def _units(
    path: Path, acts: dict[str, str | list[str]], sources: dict[str, list[str]]
) -> Iterator[tuple[float, Said]]:
    """One speaker's units, each with the time at which it starts."""
    meeting, speaker, *_ = path.name.split(".")
    layer = nxt.Layer(path.parent.parent / f"words/{meeting}.{speaker}.words.xml")
    start = 0.0
    for unit in nxt.parse(path):
        words = _words(layer.children_of(unit))
        pointer = unit.find(nxt.NITE + "pointer")
        act = None if pointer is None else acts.get("".join(nxt.targets(pointer)))
        start = next((word.start for word in words if word.start is not None), start)
        name = unit.get(nxt.NITE + "id", "")
        yield start, Said(speaker, words, act, names=[name], replies_to=sources.get(name, ()))


def _words(elements: list[Element]) -> list[Word]:
    words: list[Word] = []
    for element in elements:
        text = "".join((element.text or "").replace("_", "").split())
        if element.tag != "w" or not text:
            continue
        if element.get("punc") != "true":
            start, end = (element.get(key) for key in ("starttime", "endtime"))
            words.append(Word(text, float(start) if start else None, float(end) if end else None))
        elif words:
            words[-1] = replace(words[-1], text=words[-1].text + text)
    return words
