"""A Hugging Face encoder, to fine-tune or to take word vectors from."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from da_builtins.neural.features import FEATURES
from da_builtins.neural.lexicon import SHAPES, split_word
from da_builtins.neural.pieces import Pieces
from da_builtins.neural.training.batches import Arrays, padded
from da_builtins.neural.training.tagger import WordEncoder
from da_builtins.neural.windows import Window
from da_component.plugin import SettingsError


class Pretrained(WordEncoder):
    def __init__(self, name: str, vector_width: int | None = None) -> None:
        super().__init__()
        self.model, self.pieces = _load(name)
        self.size = self.model.config.hidden_size
        width = self.model.get_input_embeddings().embedding_dim
        if vector_width:
            self.model.set_input_embeddings(
                _factorised(self.model.get_input_embeddings().weight, vector_width)
            )
        self.shapes = nn.Embedding(SHAPES, width)
        self.features = nn.Linear(FEATURES, width, bias=False)
        nn.init.zeros_(self.shapes.weight)
        nn.init.zeros_(self.features.weight)

    def collate(self, windows: Sequence[Window]) -> Arrays:
        each = [self.pieces.inputs(window) for window in windows]
        batch = {key: padded([inputs[key] for inputs in each]) for key in each[0]}
        return {**batch, "mask": padded([np.ones_like(inputs["pieces"]) for inputs in each])}

    def forward(
        self,
        pieces: Tensor,
        shapes: Tensor,
        features: Tensor,
        firsts: Tensor,
        lasts: Tensor,
        mask: Tensor | None = None,
    ) -> Tensor:
        added = self.shapes(shapes) + self.features(features)
        vectors = self.model.get_input_embeddings()(pieces) + added
        states: Tensor = self.model(inputs_embeds=vectors, attention_mask=mask)[0]
        first, last = (
            states.gather(1, places[..., None].expand(-1, -1, self.size))
            for places in (firsts, lasts)
        )
        return first + last


@torch.no_grad()
def word_vectors(name: str, words: Sequence[str], most: int) -> tuple[list[str], Tensor]:
    """The words, and up to `most` in all with the encoder's own, each with a vector."""
    model, pieces = _load(name)
    tokenizer = AutoTokenizer.from_pretrained(name)
    tokens = (str(tokenizer.decode([piece])).strip() for piece in range(len(tokenizer)))
    own = (t for t in tokens if t.isalpha() and split_word(t)[0] == t and len(pieces.of(t)) == 1)
    vocabulary = list(dict.fromkeys([*words, *own]))[: max(most, len(words))]
    table = model.get_input_embeddings().weight
    table = table - table.mean(0)
    vectors = torch.stack([table[pieces.of(word)].mean(0) for word in vocabulary])
    return vocabulary, nn.functional.normalize(vectors) * vectors.shape[1] ** 0.5 / 2


@torch.no_grad()
def _factorised(table: Tensor, width: int) -> nn.Module:
    """Frozen vectors of the table's main directions, and a layer that widens them again."""
    mean = table.mean(0)
    directions = torch.linalg.eigh(torch.cov(table.T)).eigenvectors[:, -width:]
    narrow = (table - mean) @ directions
    # All columns are stored on one scale, so they are given one range.
    ranges = narrow.abs().amax(0)
    widen = nn.Linear(narrow.shape[1], table.shape[1])
    widen.weight.copy_(directions * ranges)
    widen.bias.copy_(mean)
    return nn.Sequential(nn.Embedding.from_pretrained(narrow / ranges), widen.requires_grad_(False))


def _load(name: str) -> tuple[Any, Pieces]:
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        model = AutoModel.from_pretrained(name, trust_remote_code=False).float()
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise SettingsError(f"the encoder '{name}' cannot be loaded: {cause}") from None
    if model.config.is_encoder_decoder or not tokenizer.is_fast:
        raise SettingsError(f"'{name}' is not a plain encoder with a fast tokenizer, as BERT is.")
    return model, Pieces(tokenizer.backend_tokenizer.to_str())
