"""Train the networks of en-general. Each resumes from its last whole epoch."""

from pathlib import Path
from typing import Any

from da_component import Dialog, load_model, train
from recipes.en_general.mixture import English
from recipes.training_options import neural_options, resumable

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
MULTILINGUAL = {"epochs": 3, "batch_words": 640, "learning_rate": 1.3e-4, "lead_in": 10}
SMALL_ENCODER, VECTOR_WIDTH = Path("build/small-encoder"), 224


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


def train_multilingual(folder: str, wide: str) -> None:
    from recipes.en_general.multilingual_mixture import multilingual_mixture
    from recipes.en_general.small_encoder import save_small_encoder

    if not SMALL_ENCODER.exists():
        save_small_encoder(SMALL_ENCODER)
    encoder = {"encoder": str(SMALL_ENCODER), "vector_width": VECTOR_WIDTH}
    options = resumable() | COMMON | MULTILINGUAL | encoder
    _train(folder, "transformer", multilingual_mixture(load_model(wide)), {"transformer": options})


def _train(
    folder: str, network: str, data: tuple[list[Dialog], list[Dialog]], options: dict[str, Any]
) -> None:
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
