"""Registers the plugins. Every start of da-component imports this module, so keep it light."""

from da_component import Plugin, hookimpl


@hookimpl
def register_segmenters() -> list[Plugin]:
    return [Plugin("ending", "da_example.ending:EndingSegmenter", "Cuts by how a word ends.")]


@hookimpl
def register_classifiers() -> list[Plugin]:
    return [Plugin("opening", "da_example.opening:OpeningClassifier", "Goes by the first words.")]
