"""What the neural recipes have in common."""

import logging
from typing import Any

import torch

ENCODER = "FacebookAI/roberta-base"


def resumable() -> dict[str, Any]:
    """Checkpoints go to build/, so a recipe resumes, and a teacher is trained once."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("da_component.neural").setLevel(logging.INFO)
    return {"checkpoints": "build/checkpoints", "workers": 3 if torch.cuda.is_available() else 0}


def neural_options(
    teacher: dict[str, Any], student: dict[str, Any], styles: list[str]
) -> dict[str, Any]:
    """Options for `transformer`, and for a `neural` network that learns from it."""
    common = resumable() | {"styles": styles, "patience": student["epochs"]}
    return {
        "transformer": common | {"encoder": ENCODER} | teacher,
        "neural": common | {"embeddings": ENCODER, "distil": True} | student,
    }
