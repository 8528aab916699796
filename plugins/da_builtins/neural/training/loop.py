"""Fit a network: epochs with early stopping, a checkpoint after each, and calibration."""

import copy
import logging
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from da_builtins.neural.options import Options
from da_builtins.neural.training.losses import best_temperature
from da_builtins.neural.training.passes import DEVICE, Passes
from da_builtins.neural.training.samples import SampleSet
from da_builtins.neural.training.tagger import Tagger
from da_component.plugin import TrainingJob, atomic_file

log = logging.getLogger("da_component.neural")

_WARM_UP = 0.05
_FEWEST_STEPS, _MOST_EPOCHS = 500, 40
_DEV_BATCH_WORDS = 4096
# Next to a pretrained encoder, the new layers learn this much faster.
_NEW_LAYER_GAIN = 8


@dataclass(frozen=True)
class Schedule:
    """What the options of the same names are, unless the user sets them."""

    epochs: int
    batch_words: int
    learning_rate: float


@dataclass
class Fitting:
    job: TrainingJob
    tagger: Tagger
    options: Options
    schedule: Schedule
    train: SampleSet
    dev: SampleSet
    checkpoint: Path | None
    teacher: Tagger | None = None

    def fit(self) -> None:
        """Leave the tagger with the weights of its best epoch."""
        tagger, options = self.tagger.to(DEVICE), self.options
        training = Passes(tagger, self.train, options, self.teacher)
        checking = Passes(tagger, self.dev, options)
        batch_words, epochs = self._size()
        optimiser = self._optimiser()
        state: dict[str, Any] = {"errors": [], "best": None}
        if self.checkpoint and self.checkpoint.exists():
            state = torch.load(self.checkpoint, DEVICE, weights_only=True)
            tagger.load_state_dict(state["weights"])
            optimiser.load_state_dict(state["optimiser"])
            training.acts, checking.acts = state["acts"]
        errors: list[float] = state["errors"]
        while len(errors) < epochs and not _stalled(errors, options.patience):
            self._epoch(training, optimiser, batch_words, len(errors), epochs)
            errors.append(self._check(checking)[0])
            log.info("%s, epoch %d: %.4f errors a unit", tagger.spec.kind, len(errors), errors[-1])
            if errors[-1] == min(errors):
                state["best"] = copy.deepcopy(tagger.state_dict())
            if self.checkpoint:
                state["weights"], state["optimiser"] = tagger.state_dict(), optimiser.state_dict()
                state["acts"] = training.acts, checking.acts
                with atomic_file(self.checkpoint) as stream:
                    torch.save(state, stream)
        tagger.load_state_dict(state["best"])
        self._calibrate(self._check(checking)[1])

    def _size(self) -> tuple[int, int]:
        """A small corpus gets smaller batches and more epochs."""
        words = sum(len(sample.words) + 3 for sample in self.train.samples)
        batch_words = self.options.batch_words or min(self.schedule.batch_words, 128 + words // 100)
        enough = min(_MOST_EPOCHS, math.ceil(_FEWEST_STEPS * batch_words / words))
        return batch_words, self.options.epochs or max(self.schedule.epochs, enough)

    def _optimiser(self) -> torch.optim.Optimizer:
        rate = self.options.learning_rate or self.schedule.learning_rate
        named = list(self.tagger.named_parameters())
        old = [value for name, value in named if name.startswith("encoder.model.")]
        new = [value for name, value in named if not name.startswith("encoder.model.")]
        groups = [
            {"params": new, "peak": rate * _NEW_LAYER_GAIN if old else rate},
            {"params": old, "peak": rate},
        ]
        return torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.05, fused=True)

    def _epoch(
        self,
        passes: Passes,
        optimiser: torch.optim.Optimizer,
        batch_words: int,
        epoch: int,
        epochs: int,
    ) -> None:
        seed = self.job.settings.seed * 1000 + epoch + 1
        torch.manual_seed(seed)
        self.tagger.train()
        plan = passes.plan(batch_words, seed)
        for step, outcome in enumerate(passes.run(plan, seed)):
            done = (epoch + (step + 0.5) / len(plan)) / epochs
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            # Every unit and gap weighs the same, whether its batch has many or few.
            (outcome.loss * 8 / batch_words).backward()
            torch.nn.utils.clip_grad_norm_(self.tagger.parameters(), 5.0)
            optimiser.step()
            optimiser.zero_grad()
            self.job.progress(
                f"Training the {self.tagger.spec.kind} network", round(done * 1000), 1000
            )

    @torch.no_grad()
    def _check(self, passes: Passes) -> tuple[float, float]:
        """The errors a unit on development data, and the temperature that calibrates its acts."""
        self.tagger.eval()
        labels = len(self.tagger.spec.labels)
        errors, logits, allowed = 0.0, [], []
        for outcome in passes.run(passes.plan(_DEV_BATCH_WORDS, 0), 0):
            errors += float(passes.errors(outcome))
            whole = outcome.targets["whole"]
            logits.append(outcome.logits[whole, :labels])
            allowed.append(outcome.allowed[whole, :labels])
        temperature = best_temperature(torch.cat(logits), torch.cat(allowed)) if labels else 1.0
        return errors / len(self.dev.allowed), temperature

    @torch.no_grad()
    def _calibrate(self, temperature: float) -> None:
        self.tagger.eval()
        self.tagger.output.weight.div_(temperature)
        self.tagger.output.bias.div_(temperature)


def _stalled(errors: list[float], patience: int) -> bool:
    return bool(errors) and len(errors) - 1 - errors.index(min(errors)) >= patience
