"""Patterns of keywords and gaps. A gap stands for one token or more.

A pattern and a unit are both strings with one character for each token, so `str.find` matches them.
"""

from collections.abc import Iterable

GAP, OTHER = "\0", "\1"
FIRST_KEYWORD = 2
# What a gap may become, by whether a gap is left before and after the new keyword.
FORMS = [("", ""), ("", GAP), (GAP, ""), (GAP, GAP)]


class Keywords:
    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens
        self._characters = {token: chr(code) for code, token in enumerate(tokens, FIRST_KEYWORD)}

    def encode(self, tokens: Iterable[str]) -> str:
        # A unit with no token, such as a lone mark read bare, still has to fill the root's gap.
        return "".join([self._characters.get(token, OTHER) for token in tokens]) or OTHER

    def show(self, pattern: str) -> str:
        """In the paper's notation, such as `< do you + >`."""
        tokens = (None if c == GAP else self.tokens[ord(c) - FIRST_KEYWORD] for c in pattern)
        shown = ("+" if t is None else f"'{t}'" if t in ("+", "<", ">") else t for t in tokens)
        return f"< {' '.join(shown)} >"


def refine(pattern: str, gap: int, form: int, keyword: str) -> str:
    """Put a keyword into the gap at this place."""
    before, after = FORMS[form]
    return pattern[:gap] + before + keyword + after + pattern[gap + 1 :]


def matches(pattern: str, unit: str) -> bool:
    if GAP not in pattern:
        return pattern == unit
    first, *middle, last = pattern.split(GAP)
    if not (unit.startswith(first) and unit.endswith(last)):
        return False
    # The earliest place for each run leaves the most room for the rest, so nothing is tried twice.
    position = len(first)
    for run in middle:
        found = unit.find(run, position + 1)
        if found < 0:
            return False
        position = found + len(run)
    return position < len(unit) - len(last)
