"""A window of words as the word pieces of a pretrained encoder."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from da_builtins.neural.features import FEATURES, SAID_BY_OTHER, SAID_BY_SAME
from da_builtins.neural.lexicon import shape
from da_builtins.neural.windows import Window
from da_builtins.word_cache import WordCache
from da_component.plugin import is_unspaced

TOKENIZER = "tokenizer.json"
_MOST_PIECES = 500
_MOST_CHARACTERS = 2000


class Pieces:
    def __init__(self, tokenizer_json: str, unspaced: bool = True) -> None:
        self._unspaced = unspaced
        self.tokenizer_json = tokenizer_json
        self._tokenizer = tokenizer = Tokenizer.from_str(tokenizer_json)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # A user's "[SEP]" is text.
        tokenizer.encode_special_tokens = True
        sample = tokenizer.encode("a")
        own = [place for place, special in enumerate(sample.special_tokens_mask) if not special]
        self._opening, self._closing = sample.ids[: own[0]], sample.ids[own[-1] + 1 :]
        self._filler = self._encode_text(".")
        self.of = WordCache(self._encode_word).__getitem__

    def inputs(self, window: Window) -> dict[str, NDArray[Any]]:
        """The encoder's inputs. `firsts` and `lasts` point at the turn's own words."""
        lead = len(window.lead_in)
        words = [*(word for word, _ in window.lead_in), *window.words]
        pieces = self._pieces(words[:lead]) + self._pieces(words[lead:])
        if sum(map(len, pieces)) > _MOST_PIECES:
            most = _MOST_PIECES // len(words)
            pieces = [p if len(p) <= most else p[: most - 1] + p[-1:] for p in pieces]
        counts = np.array([len(self._opening), *map(len, pieces), len(self._closing)])
        features = np.zeros((len(counts), FEATURES), np.float32)
        for row, (_, same) in enumerate(window.lead_in, 1):
            features[row, SAID_BY_SAME if same else SAID_BY_OTHER] = 1
        if window.features is not None:
            features[1 + lead : -1] = window.features
        ends = counts.cumsum(dtype=np.int64)
        # A word that shares its piece with the next ends nothing, and shows that by the opening.
        lasts = np.where(counts[lead + 1 : -1], ends[lead + 1 : -1] - 1, 0)
        ids = [*self._opening, *(piece for word in pieces for piece in word), *self._closing]
        return {
            "pieces": np.array(ids, np.int64),
            "shapes": np.array([0, *map(shape, words), 0], np.int64).repeat(counts),
            "features": features.repeat(counts, axis=0),
            "firsts": ends[lead:-2],
            "lasts": lasts,
        }

    def _pieces(self, words: Sequence[str]) -> list[list[int]]:
        if not self._unspaced:
            return list(map(self.of, words))
        pieces: list[list[int]] = []
        # The tokenizer leaves decomposed Korean and Japanese in shards.
        for unspaced, run in groupby((normalize("NFC", word) for word in words), is_unspaced):
            alike = list(run)
            pieces += self._encode_run(alike) if unspaced else map(self.of, alike)
        return pieces

    def _encode_run(self, words: list[str]) -> list[list[int]]:
        """Words with no space between. Each gets the pieces that end in it."""
        words = [word[:_MOST_CHARACTERS] for word in words]
        encoding = self._tokenizer.encode("".join(words), add_special_tokens=False)
        stops = list(accumulate(map(len, words)))
        pieces: list[list[int]] = [[] for _ in words]
        for piece, (_, end) in zip(encoding.ids, encoding.offsets):
            pieces[bisect_left(stops, end)].append(piece)
        pieces[-1] = pieces[-1] or self._filler
        return pieces

    def _encode_word(self, word: str) -> list[int]:
        # Capitals shatter a word into pieces. A model that has `unspaced` sees them in the shape.
        if self._unspaced and word.isupper():
            word = word.lower()
        return self._encode_text(" " + word[:_MOST_CHARACTERS]) or self._filler

    def _encode_text(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return ids
