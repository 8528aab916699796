"""spaCy's default text classifier, trained on labelled units."""

from pathlib import Path
from random import Random

import spacy
from spacy.language import Language
from spacy.training import Example
from spacy.util import fix_random_seed, minibatch

from da_component import Unit


def trained_textcat(units: list[Unit], folder: Path) -> Language:
    """One epoch of the pipeline that `nlp.add_pipe("textcat")` gives."""
    if not folder.exists():
        fix_random_seed(0)
        nlp = spacy.blank("en")
        nlp.add_pipe("textcat")
        acts = sorted({unit.acts[0] for unit in units})

        def example(unit: Unit) -> Example:
            scores = {act: float(act == unit.acts[0]) for act in acts}
            return Example.from_dict(nlp.make_doc(unit.text), {"cats": scores})

        shuffled = Random(0).sample(units, len(units))
        optimiser = nlp.initialize(lambda: map(example, shuffled[:1000]))
        for batch in minibatch(map(example, shuffled), 128):
            nlp.update(batch, drop=0.1, sgd=optimiser)
        nlp.to_disk(folder)
    return spacy.load(folder)


def textcat_accuracy(nlp: Language, units: list[Unit]) -> float:
    docs = nlp.pipe(unit.text for unit in units)
    right = sum(max(doc.cats, key=doc.cats.get) in unit.acts for doc, unit in zip(docs, units))
    return right / len(units)
