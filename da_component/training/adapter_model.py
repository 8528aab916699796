"""The model that the settings of a spaCy or Rasa component ask for."""

import msgspec

from da_component.settings import Settings
from da_component.tagging.model import Model, load_model
from da_component.training.train import Dialogs, train


def model_for(settings: Settings, examples: Dialogs | None = None) -> Model:
    """Train on the `corpus` or else the examples, and on any `codes`. Failing all, load `model`."""
    values = msgspec.to_builtins(settings)
    if (corpus := values.pop("corpus", None) or examples) or settings.codes:
        return train(corpus or (), **values)
    return load_model(**values)
