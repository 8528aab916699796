"""What the neural recipes have in common."""

import logging
import os
from typing import Any

import torch

ENCODER = "sentence-transformers/all-MiniLM-L12-v2"


def neural_options(
    teacher: dict[str, Any], student: dict[str, Any], styles: list[str]
) -> dict[str, Any]:
    """Options for `transformer`, and for a `neural` network that learns from it.

    Checkpoints go to build/, so a recipe resumes, and a teacher is trained once.
    """
    logging.basicConfig(format="%(message)s")
    logging.getLogger("da_component.neural").setLevel(logging.INFO)
    workers = min(3, (os.cpu_count() or 1) - 1) if torch.cuda.is_available() else 0
    common = {"styles": styles, "checkpoints": "build/checkpoints", "workers": workers}
    return {
        "transformer": common | {"encoder": ENCODER} | teacher,
        "neural": common | {"embeddings": ENCODER, "distil": True} | student,
    }
