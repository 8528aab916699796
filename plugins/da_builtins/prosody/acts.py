"""What the prosody of a unit says of its act."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from da_builtins.prosody.features import Features, Tier, feature_names
from da_builtins.prosody.network import log_shares
from da_builtins.prosody.windows import mean
from da_component.plugin import Floats

_OF_EVERY_WORD = ("word lengthening-1", "pause-1", "pitch-1", "peak-1", "glide-1")


class Expert(Struct):
    """What goes with one tier's network."""

    columns: list[int]
    """For each of its classes, the act's place among the labels."""
    log_priors: list[float]
    weight: float = 0.0

    def evidence(self, logits: Floats, labels: int) -> Floats:
        """How much likelier the prosody makes each act, as a logarithm."""
        ratios = np.zeros((len(logits), labels))
        ratios[:, self.columns] = log_shares(logits) - self.log_priors
        return ratios


def weighed(scores: Floats, evidence: Floats) -> Floats:
    products = scores * np.exp(evidence)
    return products / products.sum(1, keepdims=True)


def unit_features(features: Features, spans: Sequence[tuple[int, int]], tier: Tier) -> Floats:
    """For each span: how it ends, the pause after it, how it begins, and its run as a whole."""
    names = feature_names(tier)
    so_far = features.so_far(tier)
    of_words = so_far[:, [i for i, name in enumerate(names.before) if name in _OF_EVERY_WORD]]
    firsts, stops = np.array(spans).T
    return np.column_stack(
        [
            so_far[stops - 1],
            features.after[stops - 1, names.after.index("pause")],
            of_words[firsts],
            [mean(of_words[first:stop]) for first, stop in spans],
        ]
    )
