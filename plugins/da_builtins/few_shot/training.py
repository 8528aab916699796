"""Fit the `few-shot` classifier to examples, descriptions or both."""

import random
from dataclasses import replace

import numpy as np
from msgspec import Struct

from da_builtins.classifiers.labels import ActShares
from da_builtins.few_shot.classifier import CONTENTS, FOR_ANY, FOR_ENGLISH, Contents
from da_builtins.few_shot.descriptions import everyday_units, learn_descriptions
from da_builtins.few_shot.encoders import Encoders, add_encoder
from da_builtins.few_shot.examples import Examples, Said, Units, read_units
from da_builtins.few_shot.head import SPEC, WEIGHTS, HeadSpec, kernel, softmax
from da_builtins.few_shot.ridge import MOST_EXAMPLES, fairly_sampled, fit_ridge
from da_component.plugin import (
    NO_CODE,
    Floats,
    SettingsError,
    TrainingJob,
    base_model,
    language_code,
)

_NO_ENCODER = "none"
_ENGLISH_SHARE = 0.2
_NOISE = 0.45
_MOST_SAMPLED_TURNS = 200
_ENOUGH_EXAMPLES = 5
_USUAL_SHARPNESS = 8.0
_CATCH_ALL = "other"
_LIKE_AN_EXAMPLE = 0.55
# A model's guesses keep what it knew, and must not outvote a person's corrections.
_TRUST_IN_A_GUESS, _GUESSES_A_LABEL = 0.3, 4


class Options(Struct, frozen=True):
    encoder: str | None = None


def train_few_shot(job: TrainingJob) -> None:
    name, described = (
        job.options(Options).encoder,
        {c: text for c, text in job.codes.items() if text},
    )
    if name is None:
        heads = {FOR_ENGLISH: True} if _has_english(job) and add_encoder(job.files, None) else {}
        if not heads or Encoders(job.files, False):
            heads[FOR_ANY] = False
    else:
        heads = {FOR_ANY: name != _NO_ENCODER and add_encoder(job.files, name)}
    if described and not Encoders(job.files, any(heads.values())):
        raise SettingsError(
            "the base model has no encoder that could read the descriptions; name one as the "
            "option few-shot.encoder."
        )
    others = job.unlabelled if described else []
    others = random.Random(job.settings.seed).sample(others, min(len(others), _MOST_SAMPLED_TURNS))
    sample, labelled = read_units(base_model(job.files), others)[0], _examples(job)
    for folder, with_added in heads.items():
        _train_head(replace(job, files=job.files.folder(folder)), with_added, sample, *labelled)
    job.files.write_json(CONTENTS, Contents(job.labels, described, list(heads)))


def _has_english(job: TrainingJob) -> bool:
    told = job.settings.language or job.settings.expected_language or "en"
    found = [view.language for view in (*job.train, *job.unlabelled) if view.language]
    return (
        found.count("en") >= _ENGLISH_SHARE * len(found) if found else language_code(told) == "en"
    )


def _train_head(
    job: TrainingJob,
    with_added: bool,
    sample: Units,
    given: Units,
    targets: Floats,
    guessed: Floats,
) -> None:
    base, encoders = base_model(job.files), Encoders(job.files, with_added)
    translated = not with_added and _has_english(job) and job.options(Options).encoder is None
    texts = {label: job.codes.get(label, "") for label in job.labels}
    descriptions = learn_descriptions(texts, encoders, base.labels, sample, translated)

    # A description also serves as an example, so that no code is without one.
    columns = [column for column, text in enumerate(texts.values()) if text]
    stand_ins = Units(
        [Said(text) for text in texts.values() if text], softmax(20 * descriptions.acts.T[columns])
    )
    may_give_none = bool(job.codes) and (
        _CATCH_ALL not in map(str.casefold, job.codes) or not targets.any(1).all()
    )
    everyday = everyday_units(base.labels) if may_give_none else given.at([])
    units, count = given + stand_ins + everyday, len(given.said)
    names = [job.labels[row.argmax()] if row.any() else NO_CODE for row in targets]
    examples = Examples(units, names)
    vectors = encoders.vectors([said.text for said in units.said])
    descriptions.rule_out(vectors[:count][~targets.any(1)])
    like = kernel(examples, vectors, units, vectors)

    coefficients, sharpness = np.zeros((len(like), len(job.labels))), _USUAL_SHARPNESS
    fit: Floats = np.zeros(len(like))
    if coded := np.flatnonzero(targets.any(1)).tolist():
        rows = [*coded, *range(count, count + len(columns))]
        wanted = np.concatenate([targets[coded], np.eye(len(job.labels))[columns]])
        prior = descriptions.scores(units.at(rows), vectors[rows])
        shifts = wanted - 1 / len(job.labels) - prior
        noise = _noise(wanted, np.append(guessed[coded], [False] * len(columns)))
        coefficients[rows], left_out = fit_ridge(like[rows][:, rows], shifts, noise)
        sharpness = _sharpness((prior + left_out)[: len(coded)], targets[coded])
    if count and may_give_none:
        fit = _fit_to_any_code(like, targets, len(everyday.said))

    # Examples of `none` tell better than a description where a code ends.
    enough = 1 if (~targets.any(1)).sum() >= _ENOUGH_EXAMPLES else _ENOUGH_EXAMPLES
    thin = [column for column in columns if targets[:, column].sum() < enough]
    job.files.write_json(SPEC, HeadSpec(with_added, sharpness, may_give_none, thin))
    job.files.write_arrays(WEIGHTS, {"vectors": vectors, "coefficients": coefficients, "fit": fit})
    examples.write(job.files)
    descriptions.write(job.files)


