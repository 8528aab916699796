"""The words of a message's content, which may be a list of parts with pictures and tools."""

import re
from typing import Any

from da_builtins.formats.accounting import Reading, check
from da_builtins.formats.paths import Steps
from da_component.plugin import InputError, ReadOptions

_KEYS = ("text", "transcript", "refusal", "value", "parts", "content")
_SOUND = ("audio", "input_audio", "data")
_NOT_SAID = re.compile(
    r"tool|function|thinking|thought|reasoning|image|file|document|search|code|asset|context"
    r"|inline|video"
)
_CLOSING_MARKS = ".,;:!?)]}%…。，！？"
_DEEPEST = 5


def text_of(content: Any, joiner: str | None, path: Steps) -> str:
    if type(content) is str:
        return content
    if content is None:
        return ""
    if type(content) not in (list, dict):
        raise InputError(f"its `{'.'.join(path)}` is not text; put it in quotes.")
    pieces: list[str] = []
    cited = False
    for part, text in _parts(content, path):
        # A cited passage is a part of its own, also in the middle of a sentence.
        cited, follows_citation = type(part) is dict and bool(part.get("citations")), cited
        if pieces and joiner is None and not (cited or follows_citation):
            apart = pieces[-1][-1].isspace() or text[0].isspace() or text[0] in _CLOSING_MARKS
            pieces.append("" if apart else "\n")
        elif pieces:
            pieces.append(joiner or "")
        pieces.append(text)
    return "".join(pieces)


def _parts(content: Any, path: Steps, depth: int = 0) -> list[tuple[Any, str]]:
    found: list[tuple[Any, str]] = []
    for part in content if type(content) is list else [content]:
        if type(part) is str:
            found += [(part, part)] * bool(part)
        elif type(part) is dict and not _is_unsaid(part, listed=part is not content):
            key = next((key for key in _KEYS if part.get(key) is not None), None)
            if key and depth < _DEEPEST:
                found += [(part, text) for _, text in _parts(part[key], (*path, key), depth + 1)]
            else:
                rest = {key: value for key, value in part.items() if key not in _SOUND}
                check(Reading(wordless=[("", {".".join(path): rest})]), ReadOptions())
                untyped = part is content and not depth and "type" not in part
                if untyped or part.get("type") == "text":
                    raise InputError(f"its `{'.'.join(path)}` is not text; put it in quotes.")
    return found


def without_unsaid(node: Any, depth: int = 0) -> Any:
    """A message without the parts that say themselves that they are no speech."""
    if depth < _DEEPEST and type(node) is dict:
        return {key: without_unsaid(value, depth + 1) for key, value in node.items()}
    if type(node) is list:
        return [
            part for part in node if type(part) is not dict or not _is_unsaid(part, listed=True)
        ]
    return node


def _is_unsaid(part: dict[str, Any], listed: bool) -> bool:
    kind = part.get("type") or part.get("content_type")
    if part.get("thought") is True:
        return True
    if kind is None and listed and all(part.get(key) is None for key in _KEYS):
        # Gemini and Bedrock name a part's kind by the key of its object.
        return any(type(v) is dict and _NOT_SAID.search(key.lower()) for key, v in part.items())
    # Telegram's `code` is a style of the sentence's own words.
    return type(kind) is str and kind != "code" and bool(_NOT_SAID.search(kind))
