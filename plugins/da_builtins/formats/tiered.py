"""What TextGrid and ELAN share: speech tiers become turns, from one file or one a speaker."""

import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import permutations

from da_builtins.formats.act_tiers import act_tiers, unit_runs, without_made_up_times
from da_builtins.formats.alignment import sources_of
from da_builtins.formats.tiers import (
    Annotation,
    Tier,
    is_word_tier,
    overlap,
    speaker_tier,
    speech_tiers,
)
from da_builtins.formats.turns import Run, dialogs_of, runs_of, timed_words
from da_component.plugin import Dialog, Source, Word

_AFTER_TAG = re.compile(r"(\w?) ?(?:\0 ?){1,9}([.,;:?!…]{1,3})(?!\S)")
_TAG = re.compile(r"<(/?)([A-Za-z]\w*)(?:[ =][^<>]*?)?(/?)>")


class TieredFormat:
    def tiers(self, source: Source) -> list[Tier]:
        raise NotImplementedError

    def read(self, source: Source) -> Iterator[Dialog]:
        return map(without_made_up_times, dialogs_of(self._runs(source)))

    def belong_together(self, sources: Sequence[Source]) -> bool:
        """Each holds one speaker, they end at about the same time, and they take turns."""
        tiers = []
        for source in sources:
            speech = self._speech(source, shared=True)[1]
            if len({tier.speaker for tier in speech}) != 1 or not speech[0].annotations:
                return False
            tiers.append(speech[0])
        if all(map(str.isdigit, _own_parts(sources))) and not _distinct(t.speaker for t in tiers):
            return False
        lengths = [self.length(source, tier) for source, tier in zip(sources, tiers)]
        talk = {id(tier): sum(end - start for start, end, _ in tier.annotations) for tier in tiers}
        return min(lengths) >= 0.95 * max(lengths) and all(
            overlap(one.annotations, other.annotations) < 0.35
            for one, other in permutations(tiers, 2)
            if talk[id(one)] >= talk[id(other)]
        )

    def length(self, source: Source, speech: Tier) -> float:
        """Of the recording, as far as the file tells."""
        return speech.annotations[-1][1]

    def read_together(self, sources: Sequence[Source]) -> Iterator[Dialog]:
        files = [self._runs(source, shared=True) for source in sources]
        if not _distinct(runs[0].speaker for runs in files if runs):
            for name, runs in zip(_own_parts(sources), files):
                for run in runs:
                    run.speaker = name.capitalize() if name.islower() else name
        return iter(dialogs_of(run for runs in files for run in runs))

    def _speech(self, source: Source, shared: bool) -> tuple[list[Tier], list[Tier]]:
        tiers = self.tiers(source)
        # Of several files, each has only some of the tiers that the user named.
        wanted = () if shared and len(tiers) == 1 else source.options.tiers
        if wanted or not (labelled := act_tiers(tiers)):
            return tiers, speech_tiers(tiers, wanted)
        rest = [tier for tier in tiers if tier not in labelled.values()]
        speakers = {tier.speaker for tier in labelled}
        others = speech_tiers(rest, ()) if len(rest) > len(labelled) else []
        return tiers, [*labelled, *(tier for tier in others if tier.speaker not in speakers)]

    def _runs(self, source: Source, shared: bool = False) -> list[Run]:
        tiers, speech = self._speech(source, shared)
        by_speaker: dict[str | None, list[Tier]] = {}
        runs: list[Run] = []
        labelled = act_tiers(tiers)
        for tier in speech:
            if tier in labelled:
                runs += unit_runs(tier, labelled[tier])
            else:
                by_speaker.setdefault(tier.speaker, []).append(tier)
        for speaker, own in by_speaker.items():
            for words in _streams(own):
                if speaker is None and (who := speaker_tier(tiers)) and who.annotations:
                    runs += runs_of(words, _speakers(words, who.annotations))
                else:
                    runs += runs_of(words, [speaker] * len(words))
        return runs


def _distinct(speakers: Iterator[str | None]) -> bool:
    names = list(speakers)
    return None not in names and len(set(names)) == len(names)


def _own_parts(sources: Sequence[Source]) -> list[str]:
    return [re.split("[-_. ]", os.path.splitext(source.path or "")[0])[-1] for source in sources]  # noqa: PTH122


def _streams(tiers: list[Tier]) -> list[list[Word]]:
    """Of a tier of sentences and a tier of their words, take the punctuation and the times."""
    if len(tiers) == 2 and is_word_tier(tiers[0]) != is_word_tier(tiers[1]):
        sentences, words = sorted(tiers, key=is_word_tier)
        return [_combined(_without_tags(sentences.annotations), _without_tags(words.annotations))]
    return [_words(_without_tags(tier.annotations)) for tier in tiers]


def _words(annotations: list[Annotation]) -> list[Word]:
    return [word for start, end, text in annotations for word in timed_words(text, start, end)]


def _combined(sentences: list[Annotation], timed: list[Annotation]) -> list[Word]:
    middles = [(start + end) / 2 for start, end, _ in timed]
    words: list[Word] = []
    done = 0
    for start, end, text in sentences:
        first = max(done, bisect_left(middles, start))
        words += _words(timed[done:first])
        done = max(first, bisect_right(middles, end))
        inside, pieces = _words(timed[first:done]), text.split()
        if found := sources_of(pieces, inside):
            words += [word for word, _ in found]
        else:
            words += inside if len(inside) > len(pieces) else timed_words(text, start, end)
    return words + _words(timed[done:])


def _without_tags(annotations: list[Annotation]) -> list[Annotation]:
    """`<UNSURE>hey</UNSURE>` and `<laughter/>` are only marks. `<slow speech>` is not."""
    whole = "".join([text for _, _, text in annotations])
    if "<" not in whole:
        return annotations
    closed = {name for closing, name, _ in _TAG.findall(whole) if closing}

    def kept(tag: re.Match[str]) -> str:
        return "\0" if tag[3] else "" if tag[2] in closed else tag[0]

    def untagged(text: str) -> str:
        """The full stop after a tag goes with it, unless words of its sentence are left."""
        if (rest := _TAG.sub(kept, text)) == text:
            return text
        rest = _AFTER_TAG.sub(lambda mark: mark[1] + mark[2] if mark[1] else " ", rest)
        return rest.replace("\0", " ") if any(map(str.isalnum, rest)) else ""

    return [(start, end, untagged(text)) for start, end, text in annotations]


def _speakers(words: list[Word], who: list[Annotation]) -> Iterator[str]:
    starts = [start for start, _, _ in who[1:]]
    name = who[0][2]
    for word in words:
        if word.start is not None:
            name = who[bisect_right(starts, (word.start + (word.end or word.start + 0.1)) / 2)][2]
        yield name
