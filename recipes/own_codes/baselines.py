"""What a ten-line script does: frozen all-MiniLM-L6-v2, and a linear model or the nearest text."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from transformers import AutoModel, AutoTokenizer

from da_component import Dialog
from recipes.own_codes.schemes import Scheme, texts_and_codes

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def logistic_regression(examples: Sequence[Dialog], measured: Sequence[Dialog]) -> float:
    (texts, codes), (others, wanted) = texts_and_codes(examples), texts_and_codes(measured)
    fitted = LogisticRegression(max_iter=1000).fit(_vectors(texts), codes)
    return balanced_accuracy_score(wanted, fitted.predict(_vectors(others)))


def nearest_description(scheme: Scheme) -> float:
    texts, wanted = texts_and_codes(scheme.measured())
    nearest = (_vectors(texts) @ _vectors(list(scheme.codes.values())).T).argmax(1)
    return balanced_accuracy_score(wanted, np.array(list(scheme.codes))[nearest])


def _vectors(texts: Sequence[str]) -> Any:
    return np.array(list(map(_vector, texts)))


@cache
def _vector(text: str) -> Any:
    tokenizer, model = _encoder()
    inputs = tokenizer(text, truncation=True, max_length=256, return_tensors="pt")
    vector = model(**inputs)[0][0].mean(0).numpy()
    return vector / np.linalg.norm(vector)


@cache
def _encoder() -> tuple[Any, Any]:
    return AutoTokenizer.from_pretrained(MINILM), AutoModel.from_pretrained(MINILM).requires_grad_(
        False
    )
