"""Train the networks that `BoundaryNetworks` runs."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from da_builtins.prosody.evidence import HABITS, PRIORS, Options, ending, unknown
from da_builtins.prosody.features import TIERS, Tier, features_of, spoken_words, with_silence
from da_builtins.prosody.habits import Habits
from da_builtins.prosody.network_training import Examples, train_network
from da_builtins.prosody.times import word_times
from da_builtins.prosody.variants import damaged, silences, unit_ends
from da_component.plugin import Floats, TrainingJob, TurnView

# The share of turns that are seen a second time, with damaged times.
DAMAGED_SHARE = 0.4
_UNTIMED_SHARE = 0.1
_SILENCES_A_WORD = 4
_SHORTEST_SILENCE, _LONGEST_SILENCE = 0.05, 3.0
_AT_ONCE_SHARE = 0.4


def train_boundary_networks(job: TrainingJob, options: Options) -> dict[str, float]:
    """Train those for which the corpus has both boundaries and other gaps."""
    rng = np.random.default_rng(job.settings.seed)
    best: Tier = "acoustic" if options.acoustic else "timing"
    habits = Habits.learn(
        (spoken_words(view), times)
        for view in job.train
        if options.word_habits and (times := word_times(view)) is not None
    )
    job.files.write_json(HABITS, habits.by_word)
    train, dev = (_examples(views, best, habits, rng) for views in (job.train, job.dev))
    priors = {}
    for name, examples in train.items():
        others, boundaries = np.bincount(examples.classes, minlength=2)
        if others and boundaries:
            progress = partial(job.progress, f"Training the {name} network")
            network = train_network(examples, dev.get(name, examples), True, rng, progress)
            job.files.write_bytes(f"{name}.onnx", network)
            priors[name] = float(np.log(boundaries / others))
    job.files.write_json(PRIORS, priors)
    return priors


def draw_moments(
    silence_after: Floats, rng: np.random.Generator
) -> tuple[NDArray[np.intp], Floats]:
    """Words, and seconds after them at which the speaker was still silent.

    The seconds are drawn without a look at the word, so the classes keep their true shares.
    """
    shape = len(silence_after), _SILENCES_A_WORD + 1
    seconds = np.exp(rng.uniform(np.log(_SHORTEST_SILENCE), np.log(_LONGEST_SILENCE), shape))
    seconds[:, 0] = np.where(rng.random(shape[0]) < _AT_ONCE_SHARE, 0, np.nan)
    still_silent = seconds <= silence_after[:, None]
    return np.nonzero(still_silent)[0], seconds[still_silent]


def _examples(
    views: Sequence[TurnView], best: Tier, habits: Habits, rng: np.random.Generator
) -> dict[str, Examples]:
    rows: dict[str, list[tuple[Floats, NDArray[np.bool_]]]] = defaultdict(list)
    for view, silence_after in zip(views, silences(views)):
        if (features := features_of(view, best, habits)) is None:
            continue
        ends = unit_ends(view)
        again = rng.random() < DAMAGED_SHARE
        spoilt = features_of(damaged(view, rng), best, habits) if again else None
        words, seconds = draw_moments(silence_after, rng)
        for tier in TIERS[: TIERS.index(features.tier) + 1]:
            for version in filter(None, (features, spoilt)):
                gaps = version.timed_gaps()
                rows[tier].append((version.of_gaps(tier)[gaps], ends[gaps]))
            so_far = (spoilt if spoilt and rng.random() < 0.5 else features).so_far(tier)[words]
            if tier == "timing" and rng.random() < _UNTIMED_SHARE:
                so_far = unknown(tier, len(words))
            rows[ending(tier)].append((with_silence(so_far, seconds), ends[words]))
    return {
        name: Examples(
            np.concatenate([features for features, _ in parts]),
            np.concatenate([ends for _, ends in parts]).astype(np.intp),
        )
        for name, parts in rows.items()
    }
