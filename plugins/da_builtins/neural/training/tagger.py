"""The network in torch: an encoder of either kind, under the heads for boundaries and acts."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from da_builtins.neural import context
from da_builtins.neural.spec import Spec
from da_builtins.neural.training.batches import Arrays
from da_builtins.neural.training.samples import head_sizes
from da_builtins.neural.windows import Window

Tensors = dict[str, Tensor]


class WordEncoder(nn.Module):
    """Its `forward` takes what `collate` made, and gives a state of `size` for each word."""

    size: int

    def collate(self, windows: Sequence[Window]) -> Arrays:
        raise NotImplementedError


class Tagger(nn.Module):
    def __init__(self, spec: Spec, encoder: WordEncoder, dropout: float) -> None:
        super().__init__()
        self.spec = spec
        self.encoder = encoder
        size = encoder.size
        hidden = min(size, 256)
        self.dropout = nn.Dropout(dropout)
        self.gap_hidden = nn.Linear(size, hidden // 4 + 1)
        self.gap_output = nn.Linear(hidden // 4 + 1, 1)
        self.peaks = nn.Linear(size, hidden)
        self.edges = nn.Linear(2 * size, hidden, bias=False)
        self.rows = nn.Embedding(spec.head_table()[0], hidden, context.NOTHING)
        nn.init.zeros_(self.rows.weight)
        self.mix = nn.Linear(hidden, hidden)
        self.output = nn.Linear(hidden, max(1, sum(head_sizes(spec))))
        self.cues = nn.Linear(hidden, max(1, len(spec.cues)))

    def forward(self, inputs: Tensors, targets: Tensors, rows: Tensor) -> tuple[Tensor, ...]:
        """The logits of the gaps, of each unit's acts and tags, and of its cues."""
        states = self.dropout(self.encoder(**inputs))
        turn, first, last = targets["spans"].unbind(1)
        places, owners = targets["owners"]
        words = states.flatten(0, 1)[places]
        peaks = words.new_zeros(len(turn), words.shape[1]).scatter_reduce(
            0, owners[:, None].expand_as(words), words, "amax", include_self=False
        )
        edges = torch.cat([states[turn, first], states[turn, last]], dim=1)
        hidden = (self.peaks(peaks) + self.edges(edges) + self.rows(rows).sum(1)).relu()
        hidden = hidden + self.mix(self.dropout(hidden)).relu()
        hidden = self.dropout(hidden)
        logits = self.gap_logits(states), self.output(hidden), self.cues(hidden)
        return tuple(each.float() for each in logits)

    def gap_logits(self, states: Tensor) -> Tensor:
        logits: Tensor = self.gap_output(self.gap_hidden(states).relu())
        return logits.squeeze(-1)
