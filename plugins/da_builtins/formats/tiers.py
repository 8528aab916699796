"""Annotation tools keep speech on tiers among others. Find those, and who speaks on each."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import combinations

from da_component.plugin import InputError, suggest

Annotation = tuple[float, float, str]
"""Its start, its end and its text."""

PAUSES = frozenset(
    ["", "_", "#", "+", "sil", "sp", "SIL", "<sil>", "<eps>", "<p:>", "<p>", "silent", "(.)"]
)

_SPEECH = (
    "words?|mots?|wort|tokens?|ort|ortho?|orthograph[a-z]+|utts?|utterances?|sentences?|phrases?"
    "|ipus?|transcripts?|transcriptions?|text|txt|tx|speech|turns?"
)
_SPEAKER = "speakers?|locuteur|sprecher|spk"
_ANNOTATION = (
    "pho|phon|phones?|phon[eo][a-z]+|mau|kan|ipa|syll?|syllab[a-z]+|morph[a-z]*|mb|ge|gloss[a-z]*"
    "|gls|pos|lemmas?|ft|translations?|comments?|notes?|acts?|da|actions?|gestures?|gaze|tones?"
    "|breaks?|misc|noises?|events?|roles?|topics?|ref|segnum|rate|confidence|dimension"
)


def _named(kinds: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_])(?:{kinds})(?![^\W\d_])", re.IGNORECASE)


_SPEECH_NAME, _ANNOTATION_NAME = _named(_SPEECH), _named(_ANNOTATION)
_SPEAKER_NAME = re.compile(_SPEAKER, re.IGNORECASE)
_SEPARATORS = " -_@:/.()[]"
_LETTER = re.compile(r"[^\W\d_]")
_CODE = re.compile(r"\S*[_|=]\S*|\w+-pause")
_SAMPLE = 24


@dataclass
class Tier:
    name: str
    read: Callable[[int | None], list[Annotation]]
    """Parses the first so many annotations, or all. Most tiers are never needed in full."""
    participant: str | None = None
    dependent: bool = False

    @cached_property
    def annotations(self) -> list[Annotation]:
        return self.read(None)

    @cached_property
    def sample(self) -> list[Annotation]:
        return self.read(_SAMPLE)

    @cached_property
    def speaker(self) -> str | None:
        """`Anna` for `Anna`, `Anna - words` and `tx@Anna`; nobody for `words`."""
        return self.participant or _SPEECH_NAME.sub("", self.name).strip(_SEPARATORS) or None


def speech_tiers(tiers: Sequence[Tier], wanted: Sequence[str]) -> list[Tier]:
    if wanted:
        return _wanted(tiers, [wanted] if isinstance(wanted, str) else wanted)
    if len(tiers) == 1:
        return list(tiers)
    filled = [tier for tier in tiers if not _ANNOTATION_NAME.search(tier.name) and tier.sample]
    wordy = [tier for tier in filled if _holds_words(tier) and tier is not speaker_tier(tiers)]
    named = [tier for tier in wordy if _SPEECH_NAME.search(tier.name)]
    others = [tier for tier in wordy if not _SPEECH_NAME.search(tier.name) and not tier.dependent]
    if named:
        chosen = [tier for tier in named if not _is_derived(tier, named)]
        # A tier that speaks while these are silent may be one more speaker.
        said = sorted(annotation for tier in chosen for annotation in tier.annotations)
        doubtful = [tier for tier in others if overlap(tier.sample, said) < 0.5]
    else:
        chosen, doubtful = others, []
    if chosen and not doubtful and _one_each(chosen):
        return chosen
    listed = [tier for tier in tiers if tier in chosen or tier in doubtful] or tiers
    if not any(tier.sample for tier in listed):
        return []
    raise InputError(
        f"any of the tiers {', '.join(repr(tier.name) for tier in listed)} could be the speech; "
        "name each speaker's with --tier."
    )


def speaker_tier(tiers: Sequence[Tier]) -> Tier | None:
    """The tier that says who is speaking on a tier that all share."""
    return next((tier for tier in tiers if _SPEAKER_NAME.fullmatch(tier.name)), None)


def overlap(these: list[Annotation], those: list[Annotation]) -> float:
    """The share of these annotations' time that those cover. Those are in order of their start."""
    starts = [start for start, _, _ in those]
    covered = total = 0.0
    for start, end, _ in these:
        total += end - start
        first = max(0, bisect_right(starts, start) - 1)
        for other_start, other_end, _ in those[first : min(first + 200, bisect_right(starts, end))]:
            covered += max(0.0, min(end, other_end) - max(start, other_start))
    return covered / total if total > 0 else 0.0


def is_word_tier(tier: Tier) -> bool:
    return sum(" " in text for _, _, text in tier.sample) < len(tier.sample) / 5


def _wanted(tiers: Sequence[Tier], patterns: Sequence[str]) -> list[Tier]:
    names = [tier.name for tier in tiers]
    chosen: set[str] = set()
    for pattern in patterns:
        found = {pattern} & {*names} or {name for name in names if fnmatchcase(name, pattern)}
        if not found:
            raise InputError(f"there is no tier '{pattern}'; {suggest(pattern, names)}")
        chosen |= found
    return [tier for tier in tiers if tier.name in chosen]


def _holds_words(tier: Tier) -> bool:
    words = sum(bool(_LETTER.search(t)) and not _CODE.fullmatch(t[:80]) for _, _, t in tier.sample)
    return words >= len(tier.sample) / 2


def _is_derived(tier: Tier, named: list[Tier]) -> bool:
    """As `A-utts-checked` is from `A-utts`: by its name, and because it says nothing elsewhere."""
    return any(
        tier.name[len(other.name) : len(other.name) + 1] in tuple(_SEPARATORS)
        and tier.name.startswith(other.name)
        and overlap(tier.sample, other.annotations) > 0.8
        for other in named
    )


def _one_each(tiers: list[Tier]) -> bool:
    """Speakers take turns, whereas two layers of the same speech lie on top of each other."""
    if len(tiers) > 64:
        return False
    for one, other in combinations(tiers, 2):
        if one.speaker == other.speaker:
            if is_word_tier(one) == is_word_tier(other):
                return False
        elif not (one.participant and other.participant) and _same_speech(one, other):
            return False
    return True


def _same_speech(one: Tier, other: Tier) -> bool:
    """A listener's backchannels also lie within the other's speech, but not on its boundaries."""
    for inner, outer in (one, other), (other, one):
        edges = {round(start, 2) for start, _, _ in outer.annotations}
        shared = sum(round(start, 2) in edges for start, _, _ in inner.sample)
        if shared > len(inner.sample) / 2 and overlap(inner.sample, outer.annotations) > 0.5:
            return True
    return min(overlap(one.sample, other.annotations), overlap(other.sample, one.annotations)) > 0.7
