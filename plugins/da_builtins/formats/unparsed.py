"""The signs of a layout that a reader has left in the text or in the names."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

from da_builtins.formats.notation import ROLE, is_field, is_name, is_person
from da_component.plugin import ReadOptions

SAMPLE = 300
"""A structure that repeats shows within so many messages or lines."""

_STAMP = re.compile(r"\d(?:(?:[^\w\s]|_|[^\W\d]| ?[hm] ?| [\w .]{1,14}? )\d|\d{4}| ?[ms]\b)")
_SHAPES = re.compile(r"(\d+)|[^\W\d]+(?:[ .'’]{1,2}[^\W\d]+){0,5}")
_LABEL = re.compile(
    r"(?:\d{1,5}[.)]?\s)?[^\w\n]{0,4}(\w[\w .'’-]{0,40}?)"
    r"(?:\s?[:>\])|=»：】「]|\s[-–—]\s|\t|\s\s|\**$)|[<\[(]\W*(\w+)"
)
_SIGNATURE = re.compile(r"(?:[(\[]|[-–—] )([^()\[\]]{2,40})[)\]]?$")
_INNER_LABEL = re.compile(r"(?:^|(?<=[.?!…] ))(\w[\w'’-]*(?: \w[\w'’-]*){0,2}): ")
_LATE_NAME = re.compile(r"[\[(<] ?\d[^\])>]{1,30}[\])>] ?([^:]{1,40}): ")
_MARKUP = re.compile(r"^[%{']|</?[a-z]+>")
_AMOUNT = re.compile(r"[£$€]?\d+[.,]\d+ [a-z]{3}")
_DIGITS = re.compile(r"\d+")
_NUMBERED_NAME = re.compile(r"^\W*\d+\W+[^\W\d]|\d\D{1,3}\d|\d{4}|\d - |\d ?[ms]\b")
_STAMP_AND_NAME = re.compile(r"(?:\d\d?[-.h]\d\d|\d{10,13}) [^\W\d]")
_ENDS_IN_DATE = re.compile(r" \d\d?\.? [^\W\d]{3,}\.?$")
_PATTERN_HELP = "say how a turn begins, as in --pattern '{timestamp} - {speaker}: {text}'"


def unparsed_layout(
    lines: Sequence[tuple[str, str]], line_count: int, names: Counter[str], options: ReadOptions
) -> Iterator[str]:
    """The lines come with their places, and may be only some of the text's `line_count`."""
    share = min(1, SAMPLE / (len(lines) or 1))
    total = line_count or len(lines)
    enough = 2 if total == 2 and not names else max(3, share * total / 4)
    for name in () if options.patterns else _stamped_names(names):
        yield f"a stamp, a number or a mark is left in the name {name[:40]!r}; {_PATTERN_HELP}."
    for place, line in chain(
        _stamped(lines, set(names), enough), _stamped_labels(lines[:SAMPLE], names)
    ):
        yield f"{place}the stamp of {line[:40]!r} is of a kind not known here; {_PATTERN_HELP}."
    if len(names) < 2 and not options.speakers:
        sample = lines[:SAMPLE]
        for place, label in chain(
            _labelled(sample, enough), _signed(sample), _inner_labels(sample)
        ):
            yield (
                f"{place}{label!r} seems to be a speaker, in a layout not known here; give each "
                "name with --speaker, or --pattern '{text}' if every line is a turn as it stands."
            )


def names_in_cells(cells: Sequence[tuple[str, str]]) -> Iterator[str]:
    for place, label in _inner_labels(cells[:SAMPLE]):
        yield (
            f"{place}{label!r} seems to be a speaker inside the text; give each name with "
            "--speaker, or --column speaker= if it is none."
        )


def _stamped_names(names: Counter[str]) -> Iterator[str]:
    """Names that differ only in their numbers, all end in one date, or keep a stamp's mark."""
    numbered = [name for name in names if _NUMBERED_NAME.search(name) and names[name] < 3]
    stems = Counter(_DIGITS.sub("", name) for name in numbered if any(map(str.isalpha, name)))
    if len(stems) < stems.total() > len(names) / 2 or (
        len(numbered) > 1 and all(map(_STAMP_AND_NAME.match, names))
    ):
        yield numbered[0]
    dates = [found[0] for name in names if (found := _ENDS_IN_DATE.search(name))]
    if len(set(dates)) < len(dates) == len(names):
        yield next(iter(names))
    yield from (
        n for n in names if n[:2] in ("- ", "| ", "# ") or n[-2:] in (" -", " |", " #", " @")
    )
    yield from (name for name in names if names[name] > 1 and _MARKUP.search(name))
    frames = {(words[0], words[-1]) if len(words := n.split()) > 3 else n for n in names}
    if len(frames) == 1 < len(names):  # As in `From Anna to Everyone`, in some other language.
        yield next(iter(names))


