"""Tell apart the voices in a channel: cut its words into phrases, and cluster those by voice."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage

from da_builtins.speech.sound import RATE, Sound
from da_builtins.speech.voice_encoder import embed
from da_component.plugin import Floats, Word

Group = NDArray[np.bool_]

# In seconds:
_PAUSE = 0.25
_LONGEST_PHRASE = 2.5
_LEAST_HEARD = 0.4
_TELLING_PHRASE = 0.8  # A shorter one says too little of its voice to shape the clusters.
_LEAST_SPEECH = 3.0

_MARKS = tuple(".?!,…。？！，、؟।")
_MOST_CLUSTERED = 3000
_MOST_VOICES = 12
_LEAST_SHARE = 0.01
_FEWEST_PHRASES = 3
_MOST_ODD_CLUSTERS = 3
# A conversation is expected to have two voices, so a third must stand out more than a second.
_MOST_LIKENESS_OF_TWO, _MOST_LIKENESS = 0.9, 0.88
_CHANGE_COST = 0.04
_REFINEMENTS = 5


@dataclass
class Phrase:
    channel: int
    start: float
    end: float
    words: int
    continues: bool
    """Whether it goes on with the sentence before it, without a pause."""


def tell_voices_apart(sound: Sound, placed: list[tuple[int, Word]], count: int | None) -> list[int]:
    """The voice of each word with its channel, numbered in the order in which they first speak."""
    phrases = list(_phrases(placed))
    seconds = np.array([phrase.end - phrase.start for phrase in phrases])
    order = np.argsort(seconds, kind="stable")
    vectors = embed(_samples(sound, phrases[place]) for place in order)[np.argsort(order)]
    # People on different channels are different people, however alike they sound.
    channels = np.eye(sound.channels)[[phrase.channel for phrase in phrases]]
    if len(set(channels.argmax(1))) > 1:
        vectors = np.hstack([vectors, channels]) / np.sqrt(2)
    centres = voice_centres(vectors, seconds, count)
    evidence = vectors @ centres.T * np.minimum(seconds, 1)[:, None]
    labels = _best_path(evidence, [_CHANGE_COST * phrase.continues for phrase in phrases])
    by_time = sorted(range(len(phrases)), key=lambda place: phrases[place].start)
    numbers = {label: n for n, label in enumerate(dict.fromkeys(labels[p] for p in by_time))}
    return [numbers[label] for label, each in zip(labels, phrases) for _ in range(each.words)]


def voice_centres(vectors: Floats, seconds: Floats, count: int | None) -> Floats:
    """A vector for each voice. Without a `count`, the most voices that all sound distinct."""
    telling = max(int((seconds >= _TELLING_PHRASE).sum()), 3 * (count or 2))
    longest = np.argsort(-seconds, kind="stable")[: min(telling, _MOST_CLUSTERED)]
    vectors, seconds = vectors[longest], seconds[longest]
    groups = [np.ones(len(vectors), bool)]
    tree = linkage(vectors, "ward") if len(vectors) > 1 else None
    for clusters in (
        range(2, (count or _MOST_VOICES) + _MOST_ODD_CLUSTERS) if tree is not None else ()
    ):
        found = _refined(vectors, seconds, fcluster(tree, clusters, "maxclust"))
        # A few odd phrases, such as laughs, make a cluster but no voice.
        least = max(_LEAST_SPEECH, _LEAST_SHARE * seconds.sum())
        voices = [g for g in found if g.sum() >= _FEWEST_PHRASES and seconds[g].sum() >= least]
        if count and len(voices) == count:
            groups = voices
            break
        if clusters == count:
            groups = found
        elif not count and len(voices) > len(groups) and _are_distinct(vectors, voices):
            groups = voices
    return _centres(vectors, seconds, groups)


def _phrases(placed: list[tuple[int, Word]]) -> Iterator[Phrase]:
    phrase, last = None, ""
    for channel, word in placed:
        start, end = word.start or 0.0, word.end or 0.0
        near = phrase is not None and channel == phrase.channel and start - phrase.end < _PAUSE
        if phrase and near and not last.endswith(_MARKS) and end - phrase.start <= _LONGEST_PHRASE:
            phrase.end, phrase.words = end, phrase.words + 1
        else:
            if phrase:
                yield phrase
            phrase = Phrase(channel, start, end, 1, near and not last.endswith(_MARKS[:3]))
        last = word.text
    if phrase:
        yield phrase


def _samples(sound: Sound, phrase: Phrase) -> NDArray[np.float32]:
    seconds = min(max(phrase.end - phrase.start, _LEAST_HEARD), _LONGEST_PHRASE)
    first = round(((phrase.start + phrase.end - seconds) / 2) * RATE)
    first = max(0, min(first, sound.length - round(seconds * RATE)))
    return sound.channel(phrase.channel, first, first + round(seconds * RATE))


def _centres(vectors: Floats, seconds: Floats, groups: list[Group]) -> Floats:
    sums = np.array([seconds[group] @ vectors[group] for group in groups])
    return np.asarray(sums / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-9))


def _refined(vectors: Floats, seconds: Floats, labels: NDArray[np.intp]) -> list[Group]:
    """Move each phrase to the nearest centre, as in k-means."""
    for _ in range(_REFINEMENTS):
        groups = [labels == label for label in np.unique(labels)]
        labels = (vectors @ _centres(vectors, seconds, groups).T).argmax(1)
    return groups


def _are_distinct(vectors: Floats, groups: list[Group]) -> bool:
    most = _MOST_LIKENESS_OF_TWO if len(groups) == 2 else _MOST_LIKENESS
    return all(_likeness(vectors[a], vectors[b]) < most for a, b in combinations(groups, 2))


def _likeness(one: Floats, other: Floats) -> float:
    """The mean cosine between two groups over that within them, which is near 1 for one voice.

    The cosine of their centres would grow with the groups, and so with the recording's length.
    """
    within = [(g.sum(0) @ g.sum(0) - len(g)) / (len(g) * (len(g) - 1)) for g in (one, other)]
    return float(one.mean(0) @ other.mean(0) / np.sqrt(max(within[0] * within[1], 1e-9)))


def _best_path(evidence: Floats, change_costs: list[float]) -> list[int]:
    """Viterbi's search, where a change of voice before a phrase has that phrase's cost."""
    voices = np.arange(evidence.shape[1])
    scores, sources = np.zeros(len(voices)), []
    for row, cost in zip(evidence, change_costs):
        changed = scores.max() - cost
        sources.append(np.where(scores >= changed, voices, scores.argmax()))
        scores = np.maximum(scores, changed) + row
    path = [int(scores.argmax())]
    for source in sources[:0:-1]:
        path.append(int(source[path[-1]]))
    return path[::-1]
