"""Train the networks of en-general. Each resumes from its last whole epoch."""

from pathlib import Path
from random import Random
from typing import Any

from da_component import Dialog, load_model, train
from recipes.en_general.mixture import English
from recipes.en_general.multilingual_mixture import multilingual_mixture
from recipes.training_options import neural_options, resumable

Data = tuple[list[Dialog], list[Dialog]]
"""The dialogs to train on, and those for development."""

STYLES = ["given", "given", "given", "bare", "bare", "careless", "careless", "misstopped"]
COMMON = {"styles": STYLES, "prompt_words": 12}
TEACHER = {"epochs": 2, "batch_words": 4096, "learning_rate": 5e-5, "lead_in": 0}
WIDE = {"epochs": 14, "batch_words": 6144, "learning_rate": 6e-3, "width": 128, "dropout": 0.15}
# With its two pins, this width fills the processor's vectors exactly.
NARROW = {
    "epochs": 6,
    "batch_words": 2048,
    "learning_rate": 2e-3,
    "narrow_to": 78,
    "dropout": 0.2,
}
# A long turn's act hardly depends on the words before it, which would double its time.
MULTILINGUAL = {"batch_words": 640, "lead_in": 10, "fill_to": 12, "vector_width": 224}
MULTILINGUAL_WIDE = {"epochs": 2, "learning_rate": 1.3e-4}
MULTILINGUAL_NARROW = {"epochs": 5, "learning_rate": 1.5e-4}
SMALL_ENCODER, NARROW_ENCODER = Path("build/small-encoder"), Path("build/narrow-encoder")
_NEURONS, _NARROWING_TURNS = 512, 3000


def train_wide(folder: str, teacher: bool) -> None:
    """It learns English from a pretrained encoder, and is too slow to ship."""
    english = English()
    options = neural_options(TEACHER, WIDE | {"distil": teacher}, STYLES)
    _train(folder, "neural", (english.train(), english.dev()), options)


def train_english(folder: str, wide: str) -> None:
    """From the labels alone, since the teacher reads words well and context poorly."""
    english = English()
    options = resumable() | COMMON | NARROW | {"start_from": wide}
    _train(folder, "neural", (english.train(), english.dev()), {"neural": options})


def train_wide_multilingual(folder: str, english: str) -> None:
    from recipes.en_general.small_encoder import save_small_encoder

    if not SMALL_ENCODER.exists():
        save_small_encoder(SMALL_ENCODER)
    data = multilingual_mixture(load_model(english))
    _train_transformer(folder, data, SMALL_ENCODER, MULTILINGUAL_WIDE)


def train_multilingual(folder: str, english: str, wide: str) -> None:
    """It goes on from the wide one's encoder, at little more than half the cost."""
    from recipes.en_general.narrow_encoder import save_narrow_encoder

    data = multilingual_mixture(load_model(english))
    if not NARROW_ENCODER.exists():
        texts = [turn.text for dialog in data[0] for turn in dialog.turns]
        sample = Random(0).sample(texts, _NARROWING_TURNS)
        save_narrow_encoder(load_model(wide), SMALL_ENCODER, sample, _NEURONS, NARROW_ENCODER)
    _train_transformer(folder, data, NARROW_ENCODER, MULTILINGUAL_NARROW)


def _train_transformer(folder: str, data: Data, encoder: Path, schedule: dict[str, Any]) -> None:
    options = resumable() | COMMON | MULTILINGUAL | schedule | {"encoder": str(encoder)}
    _train(folder, "transformer", data, {"transformer": options})


def _train(folder: str, network: str, data: Data, options: dict[str, Any]) -> None:
    train(
        *data,
        output=folder,
        segmenter=network,
        classifier=network,
        decoding="threshold",
        rescore=False,
        structure=True,
        # Calls and chats that it has not seen are cut better below its own data's best threshold.
        threshold=0.35,
        options=options,
    )
