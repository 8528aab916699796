"""The `entities` normaliser: placeholders for numbers, dates, names and a user's task entities."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from importlib.resources import files as package_files
from pathlib import Path
from typing import Literal

import msgspec.yaml
from msgspec import Struct

from da_builtins.polygrams.tokens import split_marks
from da_component.plugin import PartFiles, SettingsError, TrainingJob, TurnView

_CONTENTS = "entities.json"
NUMBER, DATE, NAME = "number", "date", "name"
# The labels of spaCy's models and of Duckling, in lower case.
_UPSTREAM = {
    **dict.fromkeys(["cardinal", "ordinal", "money", "percent", "quantity", NUMBER], NUMBER),
    **dict.fromkeys(["amount-of-money", "phone-number", "credit-card-number"], NUMBER),
    **dict.fromkeys(["distance", "volume", "temperature"], NUMBER),
    **dict.fromkeys(["time", "duration", DATE], DATE),
    **dict.fromkeys(["person", "per", "org", "gpe", "loc", "fac", "product", "event", NAME], NAME),
}
_DIGIT = re.compile(r"\d")
_DATE_IN_DIGITS = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{1,4}|\d\d?/\d\d?|\d\d?[:h]\d\d(:\d\d)?|\d\d?([:.]\d\d)?[ap]\.?m"
)
_JOINER = re.compile("-(?:et-|and-)?")
_SENTENCE_END = re.compile("[.?!:…]")
Lists = dict[str, list[str]]


class Options(Struct):
    """docs/methods/trees-and-memory.md describes each."""

    kinds: list[Literal["number", "date", "name"]] = msgspec.field(
        default_factory=lambda: ["number", "date", "name"]
    )
    languages: list[Literal["en", "fr", "es", "de"]] = msgspec.field(default_factory=lambda: ["en"])
    lists: Lists | str = {}


class _Contents(Struct):
    kinds: list[str]
    labels: list[str]
    """Those of upstream entities that have a placeholder of their own."""
    phrases: dict[str, str]
    """The label of each task entity."""
    known: dict[str, str]
    """Each known word's kind, or "" for an ordinary word."""
    doubtful: list[str]


