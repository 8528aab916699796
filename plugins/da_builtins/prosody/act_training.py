"""Train a network for the acts in each tier, and keep those that help on development data."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from da_builtins.prosody.acts import Expert, unit_features, weighed
from da_builtins.prosody.features import TIERS, Tier, features_of
from da_builtins.prosody.fusion import with_context
from da_builtins.prosody.network import Network
from da_builtins.prosody.network_training import Examples, train_network
from da_component.plugin import Classifier, Floats, PartFiles, TrainingJob, TurnView

_WEIGHTS = np.linspace(0, 1, 11)
_LEAST_STANDARD_ERRORS = 2


def train_experts(job: TrainingJob, text: Classifier) -> dict[Tier, Expert]:
    rng, experts = np.random.default_rng(job.settings.seed), {}
    for tier in TIERS:
        train, dev = _usable(job.train, tier), _usable(job.dev, tier)
        if not (train and dev):
            continue
        features, acts = _examples(train, tier, text.labels)
        dev_features, dev_acts = _examples(dev, tier, text.labels)
        columns, classes, counts = np.unique(
            acts[acts >= 0], return_inverse=True, return_counts=True
        )
        seen = np.isin(dev_acts, columns)
        if len(columns) < 2 or not seen.any():
            continue
        network = train_network(
            Examples(features[acts >= 0], classes),
            Examples(dev_features[seen], np.searchsorted(columns, dev_acts[seen])),
            False,
            rng,
            partial(job.progress, f"Training the {tier} network for acts"),
        )
        draft = PartFiles({f"{tier}.onnx": network})
        expert = Expert(columns.tolist(), np.log(counts / counts.sum()).tolist())
        evidence = expert.evidence(Network(draft, tier)(dev_features), len(text.labels))
        results = text.classify([with_context(view, text.context_turns) for view in dev])
        scores = np.concatenate([result.acts for result in results])
        expert.weight = _helpful_weight(scores[seen], evidence[seen], dev_acts[seen])
        if expert.weight:
            job.files.write_bytes(f"{tier}.onnx", network)
            experts[tier] = expert
    return experts


def _usable(views: Sequence[TurnView], tier: Tier) -> list[TurnView]:
    return [view for view in views if (found := features_of(view, tier)) and found.tier == tier]


def _examples(views: Sequence[TurnView], tier: Tier, labels: list[str]) -> Examples:
    """A unit without an act has the class -1."""
    rows = [unit_features(f, view.spans, tier) for view in views if (f := features_of(view, tier))]
    units = (unit for view in views for unit in view.reference)
    acts = [labels.index(unit.acts[0]) if unit.acts else -1 for unit in units]
    return Examples(np.concatenate(rows), np.array(acts))


def _helpful_weight(scores: Floats, evidence: Floats, acts: NDArray[np.intp]) -> float:
    """The weight that makes the true acts likeliest, or 0 if chance could explain its gain."""
    units = np.arange(len(acts))
    fits = np.log([weighed(scores, w * evidence)[units, acts] + 1e-9 for w in _WEIGHTS])
    best = fits.sum(1).argmax()
    gains = fits[best] - fits[0]
    clear = gains.mean() > _LEAST_STANDARD_ERRORS * gains.std() / np.sqrt(len(gains))
    return round(float(_WEIGHTS[best]), 2) if clear else 0.0
