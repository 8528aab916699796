"""What a trained network's graphs do not say of themselves."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

SPEC, ENCODER, HEAD = "spec.json", "encoder.onnx", "head.onnx"


class Spec(Struct, frozen=True):
    kind: Literal["recurrent", "transformer"]
    labels: list[str]
    dimensions: dict[str, list[str]]
    timed: bool
    """Whether it was trained with word times."""
    window: Annotated[int, Meta(ge=16)]
    """The most words that the encoder takes at once."""
    lead_in: Annotated[int, Meta(ge=0)] = 0
    """How many words of earlier turns the encoder reads first."""
