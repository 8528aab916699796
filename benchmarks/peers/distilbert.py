"""DistilBERT on torch, one text a call, as the DialogTag package uses it.

It is fine-tuned only briefly, too little for its best accuracy. Its speed does not depend on that.
"""

from pathlib import Path
from random import Random

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from da_component import Unit

_NAME = "distilbert/distilbert-base-uncased"
_UNITS, _BATCH = 4000, 16


class DistilBert:
    def __init__(self, units: list[Unit], folder: Path) -> None:
        torch.set_num_threads(1)
        self._tokenizer = AutoTokenizer.from_pretrained(_NAME)
        self._acts = sorted({unit.acts[0] for unit in units})
        if not folder.exists():
            self._train(Random(0).sample(units, _UNITS), folder)
        self._model = AutoModelForSequenceClassification.from_pretrained(folder).eval()

    @torch.inference_mode()
    def act(self, text: str) -> str:
        inputs = self._tokenizer(text, truncation=True, return_tensors="pt")
        return self._acts[self._model(**inputs).logits.argmax()]

    def _train(self, units: list[Unit], folder: Path) -> None:
        torch.manual_seed(0)
        model = AutoModelForSequenceClassification.from_pretrained(
            _NAME, num_labels=len(self._acts)
        )
        optimiser = torch.optim.AdamW(model.train().parameters(), 6e-5, fused=True)
        steps = len(units) // _BATCH
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
        for step in range(steps):
            batch = units[step::steps]
            texts = [unit.text for unit in batch]
            inputs = self._tokenizer(
                texts, padding=True, truncation=True, max_length=24, return_tensors="pt"
            )
            labels = torch.tensor([self._acts.index(unit.acts[0]) for unit in batch])
            model(**inputs, labels=labels).loss.backward()
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        model.save_pretrained(folder)
