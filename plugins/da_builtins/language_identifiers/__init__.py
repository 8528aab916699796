"""The built-in language identifiers."""

from da_component.plugin import Plugin, hookimpl


@hookimpl
def register_language_identifiers() -> list[Plugin]:
    return [
        Plugin(
            "common-words",
            f"{__name__}.common_words:CommonWords",
            "Each language's common words and letters, with fastText's lid.176.",
        )
    ]
