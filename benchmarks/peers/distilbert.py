"""DistilBERT on torch, one text a call, as the DialogTag package uses it.

It is not fine-tuned, since only its speed is shown, and that does not depend on its weights.
"""

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

_NAME = "distilbert/distilbert-base-uncased"


class DistilBert:
    def __init__(self, acts: list[str]) -> None:
        torch.set_num_threads(1)
        self._acts = acts
        self._tokenizer = AutoTokenizer.from_pretrained(_NAME)
        model = AutoModelForSequenceClassification.from_pretrained(_NAME, num_labels=len(acts))
        self._model = model.eval()

    @torch.inference_mode()
    def act(self, text: str) -> str:
        inputs = self._tokenizer(text, truncation=True, return_tensors="pt")
        return self._acts[self._model(**inputs).logits.argmax()]
