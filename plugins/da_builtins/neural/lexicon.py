"""A word as rows of the recurrent encoder's table, whose sum is the word's vector.

The rows are the word itself, its first and last letters, its punctuation and its shape. All but
the first are hashed, so a misspelt or unseen word still resembles those that were seen.
"""

import re
import struct
import unicodedata
from collections.abc import Sequence
from zlib import crc32

from da_builtins.word_cache import WordCache

VOCABULARY = "vocabulary.json"
SLOTS = 5
SHAPES = 7
UNKNOWN_WORD = 0
_AFFIX_ROWS, _MARK_ROWS = 2048, 256
_PREFIXES = 1 + SHAPES
_SUFFIXES = _PREFIXES + _AFFIX_ROWS
_MARKS = _SUFFIXES + _AFFIX_ROWS
FIRST_WORD_ROW = _MARKS + _MARK_ROWS

_PLAIN = str.maketrans("’‘`´“”–—123456789", "''''\"\"--000000000")
_DRAWN_OUT = re.compile(r"(.)\1{2,}")
_CORE = re.compile(r"\w(?:.*\w)?", re.DOTALL)
_PLACEHOLDER = re.compile(r"[\[<{][\w -]+[\]>}]")
_USUAL = re.compile(r"([A-Za-z]+(?:['-][A-Za-z]+)?)([?!.,]?)").fullmatch
_STOPS = "?!.,-:;"
_pack = struct.Struct(f"<{SLOTS}i").pack


def _split_word(word: str) -> tuple[str, str]:
    if (usual := _USUAL(word)) and not _DRAWN_OUT.search(core := usual[1].lower()):
        return core, usual[2]
    return _split_any_word(word)


split_word = WordCache(_split_word).__getitem__
"""The word in lower case without its punctuation, and what matters of that punctuation."""


def _split_any_word(word: str) -> tuple[str, str]:
    plain = unicodedata.normalize("NFKC", word.translate(_PLAIN)).casefold()
    plain = _DRAWN_OUT.sub(r"\1\1", plain)
    found = _CORE.search(plain)
    core, after = (found[0], plain[found.end() :]) if found else (plain[:2], plain)
    if _PLACEHOLDER.match(plain):
        core = f"[{core}]"
    # Quotes, brackets and emoji beside a stop must not hide it.
    stop = ".." if ".." in after else next((mark for mark in _STOPS if mark in after), "")
    return core, stop or after.strip("\"')]}>")[:1]


def shape(word: str) -> int:
    if _PLACEHOLDER.match(word):
        return 6
    if word.islower():
        return 0
    if word.isupper():
        return 1 if sum(map(str.isupper, word)) == 1 else 2
    if word.lower() != word:
        return 3
    return 4 if any(map(str.isdigit, word)) else 5


class Lexicon:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        self.vocabulary = list(vocabulary)
        self.rows = FIRST_WORD_ROW + len(vocabulary)
        self._row_of = {word: row for row, word in enumerate(vocabulary, FIRST_WORD_ROW)}
        self._packed = WordCache(self._pack).__getitem__

    def pack(self, words: Sequence[str]) -> bytes:
        """`SLOTS` little-endian 32-bit rows for each word."""
        return b"".join(map(self._packed, words))

    def _pack(self, word: str) -> bytes:
        core, mark = split_word(word)
        return _pack(
            self._row_of.get(core, UNKNOWN_WORD),
            1 + shape(word),
            _PREFIXES + crc32(core[:3].encode()) % _AFFIX_ROWS,
            _SUFFIXES + crc32(core[-3:].encode()) % _AFFIX_ROWS,
            _MARKS + crc32(mark.encode()) % _MARK_ROWS,
        )
