"""The end-of-turn head in torch, its training, and its ONNX graph."""

import torch
from torch import Tensor, nn

from da_builtins.neural.context import NOTHING
from da_builtins.neural.end_of_turn import COMPLETE
from da_builtins.neural.training.graph import FLOAT, INT, Graph

_HIDDEN, _ROW_WIDTH = 128, 32
_EPOCHS, _BATCH, _LEARNING_RATE, _WEIGHT_DECAY = 8, 512, 2e-3, 0.05
_DROPOUT, _ROW_DROPOUT, _SMOOTHING = 0.2, 0.1, 0.02
_LEAST_CHANCE, _LOG_ODDS_SCALE = 1e-3, 0.25
# The network's own cue keeps this share of the log odds, which helps in casual talk.
_CUE_SHARE = 0.25


class Head(nn.Module):
    def __init__(self, states: int, chances: int, table_rows: int) -> None:
        super().__init__()
        self.table = nn.EmbeddingBag(
            table_rows, _ROW_WIDTH, mode="sum", sparse=True, padding_idx=NOTHING
        )
        # A row that training never shows must have no effect later.
        nn.init.zeros_(self.table.weight)
        self.first = nn.Linear(states + chances + _ROW_WIDTH, _HIDDEN)
        self.second = nn.Linear(_HIDDEN, _HIDDEN // 2)
        self.output = nn.Linear(_HIDDEN // 2, 1)

    def forward(self, states: Tensor, chances: Tensor, rows: Tensor) -> Tensor:
        """Only for training: it always drops inputs."""
        dense = torch.cat([states, chances.logit(_LEAST_CHANCE) * _LOG_ODDS_SCALE], 1)
        dense = dense * ((torch.rand_like(dense) > _DROPOUT) / (1 - _DROPOUT))
        summed = self.table(rows * (torch.rand(rows.shape) > _ROW_DROPOUT))
        hidden = self.second(self.first(torch.cat([dense, summed], 1)).relu()).relu()
        return self.output(hidden)[:, 0]


def train_head(inputs: dict[str, Tensor], done: Tensor, weights: Tensor, table_rows: int) -> Head:
    torch.manual_seed(0)
    head = Head(inputs["states"].shape[1], inputs["chances"].shape[1], table_rows)
    layers = [p for layer in (head.first, head.second, head.output) for p in layer.parameters()]
    optimisers = [
        torch.optim.AdamW(layers, _LEARNING_RATE, weight_decay=_WEIGHT_DECAY, fused=True),
        torch.optim.SparseAdam([head.table.weight], _LEARNING_RATE),
    ]
    targets = done * (1 - 2 * _SMOOTHING) + _SMOOTHING
    batches = [batch for _ in range(_EPOCHS) for batch in torch.randperm(len(done)).split(_BATCH)]
    for step, batch in enumerate(batches):
        logits = head(**{name: values[batch] for name, values in inputs.items()})
        loss = nn.functional.binary_cross_entropy_with_logits(
            logits, targets[batch], weights[batch]
        )
        head.zero_grad()
        loss.backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = _LEARNING_RATE * min(1, 2 - 2 * step / len(batches))
            optimiser.step()
    return head


@torch.no_grad()
def head_graph(head: Head, inputs: dict[str, Tensor], cue_column: int) -> bytes:
    """`cue_column` is the place of the network's own `complete` among the chances."""
    graph = Graph()

    def number(value: float) -> str:
        return graph.constant(torch.tensor(value))

    chances = graph.op("Clip", "chances", number(_LEAST_CHANCE), number(1 - _LEAST_CHANCE))
    log_odds = graph.op("Log", graph.op("Div", chances, graph.op("Sub", number(1.0), chances)))
    scaled = graph.op("Mul", log_odds, number(_LOG_ODDS_SCALE))
    summed = graph.summed_rows(head.table.weight, "rows", "table")
    hidden = graph.op("Concat", "states", scaled, summed, axis=1)
    for name, layer in (("first", head.first), ("second", head.second)):
        hidden = graph.op("Relu", graph.linear(hidden, layer, name))
    own = graph.op("Mul", graph.linear(hidden, head.output, "output"), number(1 - _CUE_SHARE))
    cue = graph.op("Gather", log_odds, graph.integers(cue_column), axis=1)
    blended = graph.op("Add", own, graph.op("Mul", cue, number(_CUE_SHARE)))
    graph.op("Sigmoid", blended, name=COMPLETE)
    kinds = {"states": FLOAT, "chances": FLOAT, "rows": INT}
    shapes = {name: (kind, [1, inputs[name].shape[1]]) for name, kind in kinds.items()}
    return graph.serialise(shapes, {COMPLETE: FLOAT})
