"""The chat corpora label whole sentences, and loosely. Cut them and narrow their acts by form."""

import re
from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from da_component import Turn, Unit
from da_component.records.bare import bare_word
from recipes.en_general.written_text import turn_of

_CONTENT = ["statement", "request", "wh_question", "yes_no_question", "choice_question"]
_SOCIAL = {"greeting", "goodbye", "thanks", "apology"}
_STOCK = _SOCIAL | {"accept", "reject", "acknowledge", "assessment"}
_LONGEST_STOCK = 6
_CLAUSE = re.compile(
    r"(i|i'?m|i'?d|i'?ll|i'?ve|my|please|can|could|what|what's|when|where|how|that's|thats|this)\b"
)
_LEAD = r"(?:(?:and|also|so|now|but|then|actually|well),? )*"
_AUXILIARY = "is|are|was|were|do|does|did|will|would|has"
_FORMS = [
    (
        r"(?:i|we)(?: also| just)?(?: want| wanna| need|(?:'?d| would) like)\b(?!.* know)",
        ["request"],
    ),
    (r"(?:please|kindly|(?:can|could|will|would) (?:you|u)\b(?! like| tell| want))", ["request"]),
    (
        r"(?:what|when|where|which|who|why|how)\b(?! about| i\b).*",
        ["wh_question", "choice_question"],
    ),
    (
        rf"(?:{_AUXILIARY}) (?:i|you|it|they|there|the|my|that|this)\b",
        ["yes_no_question", "choice_question", "offer"],
    ),
]


class SentenceCutter:
    def __init__(self, phrases: Iterable[Unit], usage: Iterable[Unit]) -> None:
        """`phrases` say which wordings are stock openers and closers.

        One that more often begins a longer unit in `usage`, as "how do" does, is none.
        """
        alone, opening = Counter[str](), Counter[str]()
        for unit in usage:
            words = _key(unit.text.split()).split()
            alone[" ".join(words)] += 1
            if unit.acts[0] not in _STOCK:
                sizes = range(1, min(len(words), _LONGEST_STOCK + 1))
                opening.update(" ".join(words[:size]) for size in sizes)
        self._stock: dict[str, list[str]] = {}
        for unit in phrases:
            key = _key(unit.text.split())
            if key and unit.acts[0] in _STOCK and len(key.split()) <= _LONGEST_STOCK:
                self._stock[key] = list(dict.fromkeys([*self._stock.get(key, []), *unit.acts]))
        self._openers = {key for key in self._stock if alone[key] > opening[key]}

    def cut(self, turn: Turn) -> Turn:
        units = [part for unit in turn.units for part in self._parts(unit.text.split(), unit.acts)]
        return turn_of([_narrowed(unit) for unit in units], turn.speaker)

    def _parts(self, words: list[str], acts: list[str]) -> list[Unit]:
        if _key(words) not in self._stock:
            for at in range(min(_LONGEST_STOCK, len(words) - 1), 0, -1):
                if self._opens(words[:at], words[at:]):
                    opener, rest_acts = self._stock_unit(words[:at], acts)
                    return [opener, *self._parts(words[at:], self._acts(words[at:], rest_acts))]
            for at in range(max(1, len(words) - _LONGEST_STOCK), len(words)):
                if self._closes(words[:at], words[at:], acts):
                    closer, rest_acts = self._stock_unit(words[at:], acts)
                    return [*self._parts(words[:at], self._acts(words[:at], rest_acts)), closer]
        usual = [act for act in acts if act in self._acts(words, acts)]
        return [Unit(" ".join(words), act=usual or acts or None)]

    def _opens(self, opener: list[str], rest: list[str]) -> bool:
        if _key(opener) not in self._openers:
            return False
        if following := self._stock.get(_key(rest)):
            # "Yes, that's right" does one thing, and "ok bye" two.
            return not set(following) & set(self._stock[_key(opener)])
        return len(rest) > 1 and (opener[-1][-1] in ",.!" or bool(_CLAUSE.match(_key(rest))))

    def _closes(self, rest: list[str], closer: list[str], acts: list[str]) -> bool:
        act = self._stock.get(_key(closer), [""])[0]
        # "Later" and "night" close a chat only when they stand alone.
        plain = len(closer) > 1 or bool(re.search("bye|thank", _key(closer)))
        set_apart = rest[-1][-1] in ",.!" or (len(rest) > 2 and act in acts and plain)
        return act in ("thanks", "goodbye") and set_apart

    def _stock_unit(self, words: list[str], acts: list[str]) -> tuple[Unit, list[str]]:
        """The unit, and what the rest may be. If the label was this unit's, it says little more."""
        own = self._stock[_key(words)]
        if "accept" in own or "acknowledge" in own:
            own = [act for act in own if act in acts] or [*own, "accept", "acknowledge"]
        explained = set(own) & set(acts)
        rest = list(dict.fromkeys([*acts, *_CONTENT, "assessment"])) if explained else acts
        return Unit(" ".join(words), act=list(dict.fromkeys(own))), rest

    def _acts(self, words: list[str], otherwise: list[str]) -> list[str]:
        return self._stock.get(_key(words), otherwise)


def _narrowed(unit: Unit) -> Unit:
    for form, acts in _FORMS:
        if re.match(_LEAD + form, unit.text.lower()):
            return replace(unit, act=[act for act in unit.acts if act in acts] or unit.act)
    return unit


def _key(words: list[str]) -> str:
    return " ".join(filter(None, map(bare_word, words)))