def _examples(job: TrainingJob) -> tuple[Units, Floats, Floats]:
    """The labelled units, each label's share of each, and which are a model's guesses."""
    turns = [
        (turn, place) for turn in job.train for place, u in enumerate(turn.reference) if u.acts
    ]
    # What a person labelled is a group apart from a model's guesses, so it is the last to go.
    units = (turn.reference[place] for turn, place in turns)
    groups = [(unit.acts[0], unit.confidence is None) for unit in units]
    kept = [turns[n] for n in fairly_sampled(groups, MOST_EXAMPLES, job.settings.seed)]
    views = list({id(turn): turn for turn, _ in kept}.values())
    firsts = dict(zip(map(id, views), np.cumsum([0, *(len(view.spans) for view in views)])))
    read = read_units(base_model(job.files), views)[0]
    shares, targets = ActShares(job.train), np.zeros((len(kept), len(job.labels)))
    for row, (turn, place) in enumerate(kept):
        of_unit = shares.of(turn.reference[place])
        targets[row] = [of_unit.get(label, 0) for label in job.labels]
    guessed = np.array([turn.reference[place].confidence is not None for turn, place in kept], bool)
    return read.at([firsts[id(turn)] + place for turn, place in kept]), targets, guessed


def _noise(targets: Floats, guessed: Floats) -> Floats:
    """The examples of a rare code count for more, so that the common ones do not drown it."""
    weights = 1 / (targets @ targets.sum(0))
    trust = min(_TRUST_IN_A_GUESS, _GUESSES_A_LABEL * (guessed == 0).sum() / max(1, guessed.sum()))
    noise: Floats = _NOISE * weights.mean() / weights / np.where(guessed, trust or 1, 1)
    return noise


def _sharpness(scores: Floats, targets: Floats) -> float:
    """The factor under which the examples' codes are likeliest, each judged by the others."""

    def cost(factor: float) -> float:
        likelihood = np.log((softmax(factor * scores) * targets).sum(1) + 1e-9).sum()
        return float(4 * np.log(factor / _USUAL_SHARPNESS) ** 2 - likelihood)

    return float(min(np.geomspace(2, 32, 25), key=cost))


def _fit_to_any_code(like: Floats, targets: Floats, everyday: int) -> Floats:
    """Coefficients for a score that is positive near the codes' examples, and not near others."""
    count, coded = len(targets), targets.any(1).astype(float)
    unlike = (like[-everyday:, :count] * coded).max(1) < _LIKE_AN_EXAMPLE
    rows = [*range(count), *(len(like) - everyday + np.flatnonzero(unlike))]
    wanted = np.append(coded, np.zeros(unlike.sum()))[:, None]
    coefficients = np.zeros(len(like))
    # A handful of examples must not be outvoted by the rest.
    share = min(1.0, max(1, coded.sum()) / max(1, len(rows) - coded.sum())) ** 0.5
    noise = _NOISE * np.where(wanted[:, 0], share, 1 / share)
    coefficients[rows] = fit_ridge(like[rows][:, rows], wanted - share**0.5 / 2, noise)[0][:, 0]
    return coefficients
