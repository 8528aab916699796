"""What the descriptions of codes say of a unit, by its topic and by its act."""

from pathlib import Path

import numpy as np
from msgspec import Struct, structs

from da_builtins.act_meanings import act_meanings
from da_builtins.few_shot.encoders import Encoders, normalised
from da_builtins.few_shot.examples import Said, Units
from da_component.plugin import Floats, PartFiles

_FILE = "descriptions.safetensors"
_ACT_WEIGHT = 0.8
_EVERYDAY_SHARE_UNFIT, _SHARE_IF_TRANSLATED = 0.8, 0.5
_CLOSER_THAN_ACTS = 0.95
_ACT_OF_ANY_TOPIC = "statement"


class Descriptions(Struct):
    """Each array has a column for each code. It is zero for a code without a description."""

    topics: Floats
    acts: Floats
    """How like the meaning of each of the base's acts the description is."""
    usual: Floats
    """The score of an average unit. Some descriptions are a little like everything."""
    named_acts: Floats
    """1 for the acts that it as good as names, so that a unit of any topic fits."""
    bar: Floats
    """The likeness in topic from which a unit fits."""

    @classmethod
    def read(cls, files: PartFiles) -> "Descriptions":
        return cls(**files.read_arrays(_FILE))

    def write(self, files: PartFiles) -> None:
        files.write_arrays(_FILE, structs.asdict(self))

    def rule_out(self, vectors: Floats) -> None:
        """Raise each code's bar above nearly all of these units, which are known to fit none."""
        if len(vectors):
            highest = np.quantile(vectors @ self.topics, 0.95, axis=0, method="higher")
            self.bar = np.maximum(self.bar, highest + 0.01)

    def scores(self, units: Units, vectors: Floats) -> Floats:
        scores: Floats = vectors @ self.topics + _ACT_WEIGHT * units.acts @ self.acts - self.usual
        return scores - scores.mean(1, keepdims=True)

    def fit(self, units: Units, vectors: Floats) -> Floats:
        """Above 0 where a unit is more like the description than everyday talk is."""
        by_topic, by_act = vectors @ self.topics - self.bar, units.acts @ self.named_acts - 0.5
        return np.maximum(by_topic, by_act)


def learn_descriptions(
    texts: dict[str, str], encoders: Encoders, acts: list[str], sample: Units, translated: bool
) -> Descriptions:
    """`texts` has each code's description or "", and `sample` is any of the user's units.

    `translated` is for units in another language than the descriptions, which are less like them.
    """
    everyday = everyday_units(acts)
    units = everyday + sample if any(texts.values()) else everyday
    vectors = encoders.vectors([said.text for said in units.said])
    topics = np.zeros((vectors.shape[1], len(texts)))
    for column, (name, text) in enumerate(texts.items()):
        if text:
            topics[:, column] = normalised(encoders.vectors([text, _named(name, text)]).sum(0))
    meanings = dict(act_meanings(acts))
    act_vectors = encoders.vectors([_named(act, meanings.get(act, "")) for act in acts])
    by_act = act_vectors @ topics
    usual = (vectors @ topics + _ACT_WEIGHT * units.acts @ by_act).mean(0)
    by_topic = (vectors[: len(everyday.said)] @ topics).max(1)
    between_acts = (act_vectors @ act_vectors.T)[np.triu_indices(len(acts), 1)]
    named = by_act > np.quantile(between_acts, _CLOSER_THAN_ACTS)
    named[[act == _ACT_OF_ANY_TOPIC for act in acts]] = False
    bar = np.quantile(by_topic, [_SHARE_IF_TRANSLATED if translated else _EVERYDAY_SHARE_UNFIT])
    return Descriptions(topics, by_act, usual, named.astype(float), bar)


def everyday_units(acts: list[str]) -> Units:
    lines = Path(__file__).with_name("everyday.txt").read_text("utf-8").splitlines()[1:]
    pairs = [line.split(" ", 1) for line in lines]
    rows = np.array([[act == known for known in acts] for act, _ in pairs], float)
    return Units([Said(text) for _, text in pairs], rows)


def _named(name: str, text: str) -> str:
    return f"{name.replace('_', ' ').replace('-', ' ')}: {text}"
