"""The built-in classifiers."""

from da_component.plugin import Plugin, hookimpl


@hookimpl
def register_classifiers() -> list[Plugin]:
    return [
        Plugin(
            "few-shot",
            "da_builtins.few_shot.classifier:FewShotClassifier",
            "Your own codes, from descriptions or a few examples.",
        ),
        Plugin(
            "adapted",
            "da_builtins.few_shot.adapted:AdaptedClassifier",
            "The default model's acts, with your corrections.",
        ),
        Plugin("polygram", f"{__name__}.polygram:PolygramClassifier", "One polygram for each act."),
        Plugin("sct", f"{__name__}.sct:TreeClassifier", "A semantic classification tree."),
        Plugin(
            "memory-based",
            f"{__name__}.memory_based:MemoryBasedClassifier",
            "The nearest stored examples (IB1-IG).",
        ),
        Plugin(
            "prosodic",
            f"{__name__}.prosodic:ProsodicClassifier",
            "Any classifier, weighed by how the unit was said.",
        ),
        Plugin("neural", f"{__name__}.neural:NeuralClassifier", "A compact recurrent network."),
        Plugin(
            "transformer",
            f"{__name__}.neural:TransformerClassifier",
            "A fine-tuned Hugging Face encoder.",
        ),
        Plugin(
            "cascade",
            "da_builtins.cascade:CascadeClassifier",
            "neural for English, and transformer for the rest.",
        ),
    ]
