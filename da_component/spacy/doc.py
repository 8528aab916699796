"""Read a turn from a spaCy Doc, and write its acts back.

The results lie in `user_data` as the store's own records. Those are cheap to write, survive DocBin
and `n_process`, and no later turn can change them. The attributes decode them when asked.
"""

from bisect import bisect_right
from functools import lru_cache, partial
from typing import Any

from msgspec.structs import replace
from spacy.tokens import Doc, Span, SpanGroup, Token
from spacy.tokens.underscore import Underscore

from da_component.errors import InputError
from da_component.records.dialog import Entity, Turn, Unit, Word
from da_component.records.state import State, state_after
from da_component.records.turn_input import make_turn
from da_component.records.turn_json import decode_act, decode_turns
from da_component.tagging.attempt import Message, Tracked
from da_component.tagging.model import Model

SPANS_KEY = "dialog_acts"
REJECTED = "unknown"

_TURN: Any = ("._.", "dialog_turn", None, None)
_HISTORY: Any = ("._.", "dialog_history", None, None)
_TOLD = ("conversation_id", "speaker", "turn_details")
_TOLD_KEYS = [(name, ("._.", name, None, None)) for name in _TOLD]
_TIMES = ("start_time", "end_time")
_WITHOUT_SPACES = {"ja", "th", "zh"}


def read_message(doc: Doc, model: Model) -> Message:
    stored: dict[Any, Any] = doc.user_data
    values = []
    for name, key in _TOLD_KEYS:
        # As `doc._.name`, at a tenth of the cost.
        default, _, getter, _ = Underscore.doc_extensions[name]
        values.append(getter(doc) if getter else stored.get(key, default))
    conversation, speaker, told = values
    if told is not None and not isinstance(told, dict):
        raise InputError("doc._.turn_details is a dict of keywords of `track`, such as `act`.")
    details = dict(told) if told else {}
    audio = details.pop("audio", None)
    unspaced = doc.lang_ in _WITHOUT_SPACES
    # A model that breaks words at marks needs no tokenizer for Chinese or Japanese.
    needs_tokens = unspaced and (doc.lang_ == "th" or model.manifest.word_breaks == "spaces")
    if needs_tokens or _has_times(stored):
        details.setdefault("words", _words(doc, unspaced))
    if model.pipeline.normaliser and doc.ents:
        entities = [Entity(span.start_char, span.end_char, span.label_) for span in doc.ents]
        details.setdefault("entities", entities)
    return Message(make_turn(doc.text, speaker, details), conversation, audio)


def write_acts(doc: Doc, tracked: Tracked) -> None:
    turn = tracked.turn
    spans, taken = [], 0
    for unit in turn.units:
        label, start, end = str(unit.act or REJECTED), unit.start_char or 0, unit.end_char or 0
        if end - start == len(turn.text):
            span: Any = Span(doc, 0, len(doc), label)  # Most turns, and no token need be sought.
        else:
            span = doc.char_span(start, end, label, alignment_mode="expand")
            # A token that straddles two units goes to the first, unless the second has no other.
            if span.start < taken < span.end:
                span = Span(doc, taken, span.end, label)
            taken = span.end
        spans.append(span)
    doc.spans.data[SPANS_KEY] = SpanGroup(doc, name=SPANS_KEY, spans=spans)
    doc.user_data[_TURN] = tracked.record
    doc.user_data[_HISTORY] = tracked.history


def register_results() -> None:
    """The attributes whose names are ours alone."""
    Doc.set_extension("dialog_turn", getter=_turn, force=True)
    Doc.set_extension("dialog_act", getter=_main_act, force=True)
    Doc.set_extension("dialog_history", getter=_history, force=True)
    Doc.set_extension("dialog_state", getter=_state, force=True)
    Span.set_extension("dialog_unit", getter=_unit, force=True)


def register_extensions() -> None:
    """All the attributes. One that the user or another library has defined is left as it is."""
    register_results()
    for owner, names in ((Doc, _TOLD), (Token, _TIMES)):
        for name in names:
            if not owner.has_extension(name):
                owner.set_extension(name, default=None)
    for name in ("confidence", "dimensions", "replies_to", "answer", *_TIMES):
        if not Span.has_extension(name):
            Span.set_extension(name, getter=partial(_of_unit, name.removesuffix("_time")))


def _has_times(stored: dict[Any, Any]) -> bool:
    """Asking each token would cost more than tagging it."""
    for name in _TIMES:
        if Underscore.token_extensions[name][2]:  # The user's getter.
            return True
    for key in stored:  # noqa: SIM110  A generator would take three times as long.
        if type(key) is tuple and len(key) == 4 and key[1] in _TIMES:
            return True
    return False


def _words(doc: Doc, unspaced: bool) -> list[Word]:
    words: list[Word] = []
    apart = True
    for token, start, end in zip(doc, *(_token_values(doc, name) for name in _TIMES)):
        if token.is_space:
            pass
        elif apart or (unspaced and not token.is_punct):
            words.append(Word(token.text, start, end))
        else:
            last = words[-1]
            start = start if last.start is None else last.start
            words[-1] = Word(last.text + token.text, start, last.end if end is None else end)
        apart = token.is_space or bool(token.whitespace_)
    return words


def _token_values(doc: Doc, name: str) -> list[Any]:
    default, _, getter, _ = Token.get_extension(name)
    stored: dict[Any, Any] = doc.user_data
    return [getter(t) if getter else stored.get(("._.", name, t.idx, None), default) for t in doc]


def _turn(doc: Doc) -> Turn | None:
    record = doc.user_data.get(_TURN)
    return decode_turns([record])[0] if record else None


def _main_act(doc: Doc) -> str | None:
    record = doc.user_data.get(_TURN)
    return decode_act(record) if record else None


def _state(doc: Doc) -> State:
    return state_after(_turn(doc))


def _history(doc: Doc) -> list[Turn]:
    return decode_turns(doc.user_data.get(_HISTORY, ()))


@lru_cache(maxsize=4)
def _units(record: bytes) -> list[Unit]:
    """Cached, so that going through a long turn's spans decodes it once."""
    return decode_turns([record])[0].units


def _unit(span: Span) -> Unit | None:
    record = span.doc.user_data.get(_TURN)
    units = _units(record) if record else []
    first = bisect_right(units, span.start_char, key=lambda unit: unit.end_char or 0)
    stop = bisect_right(units, span.end_char - 1, key=lambda unit: unit.start_char or 0)
    named = (unit for unit in reversed(units[first:stop]) if (unit.act or REJECTED) == span.label_)
    unit = next(named, None)
    return unit and replace(unit, dimensions=dict(unit.dimensions), scores=dict(unit.scores))


def _of_unit(field: str, span: Span) -> Any:
    return getattr(_unit(span), field, None)
