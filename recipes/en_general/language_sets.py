"""The sets that measure a model in other languages, and how their acts map to ours.

The mappings are model-made, from each corpus's definitions, and were fixed before any model was
run. A unit is right if its act is one of those that its class allows. Classes that name a topic
or a step of the task, and not what a unit does, are read as context and not scored.
"""

import csv
import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby

from da_component import Dialog, Turn, Unit, read_dialogs
from recipes.corpora import data_folder

Reader = Callable[[], list[Dialog]]

_QUESTION = "yes_no_question wh_question choice_question"
_COD = {
    "USER INFORM_INTENT": "request wh_question yes_no_question suggestion",
    "USER REQUEST": f"{_QUESTION} request",
    "USER REQUEST_ALTS": f"{_QUESTION} request",
    "USER SELECT": "accept assessment acknowledge",
    "USER AFFIRM": "accept",
    "USER AFFIRM_INTENT": "accept request",
    "USER THANK_YOU": "thanks",
    "SYSTEM REQUEST": f"{_QUESTION} request",
    "SYSTEM INFORM": "statement accept reject",
    "SYSTEM NOTIFY_SUCCESS": "statement",
    "SYSTEM OFFER_INTENT": "offer yes_no_question",
    "SYSTEM REQ_MORE": "offer yes_no_question",
    "SYSTEM GOODBYE": "goodbye",
}
_CPED = {
    "statement-non-opinion": "statement",
    "statement-opinion": "statement assessment",
    "question": _QUESTION,
    "command": "request suggestion",
    "acknowledge": "acknowledge accept",
    "agreement": "accept acknowledge",
    "reject": "reject",
    "thanking": "thanks",
    "apology": "apology",
    "greeting": "greeting",
    "conventional-closing": "goodbye",
}
_DAILY_DIALOG = {
    "inform": "statement assessment acknowledge",
    "question": _QUESTION,
    "directive": "request suggestion offer",
    "commissive": "accept reject offer maybe",
}
# ISO 639-1 for the Tatoeba files whose language a shipped model may list.
_TATOEBA_CODES = {
    "ara": "ar", "cmn": "zh", "deu": "de", "fra": "fr", "ind": "id", "ita": "it",
    "jpn": "ja", "kor": "ko", "nld": "nl", "por": "pt", "rus": "ru", "spa": "es",
}  # fmt: skip


def labelled_sets() -> dict[str, Reader]:
    """Those with people's labels. A unit's `extra` has its class in the corpus."""
    return {
        **{f"cod-{code}": partial(_cod, code) for code in ("en", "ru", "ar", "id")},
        "cped-zh": _cped,
        "miam-fr": partial(_miam, "loria"),
        "miam-es": partial(_miam, "dihana"),
        **{f"xdailydialog-{c}": partial(_daily_dialog, c) for c in ("en", "de", "it", "zh")},
    }


def chat_sets() -> dict[str, Reader]:
    """Support chats without acts. A turn's `extra` has its English."""
    return {f"wmt-chat-{code}": partial(_wmt_chat, code) for code in ("de", "fr", "nl", "pt", "ko")}


def sentence_sets() -> dict[str, Reader]:
    """Single sentences with their English, in many languages. A name ends in the language."""
    folder, sets = data_folder() / "languages", {}
    for path in sorted(folder.glob("tatoeba/*-eng.eng")):
        code = path.stem.removeprefix("tatoeba.").removesuffix("-eng")
        sets[f"tatoeba-{_TATOEBA_CODES.get(code, code)}"] = partial(_tatoeba, code)
    for path in sorted(folder.glob("xsid/*.valid.conll")):
        code = path.name.partition(".")[0]
        sets[f"xsid-{code}"] = partial(_xsid, code)
    return sets


