"""Annotation tools keep speech on tiers among others. Find those, and who speaks on each."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import combinations
from math import inf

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
_MOST_TIERS = 200  # They are compared in pairs.


@dataclass(eq=False)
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
    def starts(self) -> set[float]:
        return {start for start, _, _ in self.annotations}

    @cached_property
    def speaker(self) -> str | None:
        """`Anna` for `Anna`, `Anna - words` and `tx@Anna`; nobody for `words`."""
        return self.participant or _SPEECH_NAME.sub("", self.name).strip(_SEPARATORS) or None


def speech_tiers(tiers: Sequence[Tier], wanted: Sequence[str]) -> list[Tier]:
    if wanted:
        return _wanted(tiers, [wanted] if isinstance(wanted, str) else wanted)
    if len(tiers) == 1:
        return list(tiers)
    if len(tiers) > _MOST_TIERS:
        raise InputError(f"it has {len(tiers):,} tiers; name each speaker's with --tier.")
    # A word as short as `DA` may name a kind of annotation, or a speaker, as in `Da Silva`.
    unclear = [
        tier for tier in tiers if all(len(kind) < 4 for kind in _ANNOTATION_NAME.findall(tier.name))
    ]
    wordy = [tier for tier in unclear if tier.sample and _holds_words(tier)]
    named = [tier for tier in wordy if _SPEECH_NAME.search(tier.name) and not _is_annotation(tier)]
    others = [tier for tier in wordy if tier not in named and not tier.dependent]
    if named:
        chosen = [tier for tier in named if not _is_derived(tier, named)]
    else:
        chosen = [tier for tier in others if not _is_annotation(tier)]
    # A tier that speaks while the chosen ones are silent may be one more speaker.
    who = speaker_tier(tiers)
    rest = [tier for tier in others if tier not in chosen and tier is not who]
    said = sorted(each for tier in chosen for each in tier.annotations) if rest else []
    doubtful = [tier for tier in rest if overlap(tier.sample, said) < 0.5]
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
    covered = total = 0.0
    for start, end, _ in these:
        total += end - start
        first = max(0, bisect_right(those, (start, inf)) - 1)
        for other_start, other_end, _ in those[
            first : min(first + 200, bisect_right(those, (end,)))
        ]:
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


def _is_annotation(tier: Tier) -> bool:
    return bool(_ANNOTATION_NAME.search(tier.name))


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
        shared = sum(start in outer.starts for start, _, _ in inner.sample)
        if shared > len(inner.sample) / 2 and overlap(inner.sample, outer.annotations) > 0.5:
            return True
    return min(overlap(one.sample, other.annotations), overlap(other.sample, one.annotations)) > 0.7
