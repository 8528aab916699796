"""Find paragraphs, list items, headings and emphasis."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

from da_component.tagging.structure.outline import Outline
from da_component.tagging.structure.verbatim import find_verbatim

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

BULLETS = "•◦▪▫‣⁃●○■□►▶➤→·・"
_EMOJI = "[\u2600-\u27bf\u2b50\U0001f300-\U0001faff]\ufe0f?"
_LINE_BREAK = re.compile("\r{1,2}\n|[\r\x85\u2028\u2029]")
_QUOTE = re.compile(r"(?:[^\S\n]*>(?=[\s>]|$))*[^\S\n]*")
_MARKER = re.compile(
    rf"(?:[-*+–—]\s+(?:\[[ xX]\]\s+)?|-(?=[^\W\d])|[{BULLETS}]\s*|(?P<emoji>{_EMOJI})\s+"
    r"|(?:\*\*)?\(?(?:(?P<number>\d{1,3})"
    r"(?:[.)](?:\*\*)?(?:\s+|(?=[^\W\d]))|[、．）]\s*|\ufe0f?\u20e3\s*)"
    r"|(?P<letter>[a-zA-Z])[.)]\s+))(?=\S)"
)
_NUMBER_IN_LINE = re.compile(r"(?:^|(?<=[.:!?] ))\(?(\d{1,2})[.)] (?=\S)", re.M)
_HEADING = re.compile(r"(?:#{2,6}\s+|#\s+(?![a-z]))(?=\S)")
_RULE = re.compile(r"--+|==+|[-*_](?: ?[-*_]){2,}")
_BOLD_LINE = re.compile(rf"(?:{_EMOJI}\s*)?\*\*[^*]{{1,80}}(?<![.?!。？！])\*\*:?\s*")
_LABEL_AND_VALUE = re.compile(r":\s+\w")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,2})(?=[^\s*_])[^*_\n]+(?<=\S)(\1)(?![\w*])")
_CODE_SIGN = re.compile(r"[{}]|;$|\w\(|\s=\s|\s--?[a-z]|^\s*\$ ", re.M)
_SENTENCE_END = tuple(".?!:。？！：")
_SHORTEST_WRAPPED_LINE = 60
# The parser drops what is nested more deeply than this allows.
_DEEPEST_MARGIN = 16


def find_outline(text: str) -> Outline:
    outline = Outline()
    text = _LINE_BREAK.sub(lambda found: "\n".rjust(len(found[0])), text)
    text = find_verbatim(text, outline)
    lines = _Lines(text)
    if "\n" in text.strip() or text.startswith("##"):
        _add_blocks(lines, outline)
    for line, marker in lines.markers.items():
        outline.breaks.append(lines.starts[line])
        outline.markup.append((lines.starts[line], lines.starts[line] + marker.end()))
    for number in _numbers_in_line(text):
        outline.breaks.append(number.start())
        outline.markup.append(number.span())
    for emphasis in _EMPHASIS.finditer(text):
        outline.markup += emphasis.span(1), emphasis.span(2)
    return outline


class _Lines:
    def __init__(self, text: str) -> None:
        self.whole = text.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.whole)]
        self.margins = [quote[0] if (quote := _QUOTE.match(line)) else "" for line in self.whole]
        """Each line's indent and marks of quotation."""
        self.texts = [
            line[len(margin) :].rstrip() for line, margin in zip(self.whole, self.margins)
        ]
        self.markers = self._find_markers()

    def _find_markers(self) -> dict[int, re.Match[str]]:
        """A marker that could also begin a sentence counts only beside others of its list."""
        found = {
            line: marker
            for line, (whole, margin) in enumerate(zip(self.whole, self.margins))
            if (marker := _MARKER.match(whole, len(margin))) and not _RULE.fullmatch(whole.strip())
        }
        places = {_place(marker) for marker in found.values()}
        emoji = sum(bool(marker["emoji"]) for marker in found.values())
        bullets = sum(not marker.lastgroup for marker in found.values())

        def counts(line: int, marker: re.Match[str]) -> bool:
            if marker["emoji"]:
                return emoji > 1
            place = _place(marker)
            if place is not None and not places.isdisjoint((place - 1, place + 1)):
                return True
            if marker["letter"] or (place not in (None, 1) and ")" not in marker[0]):
                return False
            if place is None and (bullets > 1 or marker[0][0] in BULLETS):
                return True
            # A wrapped line may well begin with a dash.
            above = self.texts[line - 1] if line else ""
            return not above or above.endswith(_SENTENCE_END) or line - 1 in found

        return {line: marker for line, marker in found.items() if counts(line, marker)}

    def as_commonmark(self) -> str:
        """With every list's marker as a dash, and with nothing else that would pass for one."""
        lines = []
        for line, (margin, text) in enumerate(zip(self.margins, self.texts)):
            if line in self.markers:
                text = "- x"
            elif text and not (_HEADING.match(text) or _RULE.fullmatch(text) or text[:3] == "~~~"):
                text = "x"
            lines.append(margin[:_DEEPEST_MARGIN] + text)
        return "\n".join(lines)


