"""Speakers' names and other labels, as people write them in plain text."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from unicodedata import normalize

_CUE_TIME = r"(\d{1,3}):(\d\d?):(\d\d?)\.(\d{1,3})"
_CUE_TIMES = re.compile(rf"^{_CUE_TIME} --> {_CUE_TIME}", re.MULTILINE)
_UNPADDED_CUE = re.compile(r"^\d:\d:\d\d?\.\d{1,3} --> ", re.MULTILINE)
_FIELD = re.compile(
    r"(?:\w+ ){0,2}(?:date|time|duration|length|id|title|subject|topic|location|language|file"
    r"|(?:file|sur|user)?name|address|e-?mail|phone|tel|mobile|number|(?:post|zip)?code|zip|city"
    r"|country|birth|dob|amount|total|price|reference|password|url|link|keywords)"
    r"|note|p\.?s\.?|n\.?b\.?|error|warning|edit|update|example|reason|status|by"
    r"|participants|attendees|speakers|present|transcriber|transcribed by"
    r"|.*\b(?:19|20)\d\d",  # Of a date before its time, as in `March 12, 2024, 10:01AM`.
    re.IGNORECASE,
)
_OUTSIDE_SETS = re.compile(r"(\\.|\[(?:\\.|[^\]\\])*\])| ")
_ASIDE = re.compile(r"\([^()]*\)")
_PARTICLES = frozenset("al bin da de del der di du el la le van von & - /".split())  # noqa: SIM905
_NUMBERED = re.compile(r"[\w.@'’-]+(?: (?:\d+|\w))?")
_EVERYDAY_WORD = re.compile(
    r"yes|yeah|no|ok|okay|well|so|sure|right|please|thanks|sorry|hello|hi|bye|today|tonight|tomorrow"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day",
    re.IGNORECASE,
)
_LONGEST_LABEL = 80
PHONE = re.compile(r"\+\d[\d ()-]{6,20}")
_SPEECH = re.compile(
    r"(?i:\b(?:I|you|your|hello|hi|hey|thanks?|please|sorry|welcome|good (?:morning|afternoon"
    r"|evening|day)|hallo|bonjour|hola|guten|buen[oa]s|danke?|gracias|merci|grazie|obrigad[oa]"
    r"|this is)\b)|\b(?:we|my|me|our|is|are|can|seems|speaking)\b|, [a-z]+ [a-z]+|(?:\b[a-z]+ ){6}"
)
SENTENCE_ENDS = tuple(".?!…。？！")
ROLE = re.compile(
    r"user|human|customer|client|caller|visitor|guest|patient|student|agent|assistant|bot|ai|system"
    r"|operator|doctor|teacher|interview(?:er|ee)|in(?:bound|coming)?|out(?:bound|going)?"
    r"|(?:speaker|spk|s|u)[ _]?\d+|\S+@\S+|\+\d{7,}",
    re.IGNORECASE,
)
_FOREIGN = re.compile(
    r"%PDF|\{\\rtf|<\?xml|(?i:<!doctype|<(?:html|body|div|p|table)[ >])|<\|\w+\|>|\[*\{'"
    r"|\[Script Info\]|BEGIN:V|\$ ?\w+, \w+\s+\+|(?:.+\n){1,60}(?i:MIME-Version|Message-ID): "
)


def is_foreign(head: str) -> bool:
    """Markup, code, mail, SALT and the like have labels before colons, but those are no names."""
    return bool(_FOREIGN.match(head))


def with_padded_times(text: str) -> str:
    """Older Teams pads no number, not even the milliseconds: `0:0:2.90` is 2.09 s."""
    if not _UNPADDED_CUE.search(text, 0, 2**12):
        return text
    clock = "{:0>2}:{:0>2}:{:0>2}.{:0>3}"
    return _CUE_TIMES.sub(lambda cue: f"{clock} --> {clock}".format(*cue.groups()), text)


def tidy_name(value: object) -> str | None:
    """A speaker's name or number, without stray spaces and without the `.0` of a spreadsheet."""
    if value is None:
        return None
    if type(value) is float:
        return f"{value:g}"
    return " ".join(normalize("NFC", str(value)).split()) or None


