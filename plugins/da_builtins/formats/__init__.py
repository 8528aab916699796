"""The built-in readers of transcript files."""

from da_component.plugin import Plugin, hookimpl

# In the order in which they are asked whether a file is theirs.
_FORMATS = [
    ("jsonl", "jsonl:DialogLines", "Dialog JSONL: a dialog a line."),
    ("transcript", "transcript:Transcript", "Plain text, as `Name: words`, with or without times."),
]


@hookimpl
def register_formats() -> list[Plugin]:
    return [Plugin(name, f"{__name__}.{target}", summary) for name, target, summary in _FORMATS]
