"""A window of words as the word pieces of a pretrained encoder."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from da_builtins.neural.features import FEATURES, SAID_BY_OTHER, SAID_BY_SAME
from da_builtins.neural.lexicon import shape
from da_builtins.neural.windows import Window
from da_builtins.word_cache import WordCache

TOKENIZER = "tokenizer.json"
_MOST_PIECES = 500
_MOST_CHARACTERS = 2000


class Pieces:
    def __init__(self, tokenizer_json: str) -> None:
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
        pieces = [self.of(word) for word in words]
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
        ids = [*self._opening, *(piece for word in pieces for piece in word), *self._closing]
        return {
            "pieces": np.array(ids, np.int64),
            "shapes": np.array([0, *map(shape, words), 0], np.int64).repeat(counts),
            "features": features.repeat(counts, axis=0),
            "firsts": ends[lead:-2],
            "lasts": ends[lead + 1 : -1] - 1,
        }

    def _encode_word(self, word: str) -> list[int]:
        return self._encode_text(" " + word[:_MOST_CHARACTERS]) or self._filler

    def _encode_text(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return ids
