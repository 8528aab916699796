"""The built-in writers."""

from da_component.plugin import Plugin, hookimpl


@hookimpl
def register_writers() -> list[Plugin]:
    return []
