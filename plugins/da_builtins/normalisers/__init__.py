"""The built-in normalisers."""

from da_component.plugin import Plugin, hookimpl


@hookimpl
def register_normalisers() -> list[Plugin]:
    return [
        Plugin(
            "entities",
            f"{__name__}.entities:EntityNormaliser",
            "Placeholders for numbers, dates and names.",
        ),
    ]
