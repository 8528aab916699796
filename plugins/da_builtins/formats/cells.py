"""The text of a table's cell or a message's key, where it is HTML or holds its own speakers."""

import re
from collections.abc import Sequence
from html.parser import HTMLParser

from msgspec.structs import replace

from da_builtins.formats.transcript import read_transcript
from da_component.plugin import Dialog, InputError, ReadOptions, Turn, located

_HTML = re.compile(r"\s*<(?:p|div|span|html|body)[\s>]", re.IGNORECASE)
_BLOCKS = frozenset(["p", "div", "br", "li", "tr", "blockquote", "h1", "h2", "h3", "pre"])


class _Words(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._hidden = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._hidden = tag in ("style", "script", "title")
        self.pieces.append("\n" * (tag in _BLOCKS) or " " * (tag == "td"))

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        self.pieces.append("\n" * (tag in _BLOCKS))

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.pieces.append(data.replace("\n", " "))


def are_html(texts: Sequence[str]) -> bool:
    """Ticket systems wrap every message so. A person who pastes HTML does it only now and then."""
    filled = list(filter(None, texts[:100]))
    return sum(1 for text in filled if _is_html(text)) > max(1, len(filled) / 2)


def _is_html(text: str) -> bool:
    return bool(_HTML.match(text)) and text.rstrip().endswith(">")


def without_html(text: str) -> str:
    if not _is_html(text):
        return text
    parser = _Words()
    try:
        parser.feed(text)
        parser.close()
    except AssertionError:  # So the parser refuses a broken `<![` section.
        raise InputError(f"the HTML of {text[:40]!r} is broken; mend it.") from None
    lines = (" ".join(line.split()) for line in "".join(parser.pieces).split("\n"))
    return "\n".join(filter(None, lines))


def with_described_speakers(dialog: Dialog, options: ReadOptions) -> list[Dialog]:
    """With `--speaker` or `--pattern`, each text is one named turn or else a whole conversation."""
    if not (options.speakers or options.patterns) or any(turn.speaker for turn in dialog.turns):
        return [dialog]
    inner: list[tuple[Turn, Dialog]] = []
    for turn in dialog.turns:
        with located(repr(turn.text[:40])):
            inner += [(turn, each) for each in read_transcript(turn.text, options)]
    if all(len(each.turns) == 1 for _, each in inner):
        said = ((turn, each.turns[0]) for turn, each in inner)
        turns = [replace(turn, text=own.text, speaker=own.speaker) for turn, own in said]
        return [replace(dialog, turns=turns)]
    return [_whole(turn, each, dialog) for turn, each in inner]


def _whole(turn: Turn, dialog: Dialog, outer: Dialog) -> Dialog:
    extra = (outer.extra or {}) | (dialog.extra or {}) | (turn.extra or {})
    extra = {f"own:{k}" if k in ("audio", "turns") else k: v for k, v in extra.items()}
    return replace(dialog, id=turn.id if outer.id is None else outer.id, extra=extra or None)
