"""Read the many ways in which people and programs name a language."""

import re
from functools import lru_cache

from msgspec.structs import replace

from da_component.errors import InputError
from da_component.records.dialog import Dialog, Turn

UNDETERMINED = "und"
"""From a caller it asks us to find the language. From an identifier it is one without a name."""

# ISO 639-1, so that the usual tags need no tables loaded.
_TWO_LETTERS = (
    "aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da "
    "de dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy "
    "hz ia id ie ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg "
    "li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or "
    "os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw ta "
    "te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu "
)
_CODES = frozenset(_TWO_LETTERS.split())
# What spaCy, Whisper, Java and others call languages that ISO 639 now calls otherwise.
_ALIASES = {
    **dict.fromkeys(("", "und", "xx", "mul", "multi", "zxx", "auto", "unknown"), UNDETERMINED),
    "na": UNDETERMINED,  # A spreadsheet's empty cell, far more often than Nauruan.
    **dict.fromkeys(("mandarin", "cantonese"), "zh"),
    "in": "id", "iw": "he", "jw": "jv", "fil": "tl", "greek": "el", "farsi": "fa", "flemish": "nl",
    "castilian": "es", "myanmar": "my", "nynorsk": "nn", "punjabi": "pa", "pashto": "ps",
}  # fmt: skip
_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z\d]{1,8})*")
_LONGEST = 40
_OWN_KEYS = ("language", "Language", "LANGUAGE")


def language_code(name: object) -> str | None:
    """The ISO 639 code, such as "pt" for "pt-BR", "por" or "Portuguese". None for no language."""
    return _code(name) if isinstance(name, str) and len(name) <= _LONGEST else None


def checked_language(name: object) -> str:
    if (code := language_code(name)) is None:
        raise InputError(
            f"{name!r:.50} names no language; give its code, such as 'de' or 'pt-BR', or leave it "
            "out to have it found."
        )
    return code


def language_name(code: str) -> str:
    """For messages, such as "Swahili (sw)"."""
    from iso639 import Lang, is_language

    if code == UNDETERMINED or not is_language(code):
        return "another language"
    return f"{Lang(code).name.partition(' (')[0]} ({code})"


def own_language(record: Dialog | Turn) -> str | None:
    """The value of the user's own column or field `language`, if it names one."""
    if record.extra:
        for value in filter(None, map(record.extra.get, _OWN_KEYS)):
            if language_code(value):
                return str(value)
    return None


def with_told_languages(dialog: Dialog) -> Dialog:
    """A turn's own column or field `language` becomes its language, whatever the file's format."""
    if not any(map(own_language, dialog.turns)):
        return dialog
    return replace(dialog, turns=list(map(_with_told_language, dialog.turns)))


def _with_told_language(turn: Turn) -> Turn:
    if turn.language or not (told := own_language(turn)):
        return turn
    extra = {k: v for k, v in (turn.extra or {}).items() if not (k in _OWN_KEYS and v == told)}
    return replace(turn, language=told, extra=extra or None)


@lru_cache(256)
def _code(name: str) -> str | None:
    name = name.strip().lower()
    tag = _TAG.fullmatch(name)
    key = tag[1] if tag else name.partition("(")[0].strip()
    if key in _CODES or key in _ALIASES or len(key) < 3:
        return _ALIASES.get(key, key if key in _CODES else None)
    from iso639 import Lang, is_language

    if not (known := next(filter(is_language, (key, key.title())), None)):
        return None
    language = Lang(known)
    # A variety, such as Egyptian Arabic, counts as its language.
    code: str = language.pt1 or (wider.pt1 if (wider := language.macro()) else "")
    # Thousands of small languages have names that are also everyday words.
    return code or (key if tag else None)
