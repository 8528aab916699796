"""The built-in readers of transcript files."""

from da_component.plugin import Plugin, hookimpl


@hookimpl
def register_formats() -> list[Plugin]:
    return []