def part_of(dialogs: Sequence[Dialog], test: bool, sample: int | None = None) -> list[Dialog]:
    """Dialogs go to development and test in turn, so translations of one stay together."""
    part = dialogs[test::2]
    if sample is None or sample >= len(part):
        return list(part)
    return [part[number * len(part) // sample] for number in range(sample)]


def _turn(text: str, speaker: str, name: str, mapping: dict[str, str]) -> Turn:
    acts = mapping.get(name, "").split() or None
    return Turn(text, speaker, units=[Unit(text, act=acts, extra={"class": name})])


def _cod(code: str) -> list[Dialog]:
    """Acts belong to whole turns, so only turns of one act are scored, each as one unit."""

    def turns(dialog: dict) -> Iterator[Turn]:
        for turn in dialog["turns"]:
            acts = {action["act"] for frame in turn["frames"] for action in frame["actions"]}
            name = " ".join([turn["speaker"], *sorted(acts)])
            yield _turn(turn["utterance"], turn["speaker"].lower(), name, _COD)

    dialogs = json.loads((data_folder() / f"languages-measure/cod/{code}_dev.json").read_bytes())
    dialogs.sort(key=lambda dialog: dialog["dialogue_id"])
    return [Dialog(turns=list(turns(dialog))) for dialog in dialogs]


def _cped() -> list[Dialog]:
    return [
        Dialog(turns=[_turn(r["Utterance"], r["Speaker"], r["DA"], _CPED) for r in rows])
        for rows in _grouped("cped/valid_split.csv", "Dialogue_ID")
    ]


def _miam(corpus: str) -> list[Dialog]:
    """By the mapping of the `miam` reader, on its development and test dialogs."""

    def read(tagset: str) -> Iterator[Dialog]:
        for split in ("dev", "test"):
            yield from read_dialogs(data_folder() / "miam" / corpus, split=split, tagset=tagset)

    def classed(own: Turn, mapped: Turn) -> Turn:
        pairs = zip(own.units, mapped.units)
        units = [Unit(unit.text, act=ours.act, extra={"class": unit.act}) for unit, ours in pairs]
        return Turn(own.text, own.speaker, units=units)

    return [
        Dialog(turns=list(map(classed, own.turns, mapped.turns)))
        for own, mapped in zip(read("miam"), read("default"))
    ]


def _daily_dialog(code: str) -> list[Dialog]:
    path = data_folder() / f"languages-measure/xdailydialog/{code}_dev_human.txt"
    names, dialogs = ["", *_DAILY_DIALOG], []
    for line in path.read_text("utf-8").splitlines():
        said, _, acts, _ = line.rsplit("\t", 3)
        # The English has a space before each mark, which nobody types.
        texts = [re.sub(r" ([.,?!])", r"\1", text).strip() for text in said.split("__eou__")]
        turns = [
            _turn(text, "AB"[place % 2], names[int(act)], _DAILY_DIALOG)
            for place, (text, act) in enumerate(zip(texts, acts.split()))
        ]
        dialogs.append(Dialog(turns=turns))
    return dialogs


def _wmt_chat(code: str) -> list[Dialog]:
    """Both sides in the customer's language: their own words, and the agent's as translated."""

    def turn(row: dict[str, str]) -> Turn:
        if row["source_language"] == "en":
            return _translated(row["reference"], row["source"], row["sender"])
        return _translated(row["source"], row["reference"], row["sender"])

    chats = _grouped(f"wmt-chat/en-{code}.csv", "doc_id")
    return [Dialog(turns=list(map(turn, rows))) for rows in chats]


def _tatoeba(code: str) -> list[Dialog]:
    stem = data_folder() / f"languages/tatoeba/tatoeba.{code}-eng"
    own, english = (stem.with_name(f"{stem.name}.{end}") for end in (code, "eng"))
    pairs = zip(own.read_text("utf-8").split("\n"), english.read_text("utf-8").split("\n"))
    return [Dialog(turns=[_translated(*pair)]) for pair in pairs if all(pair)]


def _xsid(code: str) -> list[Dialog]:
    lines = (data_folder() / f"languages/xsid/{code}.valid.conll").read_text("utf-8")
    pairs = re.findall(r"(?m)^(?:# text-en = (.*)\n)?# text = (.*)$", lines)
    return [Dialog(turns=[_translated(own, english or own)]) for english, own in pairs]


def _translated(text: str, english: str, speaker: str | None = None) -> Turn:
    return Turn(text, speaker, units=[Unit(text)], extra={"english": english})


def _grouped(name: str, key: str) -> Iterator[list[dict[str, str]]]:
    path = data_folder() / "languages-measure" / name
    with path.open(newline="", encoding="utf-8-sig") as lines:
        for _, rows in groupby(csv.DictReader(lines), lambda row: row[key]):
            yield list(rows)
