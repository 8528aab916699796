"""Real text in other languages. Where it has no acts, its English line is tagged for them."""

import json
import re
import zipfile
from collections.abc import Iterator
from random import Random

from da_component import Dialog, Model, Turn, Unit
from recipes.corpora import data_folder
from recipes.en_general.cues import in_context
from recipes.en_general.written_text import turn_of

Line = tuple[str, str, str]
"""The speaker, the English, and the same in the other language."""

_SURE = 0.85
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[A-ZÀ-Ý])|(?<=[。？！])(?=\w)")
_CLAUSE_END = re.compile(r"(?<=[.?!,])\s+(?=\w)|(?<=[。？！、])(?=\w)")
_QUESTIONS = ["yes_no_question", "wh_question", "choice_question"]
_KOREAN_ACTS = {"1": ["statement", "assessment"], "2": _QUESTIONS, "3": ["request", "suggestion"]}
_TATOEBA = ["deu", "fra", "spa", "ita", "por", "nld", "rus", "ara", "ind", "cmn", "jpn", "kor"]


def real_text(english: Model, most: int, draw: Random) -> list[Dialog]:
    """Up to so many different turns of each source."""
    sources = [
        *(_tagged(lines, english) for lines in (_bcontrast(), _diabla(), _ami_ja())),
        *(_tagged(_woz(language), english) for language in ("de", "it")),
        *(_tagged(_tatoeba(code), english) for code in _TATOEBA),
        _korean(),
        _crosswoz(),
    ]
    chosen = []
    for source in sources:
        distinct = {dialog.turns[-1].text: dialog for dialog in source}
        by_act: dict[str, list[Dialog]] = {}
        for dialog in draw.sample(list(distinct.values()), len(distinct)):
            by_act.setdefault(dialog.turns[-1].units[-1].acts[0], []).append(dialog)
        # The rarer acts come first, since statements would fill the share alone.
        ranked = [(rank, dialog) for same in by_act.values() for rank, dialog in enumerate(same)]
        chosen += [dialog for _, dialog in sorted(ranked, key=lambda pair: pair[0])[:most]]
    return chosen


def _tagged(talks: Iterator[list[Line]], english: Model) -> Iterator[Dialog]:
    """A line is kept if the model is sure of it, and it divides as its English does."""
    talks_read = [[line for line in talk if line[1].strip() and line[2].strip()] for talk in talks]
    dialogs = (Dialog(turns=[Turn(text, who) for who, text, _ in talk]) for talk in talks_read)
    for talk, dialog in zip(talks_read, english.tag(dialogs)):
        earlier: list[Turn] = []
        for (speaker, _, text), turn in zip(talk, dialog.turns):
            splits = (end.split(text.strip()) for end in (_SENTENCE_END, _CLAUSE_END))
            parts = next((parts for parts in splits if len(parts) == len(turn.units)), [])
            units = [Unit(part, act=unit.act) for part, unit in zip(parts, turn.units)]
            if units and min(unit.confidence or 0 for unit in turn.units) >= _SURE:
                yield in_context(earlier, turn_of(units, speaker))
            earlier = [turn_of(units or [Unit(text.strip(), act=turn.act)], speaker)]


def _json(name: str) -> list | dict:
    return json.loads((data_folder() / "languages" / name).read_bytes())


def _bcontrast() -> Iterator[list[Line]]:
    for talk in list(_json("bcontrast/train.json").values())[::2]:
        sides = {"agent": ("source", "target"), "customer": ("target", "source")}
        yield [(u["speaker"], *(u[side] for side in sides[u["speaker"]])) for u in talk]


def _diabla() -> Iterator[list[Line]]:
    sides = ["original_text", "reference_translation"]
    for path in sorted((data_folder() / "languages/diabla/dialogues").glob("*.json")):
        yield [
            (
                u["language"],
                *(u[side] for side in sides[:: 1 if u["language"] == "english" else -1]),
            )
            for u in json.loads(path.read_bytes())["utterances"].values()
        ]


def _ami_ja() -> Iterator[list[Line]]:
    for meeting in _json("ami-ja/dev.json"):
        yield [
            (u["en_speaker"], u["en_sentence"], u["ja_sentence"]) for u in meeting["conversation"]
        ]


def _woz(language: str) -> Iterator[list[Line]]:
    for ours, theirs in zip(*(_json(f"woz/woz_train_{code}.json") for code in ("en", language))):
        for english, other in zip(ours["dialogue"], theirs["dialogue"]):
            yield [("user", english["transcript"], other["transcript"])]


def _tatoeba(code: str) -> Iterator[list[Line]]:
    paths = (data_folder() / f"languages/tatoeba/tatoeba.{code}-eng.{x}" for x in ("eng", code))
    pairs = zip(*(path.read_text("utf-8").splitlines() for path in paths))
    yield from ([("A", english, other)] for english, other in pairs)


def _korean() -> Iterator[Dialog]:
    for line in (data_folder() / "languages/3i4k/fci.txt").read_text("utf-8").splitlines():
        label, _, text = line.partition("\t")
        if label in _KOREAN_ACTS and text.strip():
            yield Dialog(
                turns=[turn_of([Unit(text.strip(), act=_KOREAN_ACTS[label])], coarse=True)]
            )


def _crosswoz() -> Iterator[Dialog]:
    """Its acts belong to whole turns, so only turns of one sentence and one kind are taken."""
    acts = {"Inform": ["statement"], "Request": [*_QUESTIONS, "request"], "thank": ["thanks"]}
    with zipfile.ZipFile(data_folder() / "languages/crosswoz/val.json.zip") as archive:
        talks = json.loads(archive.read(archive.namelist()[0]))
    for message in (message for talk in talks.values() for message in talk["messages"]):
        kinds = {act[1] if act[0] == "General" else act[0] for act in message["dialog_act"]}
        text = message["content"].strip()
        if len(kinds) == 1 and (kind := kinds.pop()) in acts and len(_CLAUSE_END.split(text)) == 1:
            yield Dialog(turns=[turn_of([Unit(text, act=acts[kind])], coarse=True)])
