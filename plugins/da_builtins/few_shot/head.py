"""The regression of `few-shot` over one set of encoders."""

import numpy as np
from msgspec import Struct

from da_builtins.few_shot.descriptions import Descriptions
from da_builtins.few_shot.encoders import Encoders
from da_builtins.few_shot.examples import Examples, Units
from da_component.plugin import Floats, PartFiles

SPEC, WEIGHTS = "head.json", "weights.safetensors"


class HeadSpec(Struct):
    with_added_encoder: bool
    sharpness: float
    """Turns scores into log probabilities."""
    may_give_none: bool
    few_examples: list[int]
    """The columns of the codes that are known mostly by their descriptions."""


class Head:
    def __init__(self, files: PartFiles) -> None:
        self._spec = files.read_json(SPEC, HeadSpec)
        self._encoders = Encoders(files, self._spec.with_added_encoder)
        self.examples, self._descriptions = Examples.read(files), Descriptions.read(files)
        self._weights = files.read_arrays(WEIGHTS)

    def score(self, units: Units) -> tuple[Floats, Floats, Floats]:
        """The probabilities, which units fit no code, and their likeness to each example."""
        spec, weights = self._spec, self._weights
        vectors = self._encoders.vectors([said.text for said in units.said])
        like = kernel(self.examples, weights["vectors"], units, vectors)
        scores = self._descriptions.scores(units, vectors) + like @ weights["coefficients"]
        unfit = np.zeros(len(scores), bool)
        if spec.may_give_none:
            described = self._descriptions.fit(units, vectors)[:, spec.few_examples]
            unfit = (like @ weights["fit"] <= 0) & (described <= 0).all(1)
        return softmax(spec.sharpness * scores), unfit, like


def kernel(examples: Examples, stored: Floats, units: Units, vectors: Floats) -> Floats:
    """The shares were chosen on the development dialogs of recipes/own_codes."""
    like = examples.likeness(units)
    meaning = vectors @ stored.T
    total: Floats = 0.55 * meaning + 0.14 * like.acts + 0.19 * like.words
    return total + 0.07 * like.before + 0.05 * like.speaker


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(1, keepdims=True))
    probabilities: Floats = odds / odds.sum(1, keepdims=True)
    return probabilities
