"""The ICSI Meeting Recorder Dialog Act corpus."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from msgspec.structs import replace

from da_builtins.corpora.damsl import mrda_dimensions
from da_builtins.corpora.mapping import default_acts
from da_builtins.corpora.turns import Said, as_turns, listed
from da_component.plugin import CorpusRequest, Dialog, InputError, Word

_SPLIT_FILES = {"train": "train_split.txt", "dev": "val_split.txt", "test": "test_split.txt"}
_NO_ACT = {"", "z", "x"}
_WORD = re.compile(r"\w|@")
_QUESTION = re.compile(r"(?:^|\|)q")
# "90a" opens a pair; "90b" replies, as does another speaker's "90b-2". With "+", a part goes on.
_FIRST_PART = re.compile(r"(\d+)a")
_SECOND_PART = re.compile(r"(\d+)b(?:-\d+)?(?:\.|$)")


class Mrda:
    splits = tuple(_SPLIT_FILES)
    tagsets = ("basic", "default", "damsl")

    def recognises(self, folder: Path) -> bool:
        return any(folder.glob("database/*.dadb"))

    def read(self, request: CorpusRequest) -> Iterator[Dialog]:
        folder = request.folder
        names = sorted(path.stem for path in folder.glob("database/*.dadb"))
        if request.split:
            wanted = listed(folder / "splits" / _SPLIT_FILES[request.split])
            names = [name for name in names if name in wanted]
        pairs = listed(folder / "basic_da_map.txt")
        basic = dict(zip(pairs[::2], pairs[1::2]))
        for name in names:
            yield Dialog(id=name, turns=as_turns(_units(folder, name, request.tagset, basic)))


def _units(folder: Path, name: str, tagset: str | None, basic: dict[str, str]) -> Iterator[Said]:
    database = folder / f"database/{name}.dadb"
    try:
        rows = [line.split(",") for line in database.read_text("utf-8").splitlines() if line]
        transcript = (folder / f"transcripts/{name}.trans").read_text("utf-8").splitlines()
        texts = {line.partition(",")[0]: line.rpartition(",")[2] for line in transcript}
        rows.sort(key=lambda row: float(row[0]))
        read = [(row[7], row[5], "".join(row[9:10]), _parts(texts[row[2]], row[4])) for row in rows]
    except (OSError, LookupError, ValueError) as error:
        raise InputError(f"{database} or its transcript is damaged: {error!r}.") from None
    asked: set[str] = set()
    for speaker, label, pairs, parts in read:
        if label in _NO_ACT:
            continue
        units = list(_row_units(speaker, label, parts, tagset, basic))
        # A row such as "Um | five" begins by taking the floor, and replies after that.
        takes_floor = len(units) > 1 and label.startswith(("fg", "fh", "h"))
        units[takes_floor].replies_to = _SECOND_PART.findall(pairs)
        # Of a first part in several units, the last question is what is replied to.
        for unit, tag in zip(units, label.split("|") if len(units) > 1 else [label]):
            is_question = bool(_QUESTION.search(tag))
            unit.names = [n for n in _FIRST_PART.findall(pairs) if is_question or n not in asked]
            asked.update(unit.names if is_question else ())
        yield from units


def _row_units(
    speaker: str, label: str, parts: list[list[Word]], tagset: str | None, basic: dict[str, str]
) -> Iterator[Said]:
    words = [word for part in parts for word in part]
    if tagset in (None, "basic"):
        yield Said(speaker, words, basic.get(label))
        return
    tags = label.split("|")
    for tag, part in zip(tags, parts) if len(tags) == len(parts) else [(tags[-1], words)]:
        # After a colon comes the tag of something quoted.
        act = default_acts("mrda", *re.split(r"[\^.]", tag.partition(":")[0]))
        yield Said(speaker, part, act, mrda_dimensions(tag) if tagset == "damsl" else {})


def _parts(text: str, timings: str) -> list[list[Word]]:
    """The words between a row's `|` marks. `==` and a closing dash give labels away: they go."""
    tokens = text.split()
    times = [timing.split("+") for timing in timings.split("|") if "+" in timing]
    aligned = iter(times if len(times) == sum(bool(_WORD.search(t)) for t in tokens) else ())
    parts: list[list[Word]] = [[]]
    for before, token in pairwise(["", *tokens]):
        part = parts[-1]
        if token == "|":
            parts.append([])
        elif _WORD.search(token):
            start, end, *_ = next(aligned, ("XXXX", "XXXX"))
            if word := re.sub("[_{}<>@]", "", token.replace("o_k", "okay")):
                if part and before == "-" and not part[-1].text.endswith("-"):
                    part[-1] = replace(part[-1], text=part[-1].text + "--")
                part.append(Word(word, _seconds(start), _seconds(end)))
        elif part and token[0] in ".?!":
            part[-1] = replace(part[-1], text=part[-1].text + token[0])
    return parts


def _seconds(time: str) -> float | None:
    return None if time == "XXXX" else float(time)
