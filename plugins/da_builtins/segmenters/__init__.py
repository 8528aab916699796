"""The built-in segmenters."""

from importlib.util import find_spec

from da_component.plugin import Plugin, hookimpl


@hookimpl
def reads_audio() -> bool:
    return all(map(find_spec, ("av", "soundfile")))


@hookimpl
def register_segmenters() -> list[Plugin]:
    return [
        Plugin("none", f"{__name__}.none:WholeTurn", "A turn is one unit."),
        Plugin(
            "lm",
            f"{__name__}.lm:LanguageModelSegmenter",
            "A polygram with a hidden boundary symbol.",
        ),
        Plugin(
            "prosody", f"{__name__}.prosody:ProsodySegmenter", "An MLP on timing, pitch and energy."
        ),
        Plugin(
            "fused", f"{__name__}.fused:FusedSegmenter", "Prosody joined to any text segmenter."
        ),
        Plugin("neural", f"{__name__}.neural:NeuralSegmenter", "A compact recurrent network."),
        Plugin(
            "transformer",
            f"{__name__}.neural:TransformerSegmenter",
            "A fine-tuned Hugging Face encoder.",
        ),
        Plugin(
            "cascade",
            "da_builtins.cascade:CascadeSegmenter",
            "neural for English, and transformer for the rest.",
        ),
    ]
