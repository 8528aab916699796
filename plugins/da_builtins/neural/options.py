"""The training options of `neural` and `transformer`. docs/methods/neural.md describes each."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=1)]
Rate = Annotated[float, Meta(gt=0)]
Style = Literal["given", "bare", "careless", "misstopped"]


class Options(Struct, frozen=True, kw_only=True):
    epochs: Count | None = None
    patience: Count = 4
    batch_words: Count | None = None
    learning_rate: Rate | None = None
    styles: Annotated[tuple[Style, ...], Meta(min_length=1)] = ("given", "bare")
    prompt_words: Annotated[int, Meta(ge=0, le=48)] = 0
    checkpoints: str | None = None
    workers: Annotated[int, Meta(ge=0)] = 0


class TransformerOptions(Options, frozen=True, kw_only=True):
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    lead_in: Annotated[int, Meta(ge=0, le=48)] = 24
    fill_to: Count | None = None
    vector_width: Count | None = None


class NeuralOptions(Options, frozen=True, kw_only=True):
    width: Count = 64
    layers: Count = 2
    dropout: Annotated[float, Meta(ge=0, lt=1)] = 0.2
    embeddings: str | None = None
    distil: bool = False
    start_from: str | None = None
    narrow_to: Count | None = None
