"""List what a model cuts or labels oddly: python -m recipes.en_general.audit [MODEL]

It needs no labels, and reads real English text from training and development splits alone. What it
lists is suspect and not always wrong, so read it. A bar is a cut.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from random import Random
from typing import NamedTuple

import click

from da_component import Dialog, Model, Turn, Unit, load_model
from da_component.plugin import bare_word
from recipes.corpora import data_folder, load

# The large spoken corpora give their development splits, which are quick to read.
_SPLITS = {
    "clinc150": "train",
    "multidogo": "train",
    "sgd": "dev",
    "persuasion": "train",
    "oasis": "train",
    "swda": "dev",
    "mrda": "dev",
    "ami": "dev",
}
_SENTENCE_END = re.compile(r"[.?!][\"')]*$")
_MARK = re.compile(r"(?<=\w)[.?!,:;]+$")
_FREQUENT = 8
_UNLIKE = 0.25
_USUAL_SHARE, _SURE = 0.8, 0.7
_SHOWN_WORDS = 12

Key = tuple[str, ...]


class Sentence(NamedTuple):
    """Words up to a stop or the end of a turn."""

    words: list[str]
    cuts: list[bool]
    """Whether a unit ends after each word."""

    def __str__(self) -> str:
        marked = [word + " |" * cut for word, cut in zip(self.words, self.cuts)]
        return _shortened(" ".join([*marked[:-1], self.words[-1]]))


class Gap(NamedTuple):
    cut: bool
    sentence: Sentence


def real_dialogs(most_turns: int) -> Iterator[Dialog]:
    """Without labels or times, and of each corpus a sample of about so many turns."""
    corpora = [load(name, split) for name, split in _SPLITS.items()] + list(_chats())
    for dialogs in corpora:
        Random(0).shuffle(dialogs)
        for dialog, before in zip(dialogs, accumulate((len(d.turns) for d in dialogs), initial=0)):
            if before < most_turns:
                yield Dialog(turns=[Turn(turn.text, turn.speaker) for turn in dialog.turns])


def _chats() -> Iterator[list[Dialog]]:
    """The English side of the bilingual chats."""
    folder = data_folder() / "languages"
    service = json.loads((folder / "bcontrast/train.json").read_bytes()).values()
    side = {"agent": "source", "customer": "target"}
    yield [
        Dialog(turns=[Turn(line[side[line["speaker"]]], line["speaker"]) for line in chat])
        for chat in service
    ]
    side = {"english": "original_text", "french": "reference_translation"}
    paths = sorted(folder.glob("diabla/dialogues/*.json"))
    casual = (json.loads(path.read_bytes())["utterances"].values() for path in paths)
    yield [
        Dialog(turns=[Turn(line[side[line["language"]]], line["language"]) for line in chat])
        for chat in casual
    ]


def odd_openings(turns: Sequence[Turn]) -> Iterator[str]:
    """Openings with no mark after them, beside those that differ from them in one word."""
    gaps: dict[Key, list[Gap]] = defaultdict(list)
    for sentence in (sentence for turn in turns for sentence in _sentences(turn)):
        for length in range(2, min(5, len(sentence.words))):
            if sentence.words[length - 1][-1].isalnum():
                opening = tuple(map(bare_word, sentence.words[:length]))
                gaps[opening].append(Gap(sentence.cuts[length - 1], sentence))
    return _unlike(gaps, lambda key: [(*key[:n], "*", *key[n + 1 :]) for n in range(len(key))])


def odd_marks(turns: Sequence[Turn]) -> Iterator[str]:
    """Words with a mark inside a turn, beside the other words with that mark."""
    gaps: dict[Key, list[Gap]] = defaultdict(list)
    for words, cuts in map(_cut_words, turns):
        for place, word in enumerate(words[:-1]):
            # A word that is a unit by itself, as "Okay," often is, would crowd out the rest.
            if place and not cuts[place - 1] and (mark := _MARK.search(word)):
                near = slice(max(0, place - 4), place + 5)
                key = re.sub(r"\d", "0", word[: mark.start()].lower()), mark[0]
                gaps[key].append(Gap(cuts[place], Sentence(words[near], cuts[near])))
    return _unlike(gaps, lambda key: [key[1:]])


def _unlike(gaps: dict[Key, list[Gap]], groups_of: Callable[[Key], list[Key]]) -> Iterator[str]:
    """Each neighbour counts once, so that one frequent fault does not make itself usual."""
    rates = {key: sum(gap.cut for gap in own) / len(own) for key, own in gaps.items()}
    sums: dict[Key, float] = defaultdict(float)
    sizes: Counter[Key] = Counter()
    for key, rate in rates.items():
        for group in groups_of(key):
            sums[group] += rate
            sizes[group] += 1
    found = []
    for key, own in gaps.items():
        groups = groups_of(key)
        neighbours = sum(sizes[group] - 1 for group in groups)
        if len(own) >= _FREQUENT and neighbours >= _FREQUENT:
            usual = sum(sums[group] - rates[key] for group in groups) / neighbours
            if abs(rates[key] - usual) >= _UNLIKE:
                odd = [gap.sentence for gap in own if gap.cut == (rates[key] > usual)]
                counts = f"cut after {rates[key]:4.0%} of {len(own):4}, others {usual:4.0%}"
                found.append((len(odd), f"{' '.join(key):22} {counts}: {odd[len(odd) // 2]}"))
    return (line for _, line in sorted(found, reverse=True))


def odd_acts(turns: Sequence[Turn]) -> Iterator[str]:
    """Units that are surely given another act than most with the same first three words."""
    by_opening: dict[Key, list[Unit]] = defaultdict(list)
    for unit in (unit for turn in turns for unit in turn.units):
        if len(words := unit.text.split()) > 3:
            by_opening[tuple(map(bare_word, words[:3]))].append(unit)
    odd: dict[tuple[object, object], list[Unit]] = defaultdict(list)
    for units in by_opening.values():
        ((usual, count),) = Counter(unit.act for unit in units).most_common(1)
        for unit in units if count >= max(_FREQUENT, _USUAL_SHARE * len(units)) else ():
            if unit.act != usual and (unit.confidence or 0) >= _SURE:
                odd[unit.act, usual].append(unit)
    for (act, usual), units in sorted(odd.items(), key=lambda item: -len(item[1])):
        examples = dict.fromkeys(_shortened(units[n * len(units) // 3].text) for n in range(3))
        yield f"{len(units):4} {act}, where most are {usual}: {' / '.join(examples)}"


def unsteady_turns(turns: Sequence[Turn]) -> Iterator[str]:
    """Turns with the same words, of which the context or the spelling changes the result."""
    results: dict[Key, Counter[str]] = defaultdict(Counter)
    for turn in turns:
        if len(words := turn.text.split()) >= 3:
            acts = "+".join(str(unit.act) for unit in turn.units)
            results[tuple(map(bare_word, words))][acts] += 1
    by_minority = sorted(results.items(), key=lambda item: max(item[1].values()) - item[1].total())
    for words, counts in by_minority:
        if len(counts) > 1 and counts.total() >= _FREQUENT:
            shown = ", ".join(f"{acts} {count}" for acts, count in counts.most_common(3))
            yield f"{_shortened(' '.join(words))}: {shown}"


def _cut_words(turn: Turn) -> Sentence:
    by_unit = [unit.text.split() for unit in turn.units]
    cuts = [place == len(words) for words in by_unit for place in range(1, len(words) + 1)]
    return Sentence([word for words in by_unit for word in words], cuts)


def _sentences(turn: Turn) -> Iterable[Sentence]:
    words, cuts = _cut_words(turn)
    stops = (stop for stop, word in enumerate(words[:-1], 1) if _SENTENCE_END.search(word))
    return (Sentence(words[a:b], cuts[a:b]) for a, b in pairwise([0, *stops, len(words)]))


def _shortened(text: str) -> str:
    words = text.split()
    return " ".join(words[:_SHOWN_WORDS]) + " …" * (len(words) > _SHOWN_WORDS)


def audit(model: Model, dialogs: Iterable[Dialog], lines: int) -> None:
    turns = [turn for dialog in model.tag(dialogs) for turn in dialog.turns]
    print(f"{model.id} on {len(turns):,} turns")
    for listing in (odd_openings, odd_marks, odd_acts, unsteady_turns):
        found = list(listing(turns))
        print(f"\n{listing.__doc__} ({len(found)} found)", *found[:lines], sep="\n  ")


@click.command(help=__doc__)
@click.argument("model", default="en-general")
@click.option("--turns", default=15_000, help="Read about so many turns of each corpus.")
@click.option("--lines", default=25, help="Show so many of each list, the most frequent first.")
def main(model: str, turns: int, lines: int) -> None:
    audit(load_model(model), real_dialogs(turns), lines)


if __name__ == "__main__":
    main()
