"""Find our own earlier results among a folder's files, where they would give dialogs twice."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from da_component.cli.console import counted, say
from da_component.errors import InputError
from da_component.files.inputs import Input, formats, opened, user_path
from da_component.files.output import is_ours
from da_component.files.reading import read_input
from da_component.jobs.plan import input_bytes
from da_component.records.dialog import Dialog

_PUNCTUATION = re.compile(r"[^\w\s]+")


def without_results(
    inputs: list[Input], named: Sequence[str], options: Mapping[str, Any]
) -> list[Input]:
    """A file that the user named or changed stays, and so does a result of other transcripts."""
    given = set(map(user_path, named))
    files = [each for each in inputs if input_bytes(each)]
    ours = {each for each in files if each.paths[0] not in given and is_ours(each.paths[0])}
    sources = [each for each in files if each not in ours]
    repeats = set(_repeats(ours, sources, options)) if ours and len(files) > 1 else set()
    if not 0 < len(repeats) < len(inputs):
        return inputs
    first = next(each for each in inputs if each in repeats)
    say(
        f"Passed over {counted(len(repeats), 'earlier result')}, from {first.label} on; "
        "name a file to have it read."
    )
    return [each for each in inputs if each not in repeats]


def _repeats(ours: set[Input], sources: list[Input], options: Mapping[str, Any]) -> Iterator[Input]:
    """A result's first dialog is named after another of the files, or has another's words."""
    names = {each.paths[0].name for each in sources}
    by_words: dict[int, dict[str, Input]] = {}
    # Oldest first: what `convert` wrote may itself be the source of a later result.
    for result in sorted(ours, key=lambda each: each.paths[0].stat().st_ctime_ns):
        if not _reads_back(result) or (
            (first := next(_dialogs(result, {}), None))
            and (
                Path(str(first.id)).name in names
                or by_words.setdefault(_words(first), {}).setdefault(str(first.id), result)
                != result
            )
        ):
            yield result
    for source in sources:
        for dialog in _dialogs(source, options) if by_words else ():
            yield from by_words.pop(_words(dialog), {}).values()


def _reads_back(result: Input) -> bool:
    """A table for the terminal does not, though it would pass for a plain transcript."""
    with suppress(InputError, OSError), opened(result.paths) as (source, *_):
        return any(
            name != "transcript" and format.recognises(source) for name, format in formats().items()
        )
    return True


def _dialogs(input: Input, options: Mapping[str, Any]) -> Iterator[Dialog]:
    return read_input(input, on_error=lambda _: None, **options)  # The job names the faults.


def _words(dialog: Dialog) -> int:
    """In no order, since a TextGrid may give overlapping turns back in another."""
    text = _PUNCTUATION.sub("", " ".join(turn.text for turn in dialog.turns))
    return hash(tuple(sorted(text.lower().split())))
