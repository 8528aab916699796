import pytest

from da_component.contracts.registry import installed
from da_component.files.inputs import formats
from da_component.plugin import Plugin, Recognition, Word, hookimpl


class Counting:
    """Hears a word in every half second, and keeps the clips that it was given."""

    clips = None
    stop_after = None

    def __init__(self, model):
        self.word = model or "word"

    def recognise(self, clip):
        if len(self.clips) == self.stop_after:
            raise KeyboardInterrupt
        self.clips.append(clip)
        halves = range(len(clip.samples) // 8000)
        return Recognition([Word(self.word, n / 2, n / 2 + 0.5) for n in halves], "de")


class Hooks:
    @hookimpl
    def register_recognisers(self):
        return [Plugin("counting", Counting)]


@pytest.fixture
def counting(monkeypatch):
    monkeypatch.setattr(Counting, "clips", [])
    installed().add(Hooks(), __name__)
    yield Counting
    installed.cache_clear()
    formats.cache_clear()
