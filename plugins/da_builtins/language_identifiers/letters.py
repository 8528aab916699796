"""How typical a word's letters are of each language, for words that no list has.

fastText learned from Wikipedia, and hardly knows the languages that are small there.
"""

from collections.abc import Iterable, Mapping, Sequence
from zlib import crc32

import numpy as np
import safetensors.numpy

from da_builtins.language_identifiers.word_lists import FOLDER

LETTERS = "letters.safetensors"
_ROWS = 8192
_STEPS_A_NAT = 4
# Each language's counts are smoothed with so many trigrams of the average language.
_SMOOTHING = 3000
# A letter is in three trigrams, and so would count three times.
_WEIGHT = 0.5
_MOST_NATS_A_WORD = 5.0


class Letters:
    """Naive Bayes over hashed trigrams of letters."""

    def __init__(self) -> None:
        columns = safetensors.numpy.load((FOLDER / LETTERS).read_bytes())
        self.languages = sorted(columns)
        self._table = np.stack([columns[language] for language in self.languages], axis=1)

    def log_ratios(self, words: Sequence[str]) -> dict[str, float]:
        """In nats, against the average language. The words are in lower case."""
        if not words:
            return {}
        each = np.array([self._table[_rows(word)].sum(0) for word in words])
        nats = np.clip(each * (_WEIGHT / _STEPS_A_NAT), -_MOST_NATS_A_WORD, _MOST_NATS_A_WORD)
        return dict(zip(self.languages, nats.sum(0).tolist()))


def letter_table(words: Mapping[str, Iterable[str]]) -> bytes:
    """The content of `LETTERS`, from the distinct words of each language."""
    counts = {
        language: np.bincount([row for word in own for row in _rows(word)], minlength=_ROWS)
        for language, own in words.items()
    }
    average = np.mean([(own + 0.01) / (own + 0.01).sum() for own in counts.values()], axis=0)
    ratios = {
        language: (own / average + _SMOOTHING) / (own.sum() + _SMOOTHING)
        for language, own in counts.items()
    }
    steps = {key: np.round(np.log(ratio) * _STEPS_A_NAT) for key, ratio in ratios.items()}
    return safetensors.numpy.save({key: own.astype(np.int8) for key, own in steps.items()})


def _rows(word: str) -> list[int]:
    edged = f" {word} "
    return [crc32(edged[start : start + 3].encode()) % _ROWS for start in range(len(word))]
