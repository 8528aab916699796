"""Run a network over a set of samples."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.data import DataLoader

from da_builtins.neural import context
from da_builtins.neural.options import Options
from da_builtins.neural.training.batches import Batches
from da_builtins.neural.training.epochs import Draw, plan_epoch
from da_builtins.neural.training.losses import cue_loss, gap_loss, label_loss, wrong_labels
from da_builtins.neural.training.samples import SampleSet, head_sizes
from da_builtins.neural.training.tagger import Tagger, Tensors

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
# cuDNN's attention plans anew for every shape, and hardly two batches have the same.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


@dataclass
class Outcome:
    loss: Tensor
    gap_logits: Tensor
    logits: Tensor
    allowed: Tensor
    targets: Tensors


class Passes:
    """An earlier unit's act is the one that the network last gave it, as in live use."""

    def __init__(
        self, tagger: Tagger, data: SampleSet, options: Options, teacher: Tagger | None = None
    ) -> None:
        self._taggers = [tagger, teacher] if teacher else [tagger]
        self._samples, self._options = data.samples, options
        self._sizes = head_sizes(tagger.spec)
        self._labels = len(tagger.spec.labels)
        self._allowed = torch.from_numpy(data.allowed).to(DEVICE)
        self._cues = torch.from_numpy(data.cues).to(DEVICE)
        self._spec = tagger.spec
        # The last entry stays "no act", for the index NOT_LABELLED.
        self.acts = torch.tensor([*data.first_acts, self._labels], device=DEVICE)

    def plan(self, batch_words: int, seed: int) -> list[list[Draw]]:
        return plan_epoch(self._samples, batch_words, np.random.default_rng(seed), self._spec)

    def run(self, plan: list[list[Draw]], seed: int) -> Iterator[Outcome]:
        batches = Batches(
            self._samples,
            plan,
            seed,
            self._spec,
            self._options.styles,
            [tagger.encoder.collate for tagger in self._taggers],
            self._taggers[-1].spec.lead_in_for,
        )
        # Arrays cross from the workers faster than tensors, each of which takes shared memory.
        loader: Any = DataLoader(batches, None, num_workers=self._options.workers, collate_fn=list)  # type: ignore[arg-type]
        for batch in loader:
            moved = [
                {k: torch.from_numpy(v).to(DEVICE, non_blocking=True) for k, v in arrays.items()}
                for arrays in batch
            ]
            yield self._step(moved[0], moved[1:])

    def errors(self, outcome: Outcome) -> Tensor:
        """Wrong labels and gaps. A little of the loss settles ties."""
        gaps = outcome.targets["gaps"]
        wrong_gaps = ((outcome.gap_logits > 0) != (gaps > 0)) & (gaps >= 0)
        labels = wrong_labels(outcome.logits, outcome.allowed, self._sizes)
        return labels + wrong_gaps.sum() + outcome.loss / 20

    def _step(self, targets: Tensors, inputs: list[Tensors]) -> Outcome:
        rows = targets["rows"].clone()
        earlier = rows[:, context.SLOTS - context.CONTEXT_UNITS :][:, : targets["earlier"].shape[1]]
        earlier += self.acts[targets["earlier"]] * (earlier != context.NOTHING)
        gap_logits, logits, cue_logits = _forward(self._taggers[0], inputs[0], targets, rows)
        taught: tuple[Tensor, ...] | tuple[None, None] = None, None
        if len(self._taggers) > 1:
            with torch.no_grad():
                taught = _forward(self._taggers[1], inputs[1], targets, rows)
        allowed = self._allowed[targets["units"]]
        loss = gap_loss(gap_logits, targets["gaps"], taught[0])
        if self._labels:
            loss = loss + label_loss(logits, allowed, self._sizes, taught[1])
            loss = loss + cue_loss(cue_logits, self._cues[targets["units"]], targets["whole"])
            units, given = targets["units"], logits[:, : self._labels].argmax(1)
            self.acts[units] = torch.where(targets["whole"], given, self.acts[units])
        return Outcome(loss, gap_logits, logits, allowed, targets)


def _forward(tagger: Tagger, inputs: Tensors, targets: Tensors, rows: Tensor) -> tuple[Tensor, ...]:
    halved = DEVICE.type == "cuda" and tagger.spec.kind == "transformer"
    with torch.autocast(DEVICE.type, torch.bfloat16, enabled=halved), sdpa_kernel(_ATTENTION):
        logits: tuple[Tensor, ...] = tagger(inputs, targets, rows)
    return logits