def _place(marker: re.Match[str]) -> int | None:
    """An item's place in its list. Letters are counted apart from numbers."""
    if marker["letter"]:
        return -ord(marker["letter"])
    return int(marker["number"]) if marker["number"] else None


def _numbers_in_line(text: str) -> Iterator[re.Match[str]]:
    """A list that has lost its line breaks: 1, 2 and so on, each where a sentence may begin."""
    run: list[re.Match[str]] = []
    for found in _NUMBER_IN_LINE.finditer(text):
        if int(found[1]) == 1:
            run = [found]
        elif run and int(found[1]) == len(run) + 1:
            run.append(found)
            yield from run if len(run) == 2 else [found]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # Tagging starts sooner without it.

    # People indent what is no code, and the parser is asked for blocks alone.
    return MarkdownIt("commonmark").disable(["code", "html_block", "reference", "inline"])


def _add_blocks(lines: _Lines, outline: Outline) -> None:
    starts, in_item = lines.starts, 0
    outline.markup += ((start, start + len(m)) for start, m in zip(starts, lines.margins) if m)
    for token in _parser().parse(lines.as_commonmark()):
        if token.type in ("list_item_open", "list_item_close"):
            in_item += token.nesting
        if not token.map or token.type == "inline":
            continue
        first, stop = token.map
        start, end = starts[first], starts[stop] - 1
        outline.breaks += start, end
        if token.type == "fence":
            outline.add_unspoken(start, end, "code")
        elif token.type == "hr":
            outline.markup.append((start, end))
        elif token.type == "heading_open" and token.markup[0] == "#":
            outline.add_unspoken(start, end, "heading")
            outline.markup.append((start, start + lines.whole[first].find("#") + len(token.markup)))
        elif token.type == "heading_open":
            # Dashes under a line also part a message from its signature.
            outline.markup.append((starts[stop - 1], end))
            if token.markup == "=" and stop - first == 2:
                outline.add_unspoken(start, end, "heading")
        elif token.type == "paragraph_open":
            _add_paragraph(lines, range(first, stop), bool(in_item), outline)


def _add_paragraph(lines: _Lines, own: range, in_item: bool, outline: Outline) -> None:
    starts, margins, texts = lines.starts, lines.margins, lines.texts
    indented = all(margins[line].startswith(("    ", "\t")) for line in own)
    if indented and not in_item and _CODE_SIGN.search("\n".join(texts[own.start : own.stop])):
        outline.add_unspoken(starts[own.start], starts[own.stop] - 1, "code")
        return
    for line in own:
        text, above = texts[line], texts[line - 1] if line > own.start else ""
        wrapped = len(above) >= _SHORTEST_WRAPPED_LINE and not above.endswith(_SENTENCE_END)
        if line not in lines.markers and not wrapped and _is_bold_heading(lines, line):
            outline.add_unspoken(starts[line], starts[line + 1] - 1, "heading")
        elif above and not margins[line]:
            # CommonMark would take such a line for more of the item or quotation above.
            after_item = in_item and not wrapped and not text[:1].islower()
            if after_item or ">" in margins[line - 1]:
                outline.breaks.append(starts[line])
                in_item = False


def _is_bold_heading(lines: _Lines, line: int) -> bool:
    text = lines.texts[line]
    if not _BOLD_LINE.fullmatch(text) or _LABEL_AND_VALUE.search(text):
        return False
    return any(lines.texts[line + 1 : line + 3])
