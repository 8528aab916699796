"""Weigh a turn's words, its spelling and the language that was expected."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from heapq import nlargest
from math import log

from da_builtins.language_identifiers.letters import Letters
from da_builtins.language_identifiers.spelling import spelling_probabilities
from da_builtins.language_identifiers.tokens import (
    INTERNATIONAL,
    LATIN,
    prose_of,
    script_of,
    words_of,
)
from da_builtins.language_identifiers.word_lists import WordList, shipped_lists

# In nats. `python -m recipes.identifier_figures` shows what a change does.
_UNKNOWN_WORD_RARITY = 11.0
_FOR_EXPECTED = 4.0
_FOR_ENGLISH = 1.5
_FOR_LISTED = 6.0
_AGAINST_OTHER_SCRIPT = 8.0
_AGAINST_LATIN_LOAN = 1.0

_CANDIDATES_BY_LETTERS = 3
_SPELLING_FLOOR = 0.002
# For one word, its frequencies tell more: fastText takes "Non." for English.
_SPELLING_OF_LISTED_WORD = 0.3
# Typos and jargon are unknown to any list.
_LEAST_UNKNOWN = 0.06
_UNKNOWN_WITHOUT_LIST = log(0.7)

# With less, a word may be in a list only because some text quoted another language.
_USUAL_GAIN = 2.5
_REPLY_WORDS = 2
_NAME_WORDS, _BARE_NAME_WORDS = 6, 3
_NAME_LETTERS, _PARTICLE_LETTERS = 16, 3


class Evidence:
    """Naive Bayes over the word lists, joined to fastText, which is weak on a few words."""

    def __init__(self, listed: Collection[str], own: Mapping[str, WordList]) -> None:
        self._listed, self._letters = listed, Letters()
        self._unknown: dict[str, float] = {}
        self._scripts: dict[str, set[str]] = {}
        self._gains: dict[str, tuple[tuple[str, float], ...]] = {}
        for language, words in (*shipped_lists().items(), *own.items()):
            self._add(language, words)
        self._listed_scripts = {s for key in listed for s in self._scripts.get(key, ())}

    def language(self, text: str, expected: str | None) -> str | None:
        neutral = expected if expected in self._listed else None
        prose = prose_of(text)
        words = [word for word in words_of(prose) if word.lower() not in INTERNATIONAL]
        if all(len(word) == 1 and word.isascii() for word in words):  # As "y", or "B 4".
            return neutral
        if neutral and neutral != "en" and self._could_be_a_reply_in(neutral, words):
            return neutral
        scripts = Counter(map(script_of, words))
        scores, known_in = self._scores(prose, words, scripts, expected)
        best = max(scores, key=scores.__getitem__)
        if not _may_be_a_name(words, prose):
            if best in self._listed or best == expected:
                return best
            return max(self._around_a_name(words), key=scores.__getitem__, default=best)
        if best == expected and best in known_in and len(words) == 1:
            return best
        if LATIN not in scripts and scripts.keys().isdisjoint(self._listed_scripts):
            # The model could not read it even as a name, so it takes a sign that it is one.
            is_name = words[-1].istitle() if len(words) > 1 else False
            return neutral if is_name or (neutral and best not in known_in) else best
        # A name's spelling tells where the family is from, and not what its bearer speaks.
        best = max(self._listed, key=scores.__getitem__)
        return best if best in known_in or LATIN not in scripts else neutral

    def _could_be_a_reply_in(self, language: str, words: Sequence[str]) -> bool:
        """As "no" is in Spanish, although its spelling is as English as can be."""
        return len(words) <= _REPLY_WORDS and all(self._gain(language, word) for word in words)

    def _around_a_name(self, words: Sequence[str]) -> list[str]:
        """The listed languages that have every word but a few together, which may be a name."""
        languages = []
        for language in self._listed:
            known = [self._gain(language, word) >= _USUAL_GAIN for word in words]
            first = known.index(False) if False in known else 0
            stop = first + known.count(False)
            name, rest = words[first:stop], [*words[:first], *words[stop:]]
            if not rest or len(name) > _BARE_NAME_WORDS or any(known[first:stop]):
                continue
            capitals = all(word[0].isupper() for word in name) and stop > 1
            if capitals or len(rest) > 2 or (len(rest) > 1 and _scripts_differ(name, rest)):
                languages.append(language)
        return languages

    def _gain(self, language: str, word: str) -> float:
        return dict(self._gains.get(word.lower(), ())).get(language, 0.0)

    def _add(self, language: str, words: WordList) -> None:
        unknown = self._unknown.setdefault(language, log(max(words.unknown, _LEAST_UNKNOWN)))
        self._scripts.setdefault(language, set()).update(words.scripts)
        for rarity, group in words.by_rarity.items():
            entry = ((language, max(0.5, _UNKNOWN_WORD_RARITY - rarity - unknown)),)
            for word in group.split():
                self._gains[word] = self._gains.get(word, ()) + entry

    def _scores(
        self, prose: str, words: Sequence[str], scripts: Counter[str], expected: str | None
    ) -> tuple[dict[str, float], Collection[str]]:
        """For each likely language. Also the languages that have any of the words."""
        gains: dict[str, float] = {}
        counted, strange = 0, []
        for place, word in enumerate(words):
            found = self._gains.get(word.lower(), ())
            # An unknown word with a capital may be a name, and then it counts against no language.
            maybe_name = place and word[0].isupper()
            counted += bool(found) or not maybe_name
            for language, gain in (known := dict(found)).items():
                gains[language] = gains.get(language, 0.0) + gain
            if not maybe_name and len(word) > 2 and known.keys().isdisjoint(self._listed):
                strange.append(word.lower())
        letters = self._letters.log_ratios(strange)
        by_letters = nlargest(_CANDIDATES_BY_LETTERS, letters, key=letters.__getitem__)
        spelling = spelling_probabilities(prose)
        weight = (
            _SPELLING_OF_LISTED_WORD if len(words) == 1 and gains else min(len(words), 8) ** 0.5
        )
        scores = {}
        for language in dict.fromkeys(
            (*self._listed, *spelling, *gains, *by_letters, expected or "en")
        ):
            scores[language] = (
                gains.get(language, 0.0)
                + counted * self._unknown.get(language, _UNKNOWN_WITHOUT_LIST)
                + letters.get(language, 0.0)
                + weight * log(spelling.get(language, 0.0) + _SPELLING_FLOOR)
                + self._prior(language, expected)
                - self._script_cost(language, scripts)
            )
        return scores, gains

    def _prior(self, language: str, expected: str | None) -> float:
        """A refusal takes more evidence than a choice among the listed languages, but only once."""
        if language == expected:
            return _FOR_LISTED + _FOR_EXPECTED
        return (_FOR_LISTED + _FOR_ENGLISH * (language == "en")) * (language in self._listed)

    def _script_cost(self, language: str, scripts: Counter[str]) -> float:
        cost = 0.0
        if own := self._scripts.get(language):
            for script, count in scripts.items():
                if script not in own:
                    cost += count * (
                        _AGAINST_LATIN_LOAN if script == LATIN else _AGAINST_OTHER_SCRIPT
                    )
        return cost


def _scripts_differ(some: Sequence[str], others: Sequence[str]) -> bool:
    return set(map(script_of, some)).isdisjoint(map(script_of, others))


def _may_be_a_name(words: Sequence[str], text: str) -> bool:
    """As "Kim", "Ana de la Cruz", or in a careless or caseless hand "ana cruz"."""
    if len(words) > _NAME_WORDS or max(map(len, words)) > _NAME_LETTERS:
        return False
    if words[0][0].isupper() and words[-1][0].isupper():
        return all(word[0].isupper() or len(word) <= _PARTICLE_LETTERS for word in words)
    return len(words) <= _BARE_NAME_WORDS and text == text.lower() and "?" not in text
