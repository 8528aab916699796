"""Readers of published corpora, in their publishers' layouts."""

from da_component.plugin import Plugin, hookimpl


@hookimpl
def register_corpora() -> list[Plugin]:
    return []