def has_speech_words(line: str) -> bool:
    """Whether it has a pronoun, a greeting or a clause, which titles and notices seldom have."""
    return bool(_SPEECH.search(line, 0, 200))


@lru_cache(256)
def with_any_spaces(expression: str) -> re.Pattern[str]:
    """Its spaces also match the no-break ones of text that was copied from a page."""
    return re.compile(_OUTSIDE_SETS.sub(lambda found: found[1] or "[ \u00a0\u202f]", expression))


def is_field(label: str) -> bool:
    """Whether a label is that of a detail, such as `Date:` or `Email:`."""
    return bool(_FIELD.fullmatch(label))


def is_name(label: str) -> bool:
    """Whether a label could be a name, with nothing else to go by."""
    return (
        label[:1].isalpha()
        and label[-1] not in ".。"
        and _is_capitalised(label)
        and not _EVERYDAY_WORD.fullmatch(label)
    )


def is_person(value: object) -> bool:
    return type(value) is str and (bool(ROLE.fullmatch(value)) or is_name(value))


def split_label(line: str) -> tuple[str, str]:
    """What stands before the colon of `Name: words`, and the words. The label may be no name."""
    label, colon, words = line.partition(":")
    if "：" in label:
        label, colon, words = line.partition("：")
    if not colon or len(label) > _LONGEST_LABEL:
        return "", line
    if words[:1] != " " and (words[:2] == "//" or (words[:1].isdigit() and label[-1:].isdigit())):
        return "", line
    if label[:2] == "**":
        words = words.removeprefix("**")
    return label.strip("*[]> \t\u00a0\u200e"), words.strip()


def names_with_colons(labels: Sequence[str | None], texts: Sequence[str]) -> dict[str, str]:
    """Each label that always has one name after it, as in `Room 4: Anna:`, with that name."""
    seconds: dict[str, str] = {}
    for label, text in zip(labels, texts):
        if label and seconds.get(label) != "":
            second, colon, _ = text[:100].replace("\u00a0", " ").partition(": ")
            seconds[label] = second if colon and seconds.get(label, second) == second else ""
    return {
        label: second
        for label, second in seconds.items()
        if is_name(second) and not is_field(second) and labels.count(label) > 1
    }


def names_among(labels: Iterable[str], by_program: bool = True) -> set[str]:
    """Tell `Dr Lee:` from `The thing is:`, given each line's label, empty or not."""
    counts = Counter(labels)
    lines, unlabelled = counts.total(), counts.pop("", 0)
    # Where a program has put a name on every line, it may be any that a user chose.
    every_line = lines >= 10 and unlabelled <= lines / 10
    capitalised = set(filter(_is_capitalised, counts))
    names = capitalised | {
        label
        for label, count in counts.items()
        if (len(label.split()) <= 8 and every_line and (by_program or count > 1))
        or (len(label.split()) <= 4 and count > 1 and count >= lines / 20)
        or PHONE.fullmatch(label)
        or (_NUMBERED.fullmatch(label) and (count > 1 or not capitalised or not unlabelled))
    }
    # `OK` may be someone's initials, but only if it comes again, and among other names.
    everyday = set(filter(_EVERYDAY_WORD.fullmatch, names))
    return names - {word for word in everyday if counts[word] == 1 or names == everyday}


def _is_capitalised(label: str) -> bool:
    words = _ASIDE.sub("", label).split()
    return (
        0 < len(words) <= 5
        and label[0].isalnum()
        and not any(mark in label for mark in '?!"。，')
        and all(word in _PARTICLES or not word.islower() for word in words)
    )
