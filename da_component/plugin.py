"""Everything that a plugin needs from the core. docs/reference/plugins.md describes each name."""

from da_component import limits
from da_component.atomic import atomic_file
from da_component.contracts.files import (
    Corpus,
    CorpusRequest,
    Format,
    Writer,
    WriteRequest,
)
from da_component.contracts.hookspecs import Plugin, hookimpl
from da_component.contracts.part_files import PartFiles
from da_component.contracts.parts import (
    Annotator,
    Classifier,
    Explanation,
    LanguageIdentifier,
    Normaliser,
    ReadsTimes,
    Segmenter,
    SequenceModel,
    UnitScores,
)
from da_component.contracts.reports import Mistake, ReportRequest
from da_component.contracts.speech import Clip, Recogniser, Recognition, load_recogniser
from da_component.contracts.stores import (
    Append,
    HistoryQuery,
    Rewrite,
    Snapshot,
    Store,
    StoreRequest,
)
from da_component.contracts.training_job import TrainingJob, load_part
from da_component.errors import (
    DialogActError,
    InputError,
    MissingExtraError,
    ModelError,
    SettingsError,
    StoreError,
    located,
    needs_extra,
    suggest,
)
from da_component.files.recordings import is_recording
from da_component.files.source import ReadOptions, Source, parse_json
from da_component.records.bare import bare_word
from da_component.records.dialog import (
    NO_CODE,
    Answer,
    Dialog,
    Entity,
    Link,
    Repair,
    Syllable,
    Turn,
    Unit,
    Word,
)
from da_component.records.jsonl import JSONL_KEYS, check_nesting, decode_dialog, encode_dialog
from da_component.records.language import UNDETERMINED, language_code
from da_component.records.links import linked_units
from da_component.records.reference import place_units, shown_units
from da_component.records.state import STATE_NOTE, carry_state, dialog_state
from da_component.records.terminal import printable
from da_component.records.view import Audio, Floats, TurnView
from da_component.records.word_breaks import is_unspaced, join_words, split_words
from da_component.tagging.base_model import BaseModel, base_model

__all__ = [
    "JSONL_KEYS",
    "NO_CODE",
    "STATE_NOTE",
    "UNDETERMINED",
    "Annotator",
    "Answer",
    "Append",
    "Audio",
    "BaseModel",
    "Classifier",
    "Clip",
    "Corpus",
    "CorpusRequest",
    "Dialog",
    "DialogActError",
    "Entity",
    "Explanation",
    "Floats",
    "Format",
    "HistoryQuery",
    "InputError",
    "LanguageIdentifier",
    "Link",
    "MissingExtraError",
    "Mistake",
    "ModelError",
    "Normaliser",
    "PartFiles",
    "Plugin",
    "ReadOptions",
    "ReadsTimes",
    "Recogniser",
    "Recognition",
    "Repair",
    "ReportRequest",
    "Rewrite",
    "Segmenter",
    "SequenceModel",
    "SettingsError",
    "Snapshot",
    "Source",
    "Store",
    "StoreError",
    "StoreRequest",
    "Syllable",
    "TrainingJob",
    "Turn",
    "TurnView",
    "Unit",
    "UnitScores",
    "Word",
    "WriteRequest",
    "Writer",
    "atomic_file",
    "bare_word",
    "base_model",
    "carry_state",
    "check_nesting",
    "decode_dialog",
    "dialog_state",
    "encode_dialog",
    "hookimpl",
    "is_recording",
    "is_unspaced",
    "join_words",
    "language_code",
    "limits",
    "linked_units",
    "load_part",
    "load_recogniser",
    "located",
    "needs_extra",
    "parse_json",
    "place_units",
    "printable",
    "shown_units",
    "split_words",
    "suggest",
]
