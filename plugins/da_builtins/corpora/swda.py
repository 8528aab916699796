"""The Switchboard Dialog Act Corpus, in Christopher Potts's CSV edition."""

import csv
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from da_builtins.corpora.mapping import default_acts
from da_builtins.corpora.turns import Said, as_turns, listed, untimed, without_own_dev
from da_component.plugin import CorpusRequest, Dialog, Word

# Comments, noises, and the marks of repairs, fillers, overlap and the unit's end.
_MARKUP = re.compile(r"\*?\[\[[^\[\]]*\]\]|\*.*|<+[^<>]*>+|\{[A-Z]\s|-+\s*/|--|[][{}+/#()]")
_LOOSE_PUNCTUATION = re.compile(r"(?:^|\s+)[^\w\s]+(?=\s|$)")
_KEPT_WHOLE = {"qy^d": "qy^d", "qw^d": "qw^d", "b^m": "b^m", "nn^e": "ng", "ny^e": "na"}
_CLUSTERS = {"qr": "qy", "fe": "ba", "fx": "sv"} | {
    tag: cluster
    for cluster in ("oo_co_cc", "aap_am", "arp_nd", 'fo_o_fw_"_by_bc')
    for tag in cluster.split("_")
}


class TaggedStretch(NamedTuple):
    """A unit or its continuation, with SwDA's label as it is written."""

    speaker: str
    label: str
    words: list[Word]


class Switchboard:
    splits = ("train", "dev", "test")
    tagsets = ("swda", "default")

    def recognises(self, folder: Path) -> bool:
        return any(folder.glob("sw??utt/sw_*.utt.csv"))

    def read(self, request: CorpusRequest) -> Iterator[Dialog]:
        paths = sorted(request.folder.glob("sw??utt/sw_*.utt.csv"))
        calls = {path.name.removesuffix(".utt.csv").rpartition("_")[2]: path for path in paths}
        names = list(calls)
        if request.split == "test":
            names = listed(request.folder / "splits/test_split.txt")
        elif request.split:
            training = listed(request.folder / "splits/train_split.txt")
            names = without_own_dev(training, request.split, every=28)
        for name in names:
            if name in calls:
                units = joined_units(_stretches(calls[name]), request)
                yield Dialog(id=f"sw{name}", turns=as_turns(units))


def _stretches(path: Path) -> Iterator[TaggedStretch]:
    with path.open(newline="", encoding="utf-8") as lines:
        for row in csv.DictReader(lines):
            yield TaggedStretch(row["caller"], row["act_tag"], untimed(clean(row["text"])))


def joined_units(stretches: Iterable[TaggedStretch], request: CorpusRequest) -> list[Said]:
    """The units with their acts. A `+` continues the speaker's last unit."""
    units: list[Said] = []
    last: dict[str, Said] = {}
    for speaker, label, words in stretches:
        tag = _tag(label)
        if not tag:  # Nobody labelled it, so no continuation is its own.
            units.append(Said(speaker, words, None))
        elif tag != "+":
            act = default_acts("swda", tag) if request.tagset == "default" else _cluster(tag)
            last[speaker] = Said(speaker, words, None if tag == "x" else act)
            units += [last[speaker]] if words else []
        elif words and speaker in last:
            begun = last[speaker]
            if not begun.words or (request.as_spoken and units[-1] is not begun):
                last[speaker] = Said(speaker, words, begun.act)
                units.append(last[speaker])
            else:
                begun.words += words
    return units


def clean(text: str) -> str:
    """The words and their punctuation, without the transcribers' markup."""
    text = " ".join(_MARKUP.sub(" ", text).split())

    def attach(loose: re.Match[str]) -> str:
        follows_word = loose.start() > 0 and text[loose.start() - 1].isalnum()
        return loose[0].strip(" -")[:1] if follows_word else ""

    return _LOOSE_PUNCTUATION.sub(attach, text).strip()


def _tag(label: str) -> str:
    first = re.split("[,;]", label)[0].strip()
    return _KEPT_WHOLE.get(first) or re.sub(r"(?<=.)\^.*|[()@*]", "", first)


def _cluster(tag: str) -> str:
    return _CLUSTERS.get(tag, tag)
