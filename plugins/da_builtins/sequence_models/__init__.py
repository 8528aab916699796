"""The built-in models of act sequences."""

from da_component.plugin import Plugin, hookimpl


@hookimpl
def register_sequence_models() -> list[Plugin]:
    return [
        Plugin(
            "polygram",
            f"{__name__}.polygram:ActPolygram",
            "A polygram over acts and speaker changes.",
        ),
    ]
