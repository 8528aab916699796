"""Make a trained recurrent network narrower, so that further training starts near where it was."""

from typing import Any

import torch
from torch import Tensor, nn

from da_builtins.neural.training.recurrent import Recurrent
from da_builtins.neural.training.tagger import Tagger


@torch.no_grad()
def copy_narrowed(wide: Tagger, narrow: Tagger) -> None:
    """Keep the word vectors' main directions, and the units that later layers weigh most."""
    old, new = wide.encoder, narrow.encoder
    assert isinstance(old, Recurrent) and isinstance(new, Recurrent)
    sources: Any = old.lstms
    targets: Any = new.lstms
    table, features = old.input_weights()
    # What the first layer reads of the vectors matters, and not how long they are.
    reading = torch.cat([lstm.weight_ih_l0 for lstm in sources[:2]])
    spread = torch.linalg.cholesky(table.T @ table / len(table) + features @ features.T / 100)
    directions = torch.linalg.svd(reading @ spread, full_matrices=False).Vh[: new.width]
    size = table.std()
    into, back = directions @ spread.inverse() * size, spread @ directions.T / size
    new.set_input_weights(table @ into.T, into @ features)

    kept = torch.empty(0)
    for layer in range(0, len(sources), 2):
        above = [lstm.weight_ih_l0 for lstm in sources[layer + 2 : layer + 4]]
        readers = above or [
            wide.gap_hidden.weight,
            wide.peaks.weight,
            *wide.edges.weight.chunk(2, 1),
        ]
        ways = []
        for way, weight in enumerate(torch.cat(readers).norm(dim=0).chunk(2)):
            source, target = sources[layer + way], targets[layer + way]
            units = weight.topk(new.width).indices
            gates = torch.cat([units + gate * old.width for gate in range(4)])
            inputs = source.weight_ih_l0[gates]
            target.weight_ih_l0.copy_(inputs[:, kept] if layer else inputs @ back)
            target.weight_hh_l0.copy_(source.weight_hh_l0[gates][:, units])
            target.bias_ih_l0.copy_(source.bias_ih_l0[gates])
            target.bias_hh_l0.copy_(source.bias_hh_l0[gates])
            ways.append(units + way * old.width)
        kept = torch.cat(ways)

    gaps = wide.gap_output.weight[0].abs().topk(narrow.gap_hidden.out_features).indices
    weight = wide.output.weight.norm(dim=0) * wide.peaks.weight.norm(dim=1)
    hidden = weight.topk(narrow.mix.out_features).indices
    _copy(wide.gap_hidden, narrow.gap_hidden, gaps, kept)
    _copy(wide.gap_output, narrow.gap_output, slice(None), gaps)
    _copy(wide.peaks, narrow.peaks, hidden, kept)
    _copy(wide.edges, narrow.edges, hidden, torch.cat([kept, kept + old.size]))
    _copy(wide.mix, narrow.mix, hidden, hidden)
    _copy(wide.output, narrow.output, slice(None), hidden)
    if wide.spec.cues:
        _copy(wide.cues, narrow.cues, slice(None), hidden)
    narrow.rows.weight.copy_(wide.rows.weight[:, hidden])


def _copy(source: nn.Linear, target: nn.Linear, outputs: Tensor | slice, inputs: Tensor) -> None:
    target.weight.copy_(source.weight[outputs][:, inputs])
    if source.bias is not None:
        target.bias.copy_(source.bias[outputs])
