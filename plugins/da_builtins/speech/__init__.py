"""Recordings as input: the format that transcribes them, and the built-in recogniser."""

from da_component.plugin import Plugin, hookimpl


@hookimpl
def register_formats() -> list[Plugin]:
    return [Plugin("recording", f"{__name__}.format:Recordings", "Audio or video, transcribed.")]


@hookimpl
def register_recognisers() -> list[Plugin]:
    return [Plugin("faster-whisper", f"{__name__}.whisper:FasterWhisper", "Whisper, run locally.")]
