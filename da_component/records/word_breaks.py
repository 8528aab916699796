"""Where a word ends although no space follows it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Literal

WordBreaks = Literal["spaces", "marks"]
"""With "marks", a word may also end at a mark, and each Chinese or Japanese character is one."""

_UNSPACED = "\u3005-\u3007\u3041-\u3098\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9d\U00020000-\U0003ffff"  # noqa: E501
_WIDE_STOPS = "。，、！？；：…～｡､"
_OPENERS = "「『（【《〈“‘(\\[¿¡"
_LETTER = r"[^\W\d_]"

# Most text has no such place, and this is the only test that it pays for.
_IN_ASCII = re.compile(r"[.,;:!?][A-Za-z]").search
_ADDRESS_OR_CODE = re.compile(r"://|www\.|\w@\w|[=_`\\{}<>]|\w/\w.*\?", re.ASCII)
# Such wide ranges take milliseconds to compile, which a program that sees only ASCII is spared.
_compiled = cache(re.compile)
_ONE_UNSPACED = f"[{_UNSPACED}]"
_WIDE_BREAK = (
    rf"(?<![{_OPENERS}])(?=[{_OPENERS}]{{0,3}}[{_UNSPACED}])"
    rf"|(?<=[{_UNSPACED}{_WIDE_STOPS}])(?=[{_OPENERS}]{{0,3}}\w)"
)
_MARK_BREAK = re.compile(rf"(?:(?<=\w)|(?<=\w[\"')]))[.,;:!?،؛؟]+(?=[¿¡]?{_LETTER})")


def split_words(text: str, breaks: WordBreaks) -> list[str]:
    """The words with their punctuation. Together they are the text without its white space."""
    pieces = text.split()
    if breaks == "spaces" or (text.isascii() and not _IN_ASCII(text)):
        return pieces
    return [word for piece in pieces for word in _split_piece(piece)]


def is_unspaced(word: str) -> bool:
    """Whether a word is in a script that is written without spaces."""
    return not word.isascii() and bool(_compiled(_ONE_UNSPACED).search(word))


def join_words(words: Iterable[str]) -> str:
    """With a space between words, except in a script that is written without."""
    parts: list[str] = []
    for word in words:
        if parts and not (is_unspaced(word) or (is_unspaced(parts[-1]) and word[0].isalnum())):
            parts.append(" ")
        parts.append(word)
    return "".join(parts)


def _split_piece(piece: str) -> Iterator[str]:
    for part in [piece] if piece.isascii() else filter(None, _compiled(_WIDE_BREAK).split(piece)):
        start = 0
        if not part.isalnum() and not _ADDRESS_OR_CODE.search(part):
            for marks in _MARK_BREAK.finditer(part):
                if _ends_word(part, marks):
                    yield part[start : marks.end()]
                    start = marks.end()
        yield part[start:]


def _ends_word(piece: str, marks: re.Match[str]) -> bool:
    """A lone stop or colon also stands inside "example.com", "e.g." and "U.S.A."."""
    if marks[0] not in ".:":
        return True
    before = piece[max(0, marks.start() - 2) : marks.start()]
    after = piece[marks.end() : marks.end() + 2]
    ends_plainly = len(before) == 2 and before.isalnum() and not before.isupper()
    return ends_plainly and (after.istitle() or after[0] in "¿¡")
