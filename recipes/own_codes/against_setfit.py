"""SetFit on the same draws, and the processor time that each takes to train."""

from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

from datasets import Dataset
from setfit import SetFitModel, Trainer, TrainingArguments
from sklearn.metrics import balanced_accuracy_score

from da_component import train
from recipes.own_codes.baselines import MINILM
from recipes.own_codes.schemes import NAMES, SIZES, scheme, texts_and_codes

# Its paper has 20, and its default pairs every example with every other, which takes far longer.
_ITERATIONS = {60: 10, 200: 5}


def report(split: str, draws: int, settings: dict[str, Any]) -> None:
    for name, size, seed in ((n, s, d) for n in NAMES for s in SIZES for d in range(draws)):
        chosen = scheme(name, split)
        examples, start = chosen.draw(size, seed), process_time()
        train(examples, **settings)
        ours, start = process_time() - start, process_time()
        model = _fitted(*texts_and_codes(examples), _ITERATIONS[size])
        theirs = process_time() - start
        texts, wanted = texts_and_codes(chosen.measured())
        score = balanced_accuracy_score(wanted, model.predict(texts))
        print(
            f"{name} {size}: SetFit {score:.1%} in {theirs:.0f} s; train {ours:.1f} s", flush=True
        )


def _fitted(texts: list[str], codes: list[str], iterations: int) -> Any:
    model = SetFitModel.from_pretrained(MINILM)
    with TemporaryDirectory() as folder:
        arguments = TrainingArguments(
            folder, num_iterations=iterations, save_strategy="no", report_to="none", max_length=64
        )
        Trainer(model, arguments, Dataset.from_dict({"text": texts, "label": codes})).train()
    return model
