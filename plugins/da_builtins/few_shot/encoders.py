"""A vector for a sentence: from the base model's transformer, and from any other ONNX encoder."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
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
_ENGLISH, _ENGLISH_REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
_MOST_PIECES = 128
_REMEMBERED_SENTENCES = 8192

log = logging.getLogger("da_component")


class Encoders:
    """The vectors of several encoders side by side, so that each has an equal say in a cosine."""

    def __init__(self, files: PartFiles, with_added: bool) -> None:
        shared = files.common("few-shot")
        self._encoders = shared.folder("of_base").load_once(_of_base)[:]
        if with_added:
            self._encoders.append(shared.load_once(_added))

    def __bool__(self) -> bool:
        return bool(self._encoders)

    def vectors(self, texts: Sequence[str]) -> Floats:
        each = [normalised(np.array(list(map(encode, texts)))) for encode in self._encoders]
        return normalised(np.concatenate([np.empty((len(texts), 0), np.float32), *each], axis=1))


def add_encoder(files: PartFiles, name: str | None) -> bool:
    """Copy an encoder into the model. Without a name it is the English one, if that can be had."""
    folder = files.common("few-shot")
    if not (found := folder.folder("source").load_once(lambda _: _find(name))):
        return False
    for file, path in zip((_GRAPH, _TOKENIZER), found):
        folder.write_bytes(file, path.read_bytes())
    return True


def _of_base(files: PartFiles) -> list[Callable[[str], Floats]]:
    base = base_model(files).files
    return [
        lru_cache(_REMEMBERED_SENTENCES)(_MeanOfWords(transformer))
        for model in (base, base.nested_model(NESTED))
        if SPEC in (transformer := model.common("transformer"))
    ]


def _added(files: PartFiles) -> Callable[[str], Floats]:
    return lru_cache(_REMEMBERED_SENTENCES)(_SentenceEncoder(files))


def normalised(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return unit


class _MeanOfWords:
    def __init__(self, files: PartFiles) -> None:
        self._network = files.load_once(Network)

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


def _find(name: str | None) -> list[Path] | None:
    """The graph and the tokenizer, in a folder or else on the Hugging Face hub."""
    if name is None:
        found = _download(_ENGLISH, _GRAPHS[:1], _ENGLISH_REVISION, " (24 MB)")
        if not found:
            log.warning(
                "The download failed, so the shipped encoder serves alone, and finds topics less "
                "well. Give the option few-shot.encoder=none to choose that."
            )
        return found
    folder = Path(name).expanduser()
    if folder.is_dir():
        for graph in (*_GRAPHS, "model.onnx"):
            if (folder / graph).is_file() and (folder / _TOKENIZER).is_file():
                return [folder / graph, folder / _TOKENIZER]
        raise ModelError(f"the encoder's folder {name} needs {_TOKENIZER} and model.onnx.")
    if found := _download(name, _GRAPHS):
        return found
    raise ModelError(
        f"the encoder '{name}' is no folder, and huggingface.co gave no ONNX file of that name; "
        "check the name and the connection, or name a folder with tokenizer.json and model.onnx."
    )


def _download(
    name: str, graphs: Sequence[str], revision: str | None = None, size: str = ""
) -> list[Path] | None:
    from huggingface_hub import hf_hub_download

    for cached in (True, False):
        if not cached:
            log.warning(
                "Downloading the encoder '%s'%s from huggingface.co. This happens once, and your "
                "examples stay on this computer.",
                name,
                size,
            )
        for graph in graphs:
            with suppress(Exception):  # Its errors differ with the release and its HTTP client.
                fetch = partial(hf_hub_download, name, revision=revision, local_files_only=cached)
                return [Path(fetch(graph)), Path(fetch(_TOKENIZER))]
    return None
