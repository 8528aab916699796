"""Cut a multilingual sentence encoder down to the layers and word pieces that are needed.

Its languages are as well aligned after six layers as after twelve, by how often a sentence's
nearest English neighbour in Tatoeba is its translation.
"""

import json
from collections import Counter
from pathlib import Path

import torch
import wordfreq
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer, PreTrainedTokenizerFast

from da_component.plugin import is_unspaced
from recipes.en_general.written_text import FOLDER, LANGUAGES

SOURCE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_LAYERS, _PIECES, _WORDS_A_LANGUAGE = 6, 72_000, 40_000
_SPECIAL_PIECES = 4


def save_small_encoder(folder: Path) -> None:
    tokenizer = AutoTokenizer.from_pretrained(SOURCE).backend_tokenizer
    tokenizer.no_padding()
    described = json.loads(tokenizer.to_str())
    vocabulary = described["model"]["vocab"]
    kept = _needed(tokenizer, [piece for piece, _ in vocabulary])
    described["model"]["vocab"] = [vocabulary[piece] for piece in kept]
    described["added_tokens"] = described["added_tokens"][:_SPECIAL_PIECES]
    trimmed = Tokenizer.from_str(json.dumps(described))
    PreTrainedTokenizerFast(tokenizer_object=trimmed).save_pretrained(folder)
    # Dropout costs a quarter of the time on a CPU, and two epochs do not need it.
    model = AutoModel.from_pretrained(
        SOURCE, num_hidden_layers=_LAYERS, attention_probs_dropout_prob=0, hidden_dropout_prob=0
    )
    table = model.get_input_embeddings().weight[kept]
    model.set_input_embeddings(torch.nn.Embedding.from_pretrained(table))
    model.config.vocab_size = len(kept)
    model.save_pretrained(folder)


def _needed(tokenizer: Tokenizer, pieces: list[str]) -> list[int]:
    """Every single character, and the pieces of the languages' commonest words."""
    weights: Counter[int] = Counter()
    for language in ("en", *LANGUAGES):
        words = wordfreq.top_n_list(language, _WORDS_A_LANGUAGE)
        for rank, word in enumerate(words, 10):
            for form, weight in ((word, 1.0), (word.title(), 0.3)):
                for piece in tokenizer.encode(form, add_special_tokens=False).ids:
                    weights[piece] += weight / rank
        # Inside a sentence these words have no space before them.
        unspaced = {word: 1 / rank for rank, word in enumerate(words, 10) if is_unspaced(word)}
        weights.update({n: unspaced[piece] for n, piece in enumerate(pieces) if piece in unspaced})
    for path in sorted(FOLDER.rglob("*.txt")):
        for line in path.read_text("utf-8").splitlines():
            weights.update(tokenizer.encode(line).ids)
    always = [n for n, piece in enumerate(pieces) if n < _SPECIAL_PIECES or len(piece) == 1]
    ranked = dict.fromkeys([*always, *(piece for piece, _ in weights.most_common())])
    return sorted(list(ranked)[:_PIECES])