def _stamped(
    lines: Sequence[tuple[str, str]], names: set[str], enough: float
) -> Iterator[tuple[str, str]]:
    """Lines with a stamp before a known name, and lines whose stamps are alike and run forward."""
    shapes: dict[str, list[tuple[int, list[int]]]] = {}
    for number, (place, line) in enumerate(lines):
        if stamp := _STAMP.search(line, 0, 60):
            label, colon, _ = line[stamp.end() : 120].partition(": ")
            words = label.split()[-8:]
            if colon and any(" ".join(words[n:]) in names for n in range(len(words))):
                yield place, line
        if number >= SAMPLE:
            continue
        if not stamp and line[-1:] not in "#])>":
            continue
        last = line[-24:].rpartition(" ")[2]
        if stamp and sum(map(str.islower, line[: stamp.start()].split())) > 1:
            stamp = None  # It stands in a sentence.
        if names and _AMOUNT.match(line):
            stamp = None
        found = [(line[: stamp.end()], line[:60])] if stamp else []
        found += [(f"\n{last}", last)] if last[-1:] in "#])>" and _STAMP.search(last) else []
        for opening, stamped in found:
            numbers = list(map(int, _DIGITS.findall(stamped)))
            shapes.setdefault(_shape(opening), []).append((number, numbers))
    for alike in shapes.values():
        forward = sum(one <= later for (_, one), (_, later) in pairwise(alike))
        # The lines of an agenda follow one another, inside a message.
        agenda = len(names) > 1 and alike[-1][0] - alike[0][0] < len(alike) < len(lines) - 1
        if len(alike) >= enough and forward >= 0.75 * (len(alike) - 1) and not agenda:
            yield lines[alike[0][0]]


def _stamped_labels(
    lines: Sequence[tuple[str, str]], names: Counter[str]
) -> Iterator[tuple[str, str]]:
    """The first line, if names after stamps outnumber the turns, as where fields began those."""
    found = [(line, m[1]) for line in lines if ": " in line[1] and (m := _LATE_NAME.match(line[1]))]
    counts = Counter(label for _, label in found if is_person(label) and not is_field(label))
    recurring = [count for count in counts.values() if count > 1]
    if len(recurring) > 1 and sum(recurring) > names.total() > 0:
        yield found[0][0]


def unopened_turns(lines: Sequence[tuple[str, str]], stamps: Iterable[str]) -> Iterator[str]:
    """Lines in the text that begin with a date and a time, written as those of the turns are."""
    shapes = tuple({_shape(stamp) for stamp in stamps if len(_DIGITS.findall(stamp)) > 3})
    for place, line in lines if shapes else ():
        if _STAMP.search(line, 0, 30) and _shape(line[:60].lstrip("[(")).startswith(shapes):
            yield f"{place}{line[:40]!r} seems to begin a turn of its own; {_PATTERN_HELP}."


def _shape(text: str) -> str:
    return _SHAPES.sub(lambda found: "0" if found[1] else "a", text)


def _labelled(lines: Sequence[tuple[str, str]], enough: float) -> Iterator[tuple[str, str]]:
    """The first of many lines that begin with one of a few names."""
    found = [
        (number, label.strip(), not line[match.end() :].strip())
        for number, (_, line) in enumerate(lines)
        if (match := _LABEL.match(line[:80])) and (label := match[1] or match[2])
    ]
    counts = Counter(label for _, label, _ in found)
    few = {label for label, count in counts.items() if count > 1 and _is_speakers(label)}
    heads = [head for head in found if head[1] in few]
    # A name on a line of its own has words under it. In a list, one short line follows another.
    listed = any(
        alone and later == number + 1 for (number, _, alone), (later, *_) in pairwise(heads)
    )
    if len(few) > 1 and len(heads) >= max(4, enough) and not listed:
        yield lines[heads[0][0]][0], heads[0][1]
    # In a few lines no name need recur. Then every turn must have a full name or a role.
    full = [(n, alone) for n, label, alone in found if is_person(label) and _is_full(label)]
    step = 2 if all(alone for _, alone in full) else 1
    if len(full) > 1 and len(counts) > 1 and [n for n, _ in full] == [*range(0, len(lines), step)]:
        yield lines[0][0], found[0][1]


def _is_full(name: str) -> bool:
    return " " in name or bool(ROLE.fullmatch(name))


def _signed(lines: Sequence[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """The first line, if all end in one of a few people's names."""
    names = [found[1] if (found := _SIGNATURE.search(line[-50:])) else "" for _, line in lines]
    if 1 < len(set(names)) <= len(names) / 2 and all(is_name(n) and " " in n for n in names):
        yield lines[0][0], names[0]


def _inner_labels(lines: Sequence[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """The first line, if most have `Name: ` at the start of a sentence, and a few names recur."""
    found = [(place, _INNER_LABEL.findall(line, 0, 2000)) for place, line in lines if ": " in line]
    counts = Counter(label for _, labels in found for label in labels)
    few = {e for e, count in counts.items() if count > 1 and is_person(e) and not is_field(e)}
    heads = [(place, labels[0]) for place, labels in found if labels and labels[0] in few]
    if len(few) > 1 and len(heads) > 0.75 * len(lines):
        yield heads[0]


def _is_speakers(label: str) -> bool:
    if " " in label and any(map(str.istitle, label.split()[1:])) and len(label.split()) > 3:
        return True  # A name among a program's words.
    return is_person(label) or (label.isalnum() and label.islower() and is_name(label.title()))
