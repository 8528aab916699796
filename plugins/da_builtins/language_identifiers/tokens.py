"""The words of a text that can tell its language."""

import re
from unicodedata import name, normalize

# Enough to tell any language, so that a long turn costs no more than a short one.
MOST_CHARACTERS = 300

LATIN = "LATIN"

# People write these in every language.
_INTERNATIONAL = "ok okay okey oke oki okk k kk hm hmm hmmm mm mmm mhm ah aha oh uh um haha lol xd"
INTERNATIONAL = frozenset(_INTERNATIONAL.split())

_UNSPACED = "\u3041-\u30fa\u30fc\u3400-\u9fff"
# `\w` leaves out vowel signs, in these scripts and others.
_SIGNS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31-\u0ecd\u102b-\u103e\u17b6-\u17d3"  # noqa: E501
_LETTER = rf"[^\W\d_{_UNSPACED}]"
# It takes milliseconds to compile, so that waits until plain English does not settle a turn.
_WORD = rf"[{_UNSPACED}]|{_LETTER}(?:{_LETTER}|[{_SIGNS}])*"
_NO_LANGUAGE = re.compile(
    r"```.*?(?:```|$)|`[^`]*`|\{.*\}|<[^<>]*>"  # Code, JSON and markup.
    r"|(?<![!-~])[!-~]*?(?:\w[@_=\\]\w|\w\.[a-z]|://|[A-Za-z]\d|\d[A-Za-z])[!-~]*",  # Addresses.
    re.DOTALL | re.ASCII,
)
_STRETCHED = re.compile(r"([a-zA-Z])\1\1\1+")
_LOWER_LETTERS = bytes(
    ord(letter.lower() if letter.isalpha() else " ") for letter in map(chr, range(128))
).ljust(256)


def prose_of(text: str) -> str:
    """The start of the text on one line, without code, addresses and ids."""
    prose = _STRETCHED.sub(r"\1", _NO_LANGUAGE.sub(" ", text[:MOST_CHARACTERS]))
    return " ".join(normalize("NFKC", prose).split())


def words_of(prose: str) -> list[str]:
    """In their own letter case. Each Chinese or Japanese character is one."""
    return re.findall(_WORD, prose)


def script_of(word: str) -> str:
    """As Unicode names it, such as "CYRILLIC"."""
    return LATIN if word[0] < "\u0370" else name(word[0], "").partition(" ")[0].partition("-")[0]


def quick_words(text: str) -> list[str]:
    """In lower case, and at a tenth of the cost, since it leaves in whatever has letters."""
    text = text[:MOST_CHARACTERS]
    if text.isascii():
        return text.encode().translate(_LOWER_LETTERS).decode().split()
    return words_of(text.lower())
