"""The experiments of Rosset and Lamel (2004), sections 3 and 4."""

from collections import Counter, defaultdict
from statistics import fmean
from typing import Any

from msgspec.structs import replace

from da_builtins.corpora.damsl import dimensions
from da_component import Dialog, Model, evaluate
from da_component.tagging.manifest import Plugins
from recipes.papers.data import (
    FOLDERS,
    SMALL_TEST_UNITS,
    Result,
    act_scores,
    dialogs,
    experiment,
    learning_sets,
    train_alone,
)

TRAINING_UNITS = 3912
_SEGMENTER_UNITS = 20_000
_FEWEST = 20
_AS_PUBLISHED = {"words_from": "turn", "previous_turns": 0, "k": 1}
CONDITIONS: dict[str, dict[str, Any]] = {
    **{words: {**_AS_PUBLISHED, "words": words} for words in ("4", "4+2", "2+2")},
    "own": {**_AS_PUBLISHED, "words_from": "unit"},
    "history": {"k": 1},
    "default": {},
}


def _train(
    sets: tuple[list[Dialog], list[Dialog]],
    options: dict[str, Any],
    segmenter: str = "none",
    normaliser: str | None = "entities",
) -> Model:
    every = {
        "memory-based": options,
        "lm": {"order": 4},
        "entities": {"languages": ["en", "fr", "es"]},
    }
    return train_alone(sets, Plugins(segmenter, "memory-based", normaliser=normaliser), every)


def _eight_dimensions(units: int | None) -> tuple[list[Dialog], list[Dialog]]:
    # Nine decisions a unit make tuning slow, so it gets less development data.
    return dialogs("MRDA", "train", "damsl", units, False), dialogs(
        "MRDA", "dev", "damsl", 1000, False
    )


@experiment
def known_units(corpus: str, condition: str) -> Result:
    """Table 2, in the corpus's own acts."""
    model = _train(learning_sets(corpus, None, TRAINING_UNITS, False), CONDITIONS[condition])
    return act_scores(model, dialogs(corpus, "test", None, SMALL_TEST_UNITS, False))


@experiment
def eight_dimensions(condition: str, units: int | None) -> Result:
    """Table 2, in the paper's tags."""
    model = _train(_eight_dimensions(units), CONDITIONS[condition])
    return act_scores(model, dialogs("MRDA", "test", "damsl", units and SMALL_TEST_UNITS, False))[
        "dimensions"
    ]


@experiment
def grammar() -> Result:
    """Figure 1, and the chi-squared of a word beside that of the first dimension."""
    sets = _eight_dimensions(TRAINING_UNITS)
    units = [unit for dialog in sets[0] for turn in dialog.turns for unit in turn.units]
    combinations = Counter(tuple(unit.dimensions.values()) for unit in units if unit.dimensions)
    model = _train(sets, {**CONDITIONS["own"], "weighting": "chi-squared"})
    (reason, *_) = model.explain(next(model.tag(sets[1])).turns[0])
    first, second, *_ = dimensions()
    weights = {f["name"]: f["weight"] for f in reason.details["dimensions"][second]["features"]}
    return {
        "combinations": len(combinations),
        "top_six": sum(count for _, count in combinations.most_common(6)) / combinations.total(),
        "word": weights["word 1"],
        "dimension": weights[first],
    }


@experiment
def transfer(source: str, condition: str, normaliser: str | None) -> Result:
    """Table 3: train on one corpus and test on all, through the default tagset."""
    model = _transferable(source, condition, normaliser)
    return {name: act_scores(model, test) for name, test in _transfer_tests().items()}


@experiment
def found_by_act(source: str) -> Result:
    """Table 4. A unit that allows several acts is listed under its first."""
    model, found = _transferable(source, "2+2", "entities"), {}
    for name, test in _transfer_tests().items():
        hits = defaultdict(list)
        for turn in (turn for dialog in model.tag(test, keep_units=True) for turn in dialog.turns):
            for reference, unit in zip(turn.reference_units or (), turn.units):
                if reference.acts:
                    hits[reference.acts[0]].append(unit.act in reference.acts)
        commonest = sorted(hits, key=lambda act: -len(hits[act]))
        found[name] = {act: fmean(hits[act]) for act in commonest if len(hits[act]) >= _FEWEST}
    return found


@experiment
def estimated_units(corpus: str) -> Result:
    """Tables 5 and 6: the number of units comes from a 4-gram."""
    model = _train(learning_sets(corpus, None, _SEGMENTER_UNITS, True), CONDITIONS["2+2"], "lm")
    test = dialogs(corpus, "test", None, SMALL_TEST_UNITS, True)
    turns = [turn for dialog in model.tag(test) for turn in dialog.turns if turn.reference_units]
    excess = [len(turn.units) - len(turn.reference_units or ()) for turn in turns]
    report = evaluate(test, model).to_dict()
    return report | {
        "turns_over": sum(n > 0 for n in excess) / len(turns),
        "turns_under": sum(n < 0 for n in excess) / len(turns),
        "inserted": sum(n for n in excess if n > 0) / report["units"],
        "deleted": -sum(n for n in excess if n < 0) / report["units"],
    }


def _transferable(source: str, condition: str, normaliser: str | None) -> Model:
    train, dev = map(_with_roles, learning_sets(source, "default", TRAINING_UNITS, False))
    return _train((train, dev), CONDITIONS[condition], normaliser=normaliser)


def _transfer_tests() -> dict[str, list[Dialog]]:
    return {
        name: _with_roles(dialogs(name, "test", "default", SMALL_TEST_UNITS, False))
        for name in FOLDERS
    }


def _with_roles(corpus: list[Dialog]) -> list[Dialog]:
    """The corpora share no agent and client, so the role is whether a speaker opened the dialog."""
    return [
        replace(d, turns=[replace(t, role=str(t.speaker == d.turns[0].speaker)) for t in d.turns])
        for d in corpus
    ]


def results(corpus: str) -> Result:
    return {
        "known": {condition: known_units(corpus, condition) for condition in CONDITIONS},
        "estimated": estimated_units(corpus),
    }
