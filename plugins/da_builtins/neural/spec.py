"""What a trained network's graphs do not say of themselves."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from da_builtins.neural import context
from da_builtins.neural.prompt import PromptRows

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
    fill_to: Annotated[int, Meta(ge=1)] | None = None
    """If set, those words only fill a shorter turn up to this length."""
    unspaced: bool = False
    """Whether a transformer reads Chinese and Japanese words with no space between them."""
    prompt_words: Annotated[int, Meta(ge=0)] = 0
    """How many words of the prompt the head is told."""
    passed_over: list[str] = []
    """The acts that are no prompt."""
    cues: list[str] = []

    def lead_in_for(self, words: int) -> int:
        """How many earlier words the encoder reads before a turn of so many."""
        if self.fill_to is None:
            return self.lead_in
        return max(0, min(self.lead_in, self.fill_to - words))

    def prompt_rows(self) -> PromptRows | None:
        if not self.prompt_words:
            return None
        return PromptRows(context.table_rows(len(self.labels)), self.prompt_words, len(self.labels))

    def head_table(self) -> tuple[int, int]:
        """How many rows the head's table has, and how many of them a unit sums."""
        if prompt := self.prompt_rows():
            return prompt.stop, context.SLOTS + prompt.slots
        return context.table_rows(len(self.labels)), context.SLOTS
