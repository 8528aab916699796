"""The one schema of settings, for Python, `--config`, Rasa's config.yml and spaCy's `config=`."""

import os
from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from da_component.errors import SettingsError, suggest

Probability = Annotated[float, Meta(ge=0, le=1)]
Positive = Annotated[int, Meta(ge=1)]
Decoding = Literal["threshold", "joint"]
S = TypeVar("S", bound=Struct)

# These are the only names of plugins that the core holds.
DEFAULT_MODEL = "en-general"
IN_PROCESS = "memory"
DEFAULT_PARTS = {"segmenter": "lm", "classifier": "polygram", "sequence_model": "polygram"}
FEW_SHOT, ADAPTED, NETWORK = "few-shot", "adapted", "neural"
DEFAULT_IDENTIFIER = "common-words"


class Settings(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """docs/reference/settings.md describes each key. None leaves it to the model or store."""

    # Tagging
    model: str = DEFAULT_MODEL
    threshold: Probability | None = None
    decoding: Decoding | None = None
    rescore: bool | None = None
    reject_below: Probability | None = None
    structure: bool | None = None
    fuse_with: str | None = None
    courtesy_acts: list[str] | None = None
    filler_acts: list[str] | None = None
    threads: Positive = 1
    language: str | None = None
    expected_language: str | None = None

    # History
    store: str = IN_PROCESS
    history_turns: Annotated[int, Meta(ge=0)] = 10
    max_conversations: Positive | None = None
    max_turns: Positive | None = None
    expire_after: Annotated[float, Meta(gt=0)] | None = None

    # Training
    corpus: str | None = None
    dev: str | None = None
    codes: str | dict[str, Any] | None = None
    base: str = DEFAULT_MODEL
    segmenter: str | None = None
    classifier: str | None = None
    sequence_model: str | None = None
    normaliser: str | None = None
    annotators: list[str] = []
    languages: list[str] = []
    language_identifier: str | None = None
    seed: Annotated[int, Meta(ge=0)] = 0
    options: dict[str, dict[str, Any]] = {}

    # Rasa
    act_entity: str | None = None


def parse_settings(values: Mapping[str, Any], schema: type[S], what: str = "setting") -> S:
    """Check plain values against a schema. An unknown key is an error that names the nearest."""
    for key in values:
        if key not in schema.__struct_fields__:
            raise SettingsError(
                f"unknown {what} '{key}'; {suggest(str(key), schema.__struct_fields__)}"
            )
    plain = {k: os.fspath(v) if isinstance(v, os.PathLike) else v for k, v in values.items()}
    try:
        return msgspec.convert(plain, schema)
    except msgspec.ValidationError as error:
        raise SettingsError(f"bad {what}: {str(error).replace('$.', '')}.") from None
