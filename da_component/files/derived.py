"""Tell, by the journals, which of a folder's files would give dialogs a second time."""

import logging
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from da_component.contracts.files import ReadsAnyText
from da_component.errors import InputError
from da_component.files.inputs import Input, formats, opened
from da_component.files.journal import Entry, Journal, file_digest
from da_component.records.terminal import printable

log = logging.getLogger("da_component")


def without_derived(
    inputs: list[Input], named: set[Path], job: Entry, journal: Journal
) -> list[Input]:
    """The inputs of a `job` that `named` these paths, less the results that repeat the others."""
    job.folders = tuple(sorted(os.path.realpath(p) for p in named if os.path.isdir(p)))  # noqa: PTH112
    derived = dict.fromkeys(_derived_inputs(inputs, named, job, journal) if job.folders else ())
    if len(derived) == len(inputs):
        return inputs
    if others := [each for each in derived if os.path.realpath(each.paths[0]) != job.file]:
        log.warning(
            "Passed over %s, from %s on; name a file to have it read.",
            f"{len(others):,} earlier result{'s' * (len(others) > 1)}",
            printable(others[0].label),
        )
    return [each for each in inputs if each not in derived]


def warn_of_repeats(inputs: list[Input], journal: Journal) -> None:
    """A result that the user has changed or named is read, even beside its sources."""
    paths = {journal.real_path(path) for each in inputs for path in each.paths}
    for each in inputs:
        versions = journal.versions(each.paths[0]) if each.paths else []
        if versions and (repeated := paths & versions[-1].sources.keys()):
            log.warning(
                "%s was made from %s, which is read too, so dialogs count twice; name only one.",
                printable(each.label),
                printable(min(repeated)),
            )
            return


def _derived_inputs(
    inputs: list[Input], named: set[Path], job: Entry, journal: Journal
) -> Iterator[Input]:
    """The untouched results whose sources the `job` reads anyway, unless they were `named`."""
    results = dict(_results([i for i in inputs if i.paths and i.paths[0] not in named], journal))
    if not results:
        return
    paths = {journal.real_path(p) for each in inputs if each not in results for p in each.paths}
    digests = cache(lambda: {file_digest(Path(path)) for path in paths} - {""})
    held: dict[tuple[str, str, str], str] = {}  # The sources of results that are read.
    files = {entry.file for entry in results.values()}

    def is_read(entry: Entry, path: str, digest: str) -> bool:
        if path in paths or held.get((path, digest, entry.reading), entry.whole) != entry.whole:
            return True
        return not os.path.exists(path) and digest in digests()  # noqa: PTH110  (It has moved.)

    # What `convert` wrote may itself be the source of a result, and is then settled first.
    for input, entry in sorted(
        results.items(), key=lambda item: (not files.isdisjoint(item[1].sources), item[1].time)
    ):
        unread = [
            path for path, digest in entry.sources.items() if not is_read(entry, path, digest)
        ]
        # A result of a whole folder stands for that folder, whatever has left it since.
        shared = tuple(folder + os.sep for folder in entry.folders if folder in job.folders)
        elsewhere = [path for path in unread if not path.startswith(shared)]
        partly_read = len(unread) < len(entry.sources)
        if not unread or not _reads_back(input):
            yield input
        elif entry.file == job.file:
            if entry.command == job.command and not elsewhere:
                yield input
        elif partly_read and not elsewhere:
            yield input
        elif partly_read:
            raise InputError(
                f"{input.label} repeats dialogs of other inputs, but also holds those of "
                f"{elsewhere[0]}; move it out of the folder, or name the files to read."
            )
        else:
            held |= {
                (*each, entry.reading): entry.whole for each in entry.sources.items() if each[1]
            }
        paths.add(entry.file)


def _results(inputs: list[Input], journal: Journal) -> Iterator[tuple[Input, Entry]]:
    """The untouched results, also under a name that the user gave them."""
    versions = [journal.versions(input.paths[0]) for input in inputs]
    by_digest = {e.digest: e for each in journal.entries.values() for e in each if e.digest}
    suffixes = {Path(entry.file).suffix for entry in by_digest.values()}
    sources = {path for entry in by_digest.values() for path in entry.sources}
    for input, own in zip(inputs, versions):
        if entry := journal.untouched(path := input.paths[0]):
            yield input, entry
        elif not own and path.suffix in suffixes:
            file = journal.real_path(path)
            if file not in sources and (entry := by_digest.get(file_digest(path))):
                whole = file if entry.whole == entry.file else entry.whole
                yield input, replace(entry, file=file, whole=whole)


def _reads_back(result: Input) -> bool:
    """A table for the terminal does not, though it would pass for a plain transcript."""
    with suppress(InputError, OSError), opened(result.paths) as (source, *_):
        return any(
            format.recognises(source)
            for format in formats().values()
            if not (isinstance(format, ReadsAnyText) and format.any_text)
        )
    return True
