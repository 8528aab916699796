"""The built-in models of how turns follow each other: sequences of acts, and links."""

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


@hookimpl
def register_annotators() -> list[Plugin]:
    return [
        Plugin(
            "linker",
            "da_builtins.linker.annotator:Linker",
            "Links replies to questions, and keeps what is open and what was promised.",
        ),
    ]
