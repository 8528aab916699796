"""Find code, JSON and tables, as people paste them.

Chat is looser than CommonMark: a fence opens or closes within a line, JSON has no fence and may be
cut short, and a table may lack its row of dashes or a blank line after it.
"""

import re
from collections.abc import Iterator

from da_component.records.words import Range
from da_component.tagging.structure.outline import Kind, Outline, overwritten

_FILLER = "x"
_FENCE = re.compile(r"`{3,}")
_CODE_SPAN = re.compile(r"(?<![`\w])`[^`\n]+`(?![`\w])")
_STRING = r"""(?:"(?:[^"\\\n]|\\.){0,200}"|'[^'\n]{0,200}')"""
_JSON_OPENING = re.compile(
    rf"(?<![\w\[])(?:\[\s*){{0,8}}"
    rf"(?:\{{\s*{_STRING}\s*:|\[\s*(?:{_STRING}\s*[,\]]|(?:-?\d[\d.]*|true|false|null)\s*,))"
)
# A string that is never closed ends with its line, so that nothing is scanned twice.
_JSON_TOKEN = re.compile(r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[][{}]|\n[^\S\n]*\n(?=[^\W\d])')
_ROWS = re.compile(r"(?:^(?:[^|│\n]*[|│].*|[^\S\n]*[+┌├└][-+=─┬┼┴┐┤┘]{3,}[^\S\n]*)\n?){2,}", re.M)
_RULE = re.compile(r"^(?=.*[-─]{2})[-─=:+|│┌┬┐├┼┤└┴┘ \t]+$", re.M)
_AFTER_COLON_OR_BREAK = re.compile(r"(?:\A|\n|[:：])[^\S\n]*\Z")
_LINE_END = re.compile(r"[^\S\n]*(?:\n|\Z)")
_LINE_START = re.compile(r"(?:\A|\n)[^\S\n]*\Z")
_LONGEST_INDENT = 40


def find_verbatim(text: str, outline: Outline) -> str:
    """Add them to the outline, and give the text with each as one plain word."""
    found = list(_fenced(text))
    for start, end in found:
        _add(text, start, end, "code", outline, "\n" in text[start:end])
    text = overwritten(text, found, _FILLER)

    found = list(_tables(text)) if "\n" in text else []
    for start, end in found:
        outline.add_unspoken(start, end, "table")
    text = overwritten(text, found, _FILLER)

    found = list(_json(text))
    for start, end in found:
        introduced = _precedes(_AFTER_COLON_OR_BREAK, text, start) and _LINE_END.match(text, end)
        _add(text, start, end, "JSON", outline, bool(introduced) or "\n" in text[start:end])
    text = overwritten(text, found, _FILLER)

    found = [span.span() for span in _CODE_SPAN.finditer(text)]
    for start, end in found:
        _add(text, start, end, "code", outline, False)
    return overwritten(text, found, _FILLER)


def _add(text: str, start: int, end: int, kind: Kind, outline: Outline, is_block: bool) -> None:
    """Within a sentence, it is a part of that sentence."""
    if is_block or (_precedes(_LINE_START, text, start) and _LINE_END.match(text, end)):
        outline.add_unspoken(start, end, kind)
    else:
        outline.uncut.append((start, end))


def _precedes(pattern: re.Pattern[str], text: str, position: int) -> bool:
    return bool(pattern.search(text, max(0, position - _LONGEST_INDENT), position))


def _fenced(text: str) -> Iterator[Range]:
    opening = None
    for fence in _FENCE.finditer(text):
        following = text[fence.end() : fence.end() + 1]
        if opening is None:
            opening = fence
        elif len(fence[0]) >= len(opening[0]) and not (following.isalnum() or following == '"'):
            yield opening.start(), fence.end()
            opening = None
    if opening and _precedes(_LINE_START, text, opening.start()):
        yield opening.start(), len(text)


def _tables(text: str) -> Iterator[Range]:
    """Lines with bars, of which one is a rule or all have a bar at each end."""
    for rows in _ROWS.finditer(text):
        lines = [line.strip() for line in rows[0].split("\n") if line]
        if _RULE.search(rows[0]) or all(line[0] == line[-1] == "|" for line in lines):
            yield rows.start(), rows.start() + len(rows[0].rstrip())


def _json(text: str) -> Iterator[Range]:
    """To the closing bracket. Failing that, to the next paragraph of prose or the end."""
    end = 0
    while opening := _JSON_OPENING.search(text, end):
        depth, end = 0, len(text)
        for token in _JSON_TOKEN.finditer(text, opening.start()):
            mark = text[token.start()]
            depth += (mark in "[{") - (mark in "]}")
            if mark == "\n" or not depth:
                end = token.start() if mark == "\n" else token.end()
                break
        yield opening.start(), end
