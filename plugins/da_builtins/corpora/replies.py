"""Corpora of questions and replies: Circa's indirect answers, and two of chats with links."""

import csv
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

from da_builtins.corpora.turns import Said, as_turns, untimed
from da_component.plugin import Answer, CorpusRequest, Dialog

# A yes "subject to some conditions" is nothing that a bot could act on, so it has no answer.
_ANSWERS: dict[str, Answer] = {
    "Yes": "yes",
    "No": "no",
    "In the middle, neither yes nor no": "unsure",
}
_SPLIT_OF_TENTH = ["train"] * 6 + ["dev"] + ["test"] * 3
_BUILDERS_MOVES = re.compile(r"(?:[01][a-z]\w{3}\s*)+")


class Circa:
    splits = ("train", "dev", "test")
    tagsets = ("default",)

    def recognises(self, folder: Path) -> bool:
        return all((folder / f"circa_data_{part}.csv").is_file() for part in ("tune", "dev"))

    def read(self, request: CorpusRequest) -> Iterator[Dialog]:
        for part in ("tune", "dev"):
            path = request.folder / f"circa_data_{part}.csv"
            with path.open(encoding="utf-8", newline="") as file:
                for number, row in enumerate(csv.DictReader(file, delimiter="\t")):
                    tenth = zlib.crc32(row["question-X"].encode()) % 10 if part == "dev" else 0
                    if request.split in (None, _SPLIT_OF_TENTH[tenth]):
                        yield Dialog(id=f"{part}-{number}", turns=as_turns(_pair(row)))


def _pair(row: dict[str, str]) -> list[Said]:
    answer = _ANSWERS.get(row["goldstandard2"])
    return [
        Said("X", untimed(row["question-X"]), "yes_no_question", names=[0], awaits=True),
        Said("Y", untimed(row["answer-Y"]), None, replies_to=[0], answer=answer),
    ]


class _DiscourseCorpus:
    """Units without acts. Of the relations between them, only question and answer is read."""

    files: ClassVar[dict[str, str]]
    relation: ClassVar[str]
    tagsets = ("default",)

    def recognises(self, folder: Path) -> bool:
        path = folder / self.files["dev"]
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return b'"edus"' in file.read(1000)

    def read(self, request: CorpusRequest) -> Iterator[Dialog]:
        present = [split for split, name in self.files.items() if (request.folder / name).is_file()]
        for split in [request.split] if request.split else present:
            for chat in json.loads((request.folder / self.files[split]).read_bytes()):
                yield Dialog(id=chat["id"], turns=as_turns(self._units(chat)))

    def _units(self, chat: dict[str, Any]) -> Iterator[Said]:
        asked = {r["y"]: [r["x"]] for r in chat["relations"] if r["type"] == self.relation}
        for number, unit in enumerate(chat["edus"]):
            words = untimed(self._words_of(unit["text"]))
            link = asked.get(number, [])
            yield Said(unit["speaker"], words, None, names=[number], replies_to=link)

    def _words_of(self, text: str) -> str:
        return text


class Minecraft(_DiscourseCorpus):
    files: ClassVar = {"train": "TRAIN_307_bert.json", "dev": "VAL_100_bert.json"}
    splits = tuple(files)
    relation = "Question-answer_pair"

    def _words_of(self, text: str) -> str:
        return "" if _BUILDERS_MOVES.fullmatch(text) else text


class Molweni(_DiscourseCorpus):
    files: ClassVar = {"train": "train.json", "dev": "dev.json", "test": "test.json"}
    splits = tuple(files)
    relation = "QAP"
