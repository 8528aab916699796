"""A vector for a sentence: from the base model's transformer, and from any other ONNX encoder."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from da_builtins.cascade import NESTED
from da_builtins.neural.network import Network
from da_builtins.neural.spec import SPEC
from da_builtins.onnx_session import open_session
from da_component.plugin import Floats, ModelError, PartFiles, base_model, split_words

_GRAPH, _TOKENIZER = "encoder.onnx", "tokenizer.json"
# As the makers of sentence-transformers and of Transformers.js name them, the smallest first.
_GRAPHS = ("onnx/model_quantized.onnx", "onnx/model_quint8_avx2.onnx", "onnx/model.onnx")
_MOST_PIECES = 128
_REMEMBERED_SENTENCES = 8192

log = logging.getLogger("da_component")


class Encoders:
    """The vectors of all that the model has, side by side. Each has an equal say in a cosine."""

    def __init__(self, files: PartFiles) -> None:
        base = base_model(files).files
        self._encoders: list[Callable[[str], Floats]] = [
            _MeanOfWords(transformer.load_once(Network))
            for model in (base, base.nested_model(NESTED))
            if SPEC in (transformer := model.common("transformer"))
        ]
        if _GRAPH in files:
            self._encoders.append(_SentenceEncoder(files))
        self._vector = lru_cache(_REMEMBERED_SENTENCES)(self._encode)

    def __bool__(self) -> bool:
        return bool(self._encoders)

    def vectors(self, texts: Sequence[str]) -> Floats:
        return np.array(list(map(self._vector, texts)))

    def _encode(self, text: str) -> Floats:
        vectors = [normalised(encode(text)) for encode in self._encoders]
        return normalised(np.concatenate([np.empty(0, np.float32), *vectors]))


def encoders_of(files: PartFiles, added: str | None = None) -> Encoders:
    """In training, `added` names an encoder to copy into the model."""
    folder = files.common("few-shot")
    if added and _GRAPH not in folder:
        graph, tokenizer = _find(added)
        folder.write_bytes(_GRAPH, graph.read_bytes())
        folder.write_bytes(_TOKENIZER, tokenizer.read_bytes())
    return folder.load_once(Encoders)


def normalised(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return unit


class _MeanOfWords:
    def __init__(self, network: Network) -> None:
        self._network = network

    def __call__(self, text: str) -> Floats:
        vector: Floats = self._network.states_of(split_words(text, "marks") or ["."]).mean(0)
        return vector


class _SentenceEncoder:
    """One sentence a call, since a quantised graph rounds on the scale of its whole input."""

    def __init__(self, files: PartFiles) -> None:
        try:
            self._tokenizer = Tokenizer.from_str(files.read_bytes(_TOKENIZER).decode())
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(_MOST_PIECES)
            self._tokenizer.encode_special_tokens = True  # A user's "[SEP]" is text.
            self._session = open_session(files, _GRAPH)
            self._inputs = [each.name for each in self._session.get_inputs()]
            self("A trial.")
        except Exception as error:  # Neither library has a class for its errors.
            raise ModelError(
                f"the encoder cannot be run ({str(error).splitlines()[0]}); it must be one ONNX "
                "file that takes input_ids, and gives a vector for each."
            ) from None

    def __call__(self, text: str) -> Floats:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        known = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        [states] = self._session.run(None, {name: known[name] for name in self._inputs})[0]
        vector: Floats = np.atleast_2d(states).mean(0)
        return vector


def _find(name: str) -> tuple[Path, Path]:
    """The graph and the tokenizer, in a folder or else on the Hugging Face hub."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return _download(name)
    for graph in (*_GRAPHS, "model.onnx"):
        if (folder / graph).is_file() and (folder / _TOKENIZER).is_file():
            return folder / graph, folder / _TOKENIZER
    raise ModelError(f"the encoder's folder {name} needs {_TOKENIZER} and model.onnx.")


def _download(name: str) -> tuple[Path, Path]:
    from huggingface_hub import hf_hub_download

    for cached in (True, False):
        if not cached:
            log.warning(
                "Downloading the encoder '%s' from huggingface.co. This happens once, and your "
                "examples stay on this computer.",
                name,
            )
        for graph in _GRAPHS:
            with suppress(OSError, ValueError):
                paths = [
                    hf_hub_download(name, file, local_files_only=cached)
                    for file in (graph, _TOKENIZER)
                ]
                return Path(paths[0]), Path(paths[1])
    raise ModelError(
        f"the encoder '{name}' is no folder, and huggingface.co gave no ONNX file of that name; "
        "check the name and the connection, or name a folder with tokenizer.json and model.onnx."
    )
