"""The experiments of Mast et al. (1996), section 4."""

import time

from da_component import evaluate, train
from da_component.tagging.manifest import Plugins
from recipes.papers.data import Result, act_scores, dialogs, experiment, learning_sets, train_alone

TRAINING_UNITS = 6496
_THRESHOLDS = [0.9, 0.7, 0.5, 0.3, 0.1]
_CLASSIFIERS = {
    "polygram": ("polygram", {}),
    "sct": ("sct", {}),
    "states": ("sct", {"dialog_states": True}),
    "memory": ("memory-based", {}),
}


@experiment
def segmentation(corpus: str) -> Result:
    """4.2 and 4.4: the `lm` segmenter, then polygrams on the units that it finds."""
    sets = learning_sets(corpus, None, None, True)
    model = train_alone(sets, Plugins("lm", "polygram"), {})
    report = evaluate(dialogs(corpus, "test", None, None, True), model, thresholds=_THRESHOLDS)
    units = sum(len(turn.units) for dialog in sets[0] for turn in dialog.turns)
    return {**report.to_dict(), "training_units": units, "labels": len(model.labels)}


@experiment
def classification(corpus: str, classifier: str, units: int | None) -> Result:
    """4.3: the acts of the reference's units."""
    name, options = _CLASSIFIERS[classifier]
    model = train_alone(
        learning_sets(corpus, None, units, True), Plugins("none", name), {name: options}
    )
    return act_scores(model, dialogs(corpus, "test", None, None, True))


@experiment
def as_users_train(classifier: str) -> Result:
    """SwDA with its punctuation, by `train` with every default."""
    sets = [dialogs("SwDA", split, None, None, False) for split in ("train", "dev")]
    start = time.process_time()
    model = train(*sets, classifier=classifier)
    seconds, test = time.process_time() - start, dialogs("SwDA", "test", None, None, False)
    alone = model.with_settings(rescore=False)
    return {"alone": act_scores(alone, test), "whole": act_scores(model, test), "seconds": seconds}


def results(corpus: str) -> Result:
    return {
        "segmentation": (segmented := segmentation(corpus)),
        "full": {"polygram": segmented}
        | {name: classification(corpus, name, None) for name in ("sct", "states", "memory")},
        "small": {name: classification(corpus, name, TRAINING_UNITS) for name in _CLASSIFIERS},
    }
