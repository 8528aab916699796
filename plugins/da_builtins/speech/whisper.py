"""Whisper as a recogniser, through faster-whisper."""

import logging
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from multiprocessing import parent_process
from pathlib import Path
from threading import RLock
from typing import Any

import numpy as np
from msgspec.structs import replace

from da_component.plugin import (
    Clip,
    ModelError,
    Recognition,
    SettingsError,
    Word,
    needs_extra,
    suggest,
)

with needs_extra("speech", "transcribing it"):
    import faster_whisper
    from tqdm import tqdm

if parent_process():
    # Its hidden progress bar would make a semaphore, which a worker that is stopped leaks.
    tqdm.set_lock(RLock())

DEFAULT_MODEL = "small"
_MEGABYTES = {"tiny": 75, "base": 145, "small": 485, "medium": 1530, "turbo": 1620}
_SPACED_MARKS = frozenset("?!:;%»")  # French sets them apart from their word.
_SURE_OF_LANGUAGE = 0.8
_FRAMES_TO_CHANGE_LANGUAGE = 500
# Under Whisper's own limits, a few bars of music still come out as "Thank you."
_NO_SPEECH = {"no_speech_threshold": 0.7, "log_prob_threshold": -0.6}
# Whisper's own test for a decoder that has fallen into a loop.
_MOST_COMPRESSION = 2.4

log = logging.getLogger("da_component")


class _Model(faster_whisper.WhisperModel):
    """Finding the language and finding the words share one pass of the encoder."""

    _last: tuple[Any, Any] = (None, None)

    def encode(self, features: Any) -> Any:
        seen, encoded = self._last
        if seen is None or not np.array_equal(seen, features):
            self._last = features, (encoded := super().encode(features))
        return encoded


class FasterWhisper:
    def __init__(self, model: str | None) -> None:
        self._folder = _fetched(model or DEFAULT_MODEL)

    def recognise(self, clip: Clip) -> Recognition:
        language = self._language(clip)
        segments = self._segments(clip, language)
        if any(segment.compression_ratio > _MOST_COMPRESSION for segment in segments):
            # Whisper would sample here, and give other words on every run.
            segments = self._segments(clip, language, repetition_penalty=1.3)
        spoken = [each for each in segments if each.compression_ratio <= 2 * _MOST_COMPRESSION]
        return Recognition(_joined(word for each in spoken for word in each.words), language)

    @cached_property
    def _model(self) -> _Model:
        try:
            return _Model(str(self._folder), device="cpu", compute_type="int8")
        except (RuntimeError, ValueError) as error:
            raise ModelError(
                f"the recogniser's model in {self._folder} cannot be loaded ({error}); "
                "download or convert it again."
            ) from None

    def _segments(self, clip: Clip, language: str, **options: Any) -> list[Any]:
        segments, _ = self._model.transcribe(
            clip.samples,
            language,
            temperature=0,
            condition_on_previous_text=False,
            word_timestamps=True,
            **_NO_SPEECH,
            **options,
        )
        return list(segments)

    def _language(self, clip: Clip) -> str:
        known = self._model.supported_languages
        if clip.language and clip.language not in known:
            raise SettingsError(
                f"the recogniser's model has no language '{clip.language}'; "
                f"{suggest(clip.language, known)}"
            )
        if clip.language or len(known) == 1:
            return clip.language or str(known[0])
        features = self._model.feature_extractor(clip.samples)[:, :-1]
        if clip.likely_language and features.shape[1] < _FRAMES_TO_CHANGE_LANGUAGE:
            return clip.likely_language
        language, probability, _ = self._model.detect_language(features=features)
        return str(
            language if probability >= _SURE_OF_LANGUAGE else clip.likely_language or language
        )


def _joined(pieces: Iterable[Any]) -> list[Word]:
    """Whisper times "9", "-1" and "-1" apart, though it writes them as one word."""
    words: list[Word] = []
    for piece in pieces:
        text, start = piece.word.strip(), float(piece.start)
        if words and text in _SPACED_MARKS:
            words[-1] = replace(words[-1], text=words[-1].text + text)
        elif words and not piece.word[:1].isspace() and _is_spaced(words[-1].text + text):
            before = words.pop()
            text, start = before.text + text, before.start or 0.0
        if any(map(str.isalnum, text)):
            words.append(Word(text, start, float(piece.end)))
    return words


def _is_spaced(text: str) -> bool:
    scripts = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "MYANMAR", "KHMER")
    return not any(unicodedata.name(character, "").startswith(scripts) for character in text)


def _fetched(model: str) -> Path:
    folder = Path(model).expanduser()
    if not folder.is_dir():
        if model not in (known := faster_whisper.available_models()) and not _is_hub_name(model):
            raise ModelError(
                f"the recogniser's model '{model}' is no folder and no known name; "
                f"{suggest(model, known)}"
            )
        folder = _downloaded(model)
    if not (folder / "model.bin").is_file():
        raise ModelError(
            f"'{model}' is no model for faster-whisper, as it has no model.bin; convert it with "
            "ct2-transformers-converter, or name one such as small."
        )
    return folder


def _is_hub_name(model: str) -> bool:
    return model.count("/") == 1 and not model.startswith((".", "/", "~")) and model[-1] != "/"


def _downloaded(model: str) -> Path:
    with suppress(OSError, ValueError):
        folder = Path(faster_whisper.download_model(model, local_files_only=True))
        if all(
            (folder / name).is_file() for name in ("model.bin", "config.json", "tokenizer.json")
        ):
            return folder
    size = f" ({_MEGABYTES[model]:,} MB)" if model in _MEGABYTES else ""
    log.warning(
        "Downloading the speech model '%s'%s from huggingface.co. This happens once, and your "
        "recordings stay on this computer.",
        model,
        size,
    )
    try:
        return Path(faster_whisper.download_model(model))
    except Exception as error:  # The hub's client raises those of whichever HTTP library it has.
        cause = str(error.__cause__ or error).strip().splitlines()[:1] or [type(error).__name__]
        raise ModelError(
            f"the speech model '{model}' could not be downloaded ({cause[0]}); try again, or "
            "give the folder of a model with --recogniser-model."
        ) from None
