"""The compact encoder: summed word rows under a bidirectional LSTM."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from da_builtins.neural.features import FEATURES
from da_builtins.neural.lexicon import FIRST_WORD_ROW, SLOTS, UNKNOWN_WORD, Lexicon, split_word
from da_builtins.neural.training.batches import Arrays, padded
from da_builtins.neural.training.tagger import WordEncoder
from da_builtins.neural.windows import Window
from da_component.plugin import TurnView

_WORD_DROPOUT = 0.06
_MOST_WORDS = 30_000
_LONGEST_WORD = 24
# The table is used at this many times its stored size, so that its rarely met rows learn faster.
_TABLE_GAIN = 4.0


def frequent_words(views: Iterable[TurnView]) -> list[str]:
    """A word met once is left out: its letters serve as well, and it may be somebody's name."""
    counts: Counter[str] = Counter()
    for word, count in Counter(word for view in views for word in view.words).items():
        counts[split_word(word)[0]] += count
    common = counts.most_common(_MOST_WORDS)
    return sorted(word for word, count in common if count > 1 and len(word) <= _LONGEST_WORD)


class Recurrent(WordEncoder):
    def __init__(
        self,
        lexicon: Lexicon,
        width: int,
        layers: int,
        dropout: float,
        vectors: Tensor | None = None,
    ) -> None:
        """`vectors` are pretrained ones for the lexicon's words."""
        super().__init__()
        self.lexicon = lexicon
        self.width = width
        self.size = 2 * width
        self.table = nn.Embedding(lexicon.rows, width)
        nn.init.normal_(self.table.weight, std=0.04 if vectors is None else 0.005)
        self.vectors: Tensor | None
        if vectors is not None:
            vectors = torch.cat([vectors.new_zeros(FIRST_WORD_ROW, vectors.shape[1]), vectors])
            self.from_vectors = nn.Linear(vectors.shape[1], width, bias=False)
        self.register_buffer("vectors", vectors, persistent=False)
        self.features = nn.Linear(FEATURES, width, bias=False)
        # A feature that training never shows must have no effect later.
        nn.init.zeros_(self.features.weight)
        self.dropout = nn.Dropout(dropout)
        # Two one-way LSTMs on padded input train much faster than one two-way on packed input.
        self.lstms = nn.ModuleList(
            nn.LSTM(width if layer == 0 else 2 * width, width, batch_first=True)
            for layer in range(layers)
            for _ in range(2)
        )

    def collate(self, windows: Sequence[Window]) -> Arrays:
        rows = [
            np.frombuffer(self.lexicon.pack(w.words), "<i4").reshape(-1, SLOTS) for w in windows
        ]
        features = [
            np.zeros((len(w.words), FEATURES), np.float32) if w.features is None else w.features
            for w in windows
        ]
        lengths = np.array([len(window.words) for window in windows])
        return {"rows": padded(rows), "features": padded(features), "lengths": lengths}

    def forward(self, rows: Tensor, features: Tensor, lengths: Tensor) -> Tensor:
        if self.training:
            forgotten = torch.rand(rows.shape[:2], device=rows.device) < _WORD_DROPOUT
            rows = rows.clone()
            rows[..., 0].masked_fill_(forgotten, UNKNOWN_WORD)
        states: Tensor = self.table(rows).sum(2) * _TABLE_GAIN
        if self.vectors is not None:
            states = states + self.from_vectors(self.vectors[rows[..., 0]])
        states = self.dropout(states) + self.features(features) * _TABLE_GAIN
        places = torch.arange(rows.shape[1], device=rows.device)
        mirror = ((lengths[:, None] - 1 - places) % rows.shape[1])[..., None]
        for layer in range(0, len(self.lstms), 2):
            states = self.dropout(states) if layer else states
            onward, _ = self.lstms[layer](states)
            backward, _ = self.lstms[layer + 1](states.gather(1, mirror.expand_as(states)))
            states = torch.cat([onward, backward.gather(1, mirror.expand_as(backward))], dim=2)
        return states

    def input_weights(self) -> tuple[Tensor, Tensor]:
        """The table and the features' matrix as they act, with the pretrained vectors folded in."""
        table = self.table.weight * _TABLE_GAIN
        if self.vectors is not None:
            table = table + self.from_vectors(self.vectors)
        return table, self.features.weight * _TABLE_GAIN

    @torch.no_grad()
    def set_input_weights(self, table: Tensor, features: Tensor) -> None:
        self.table.weight.zero_()
        self.table.weight[: len(table)] = table / _TABLE_GAIN
        self.features.weight.copy_(features / _TABLE_GAIN)
