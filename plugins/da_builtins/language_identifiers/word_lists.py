"""How common each word is in each language. recipes/common_words.py makes the shipped lists."""

from collections import Counter
from functools import cache
from math import log
from pathlib import Path

import msgspec
from msgspec import Struct

from da_builtins.language_identifiers.tokens import script_of

FOLDER = Path(__file__).parent
ALL_LANGUAGES, ENGLISH = "words.json", "english.txt"
VOTES = (2, 1, 0, -3)
"""For English, of the groups in its file: its commonest words, its others, shared and foreign."""
_USUAL_SCRIPT = 0.03


class WordList(Struct):
    unknown: float
    """The share of the words of a new text that the list will lack."""
    scripts: list[str]
    by_rarity: dict[int, str]
    """Words with spaces between, under the negative log of their frequency."""

    @classmethod
    def of(cls, counts: Counter[str], fewest: int, most_words: int) -> "WordList":
        total = counts.total()
        kept = [(word, n) for word, n in counts.most_common(most_words) if n >= fewest]
        groups: dict[int, list[str]] = {}
        for word, count in kept:
            groups.setdefault(round(-log(count / total)), []).append(word)
        # As Good and Turing have it, words seen once stand for those never seen.
        covered = sum(count for _, count in kept if count > 1)
        unknown = round(1 - covered / (total + 1), 3)
        scripts = Counter(map(script_of, counts))
        usual = sorted(
            key for key, count in scripts.items() if count >= _USUAL_SCRIPT * len(counts)
        )
        return cls(unknown, usual, {key: " ".join(sorted(g)) for key, g in groups.items()})

    def rarities(self) -> dict[str, int]:
        return {word: key for key, words in self.by_rarity.items() for word in words.split()}


def shipped_lists() -> dict[str, WordList]:
    return msgspec.json.decode((FOLDER / ALL_LANGUAGES).read_bytes(), type=dict[str, WordList])


@cache
def english_votes() -> dict[str, int]:
    votes: dict[str, int] = {}
    for vote, group in zip(VOTES, (FOLDER / ENGLISH).read_text("utf-8").split("\n\n")):
        votes.update(dict.fromkeys(group.split(), vote))
    return votes