class EntityNormaliser:
    context_turns = 0

    def __init__(self, files: PartFiles) -> None:
        self._contents = contents = files.read_json(_CONTENTS, _Contents)
        self._doubtful = set(contents.doubtful)
        upstream = {label: kind for label, kind in _UPSTREAM.items() if kind in contents.kinds}
        self._upstream = upstream | {label: label for label in contents.labels}
        self._lengths: dict[str, set[int]] = {}
        for phrase in contents.phrases:
            first, *rest = phrase.split(" ")
            self._lengths.setdefault(first, set()).add(1 + len(rest))

    @classmethod
    def train(cls, job: TrainingJob) -> None:
        options = job.options(Options)
        lists = _read_lists(options.lists) if isinstance(options.lists, str) else options.lists
        phrases = {
            " ".join(_plain(split_marks(word)[1]) for word in phrase.split()): _label(label)
            for label, listed in lists.items()
            for phrase in listed
        }
        phrases.pop("", None)
        seen = {_label(e.label) for view in job.train for e in view.turn.entities or ()}
        labels = sorted(seen - _UPSTREAM.keys() | set(map(_label, lists)))
        known, doubtful = _names_and_ordinary_words(job.train), []
        by_language = msgspec.yaml.decode((package_files(__package__) / "words.yaml").read_bytes())
        for language in options.languages:
            for kind in (NUMBER, DATE):
                known |= dict.fromkeys(by_language[language][kind].split(), kind)
            doubtful += by_language[language]["doubtful"].split()
        job.files.write_json(
            _CONTENTS, _Contents([*options.kinds], labels, phrases, known, doubtful)
        )

    def normalise(self, turn: TurnView) -> list[str]:
        """A word keeps its punctuation. Later sources of labels override earlier ones."""
        pieces = [split_marks(word) for word in turn.words]
        plain = [_plain(core) for _, core, _ in pieces]
        labels = self._kinds(pieces, plain)
        for first, stop, label in (*self._found_upstream(turn), *self._listed(plain)):
            labels[first:stop] = [label] * (stop - first)
        return [
            f"{before}<{label}>{after}" if label and core else word
            for word, (before, core, after), label in zip(turn.words, pieces, labels)
        ]

    def _kinds(self, pieces: list[tuple[str, str, str]], plain: list[str]) -> list[str]:
        kinds = list(map(self._kind, plain, _marked_as_names(pieces)))
        sure = [
            kind in (NUMBER, DATE) and word not in self._doubtful
            for word, kind in zip(plain, kinds)
        ]
        for place, word in enumerate(plain):
            if word in self._doubtful and not any(sure[max(0, place - 1) : place + 2]):
                kinds[place] = ""
        return [kind if kind in self._contents.kinds else "" for kind in kinds]

    def _kind(self, word: str, capitalised: bool | None) -> str:
        known = self._contents.known
        if _DIGIT.search(word):
            return DATE if _DATE_IN_DIGITS.fullmatch(word) else NUMBER
        if "-" in word and all(known.get(part) == NUMBER for part in _JOINER.split(word)):
            return NUMBER
        return known.get(word, NAME if capitalised else "")

    def _found_upstream(self, turn: TurnView) -> Iterator[tuple[int, int, str]]:
        """A label that training never saw would only hide its words, so it is passed over."""
        if not turn.turn.entities:
            return
        starts, ends, covered = turn.starts, turn.ends, 0
        for entity in sorted(turn.turn.entities, key=lambda e: (e.start_char, -e.end_char)):
            first = max(covered, bisect_right(ends, entity.start_char))
            stop = bisect_left(starts, entity.end_char)
            if first < stop and (label := self._upstream.get(_label(entity.label))):
                yield first, stop, label
                covered = stop

    def _listed(self, plain: list[str]) -> Iterator[tuple[int, int, str]]:
        """From the left, the longest phrase that fits."""
        covered = 0
        for first, word in enumerate(plain):
            if first < covered or word not in self._lengths:
                continue
            for length in sorted(self._lengths[word], reverse=True):
                words = plain[first : first + length]
                if label := self._contents.phrases.get(" ".join(words)):
                    yield first, (covered := first + len(words)), label
                    break


def _plain(core: str) -> str:
    return core.lower().replace("’", "'")


def _label(label: str) -> str:
    return "_".join(label.lower().split())


def _marked_as_names(pieces: list[tuple[str, str, str]]) -> Iterator[bool | None]:
    """Whether each word has a name's capital, or None where any word would have one."""
    opens = True
    for before, core, after in pieces:
        capitalised = core[:1].isupper() and not core.isupper() and core[:2] not in ("I'", "I’")
        yield None if capitalised and (opens or before) else capitalised
        opens = bool(_SENTENCE_END.search(after or before * (not core)))


def _names_and_ordinary_words(views: list[TurnView]) -> dict[str, str]:
    """A name is a word that inside a sentence has a capital more often than not."""
    evidence: Counter[str] = Counter()
    for view in views:
        for first, stop in view.spans:
            pieces = [split_marks(word) for word in view.words[first:stop]]
            for (_, core, _), capitalised in zip(pieces, _marked_as_names(pieces)):
                evidence[_plain(core)] += {True: 1, None: 0, False: -1}[capitalised]
    return {
        word: NAME if score > 0 else ""
        for word, score in evidence.items()
        if not _DIGIT.search(word)
    }


def _read_lists(path: str) -> Lists:
    try:
        return msgspec.yaml.decode(Path(path).expanduser().read_bytes(), type=Lists)
    except OSError as error:
        raise SettingsError(
            f"entities: lists: {path}: {error.strerror}; name a YAML or JSON file."
        ) from None
    except msgspec.DecodeError as error:
        reason = " ".join(str(error).split())
        raise SettingsError(
            f"entities: lists: {path} must map each label to a list of phrases ({reason})."
        ) from None
