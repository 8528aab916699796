"""Words as symbols, in any language."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from unicodedata import category

from da_builtins.word_cache import WordCache

Tokenise = Callable[[str], list[str]]

START, END, BOUNDARY, _UNKNOWN, _NUMBER, _NAME = range(6)
_RESERVED = 6

# In Thai, Lao, Burmese, Khmer, kana and Han no space parts the words, so a character is a token.
_UNSPACED = re.compile("([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff])")


def split_marks(word: str) -> tuple[str, str, str]:
    """The punctuation before a word, the word itself, and the punctuation after it."""
    first, stop = 0, len(word)
    while stop and category(word[stop - 1])[0] == "P":
        stop -= 1
    while first < stop and category(word[first])[0] == "P":
        first += 1
    return word[:first], word[first:stop], word[stop:]


def marked_tokens(word: str) -> list[str]:
    """With its letter case and its punctuation."""
    before, core, after = split_marks(word)
    return [token for token in (before, *_pieces(core), after) if token]


def bare_tokens(word: str) -> list[str]:
    """As a recogniser gives it. A word of punctuation alone has no token."""
    return [token for token in _pieces(split_marks(word)[1].lower()) if token]


def has_marks(words: Iterable[str]) -> bool:
    return any(category(word[-1])[0] == "P" for word in words if word)


def recurring_tokens(words: Iterable[str], tokenise: Tokenise) -> list[str]:
    """Tokens that occur once stay unknown, which teaches a model where new ones turn up."""
    counts: Counter[str] = Counter()
    for word, count in Counter(words).items():
        for token in tokenise(word):
            counts[token] += count
    return sorted(token for token, count in counts.items() if count > 1)


class Vocabulary:
    def __init__(self, tokens: list[str], tokenise: Tokenise) -> None:
        self.size = _RESERVED + len(tokens)
        self.symbols = dict(zip(tokens, range(_RESERVED, self.size)))
        self._tokenise = tokenise
        self._remembered = WordCache(self._symbols_of)

    def encode(self, words: Iterable[str], symbols: list[int]) -> list[int]:
        """Append the words' symbols, and return the length of the list after each word."""
        remembered, ends = self._remembered, []
        for word in words:
            symbols += remembered[word]
            ends.append(len(symbols))
        return ends

    def _symbols_of(self, word: str) -> tuple[int, ...]:
        return tuple(self.symbols.get(token) or _shape(token) for token in self._tokenise(word))


def _pieces(core: str) -> list[str]:
    return [core] if core.isascii() else _UNSPACED.split(core.replace("’", "'"))


def _shape(token: str) -> int:
    return _NUMBER if token[0].isdigit() else _NAME if token[0].isupper() else _UNKNOWN
