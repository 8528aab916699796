"""Read dialogs from files, folders, standard input and published corpora."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from importlib.util import find_spec
from itertools import chain, islice
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from da_component.contracts.files import CorpusRequest, Format, JoinsFiles
from da_component.contracts.registry import installed
from da_component.errors import InputError, located
from da_component.files.inputs import Input, PathName, formats, list_inputs, opened, user_path
from da_component.files.published import find_corpus, read_corpus
from da_component.files.source import ReadOptions, Source
from da_component.records.bare import bare_dialog
from da_component.records.dialog import Dialog

OnError = Callable[[InputError], object] | None

# After so many bad records, the rest of a file is taken to be no better.
_MOST_BAD_RECORDS = 100


def read_dialogs(
    paths: PathName | Iterable[PathName], *, on_error: OnError = None, **options: Any
) -> Iterator[Dialog]:
    """Read files, folders and published corpora lazily. "-" is standard input.

    The options are those of `ReadOptions`. A bad file or line raises InputError, unless there is
    an `on_error`: that is called with the error, and reading goes on.
    """
    inputs = list_inputs(paths, **options)
    return chain.from_iterable(read_input(each, on_error=on_error, **options) for each in inputs)


def read_input(input: Input, *, on_error: OnError = None, **options: Any) -> Iterator[Dialog]:
    """Read one of the inputs that `list_inputs` gave."""
    chosen = ReadOptions(**options)
    try:
        if input.paths and os.path.isdir(input.paths[0]):  # noqa: PTH112
            dialogs = _read_folder(input.paths[0], chosen)
        else:
            dialogs = _read_files(input, chosen, on_error)
        yield from made_bare(dialogs, input, on_error) if chosen.bare else dialogs
    except InputError as error:
        if on_error is None:
            raise
        on_error(error)


def read_for_training(
    path: PathName, **options: Any
) -> tuple[Iterator[Dialog], Iterator[Dialog] | None]:
    """The dialogs to train on, and a published corpus's own development split."""
    folder = user_path(path)
    corpus = find_corpus(folder) if folder.is_dir() else None
    train = read_dialogs(path, default_split="train", **options)
    if corpus is None or "dev" not in corpus.splits or options.get("split") not in (None, "train"):
        return train, None
    return train, read_dialogs(path, **{**options, "split": "dev"})


def _read_folder(folder: Path, options: ReadOptions) -> Iterator[Dialog]:
    if (corpus := find_corpus(folder)) is None:
        raise InputError(f"{folder}: the folder holds no transcript that can be read.")
    request = CorpusRequest(folder, options.split, options.tagset, options.as_spoken)
    return read_corpus(corpus, request, options.default_split)


def _read_files(input: Input, options: ReadOptions, on_error: OnError) -> Iterator[Dialog]:
    bad_records = 0

    def report(error: InputError) -> None:
        nonlocal bad_records
        bad_records += 1
        if on_error is None:
            raise error
        if bad_records > _MOST_BAD_RECORDS:
            raise InputError(f"{error} After {bad_records} such faults, the rest is left unread.")
        on_error(InputError(f"{input.label}: {error}"))

    try:
        if options.split or options.tagset:
            raise InputError("only a published corpus has splits and tagsets; leave them out.")
        with (
            opened(input.paths, options, report)
            if input.paths
            else nullcontext([Source(sys.stdin.buffer, None, options, report)])
        ) as sources:
            found = False
            for dialog in placed(_dialogs_of(sources), input):
                found = True
                yield dialog
        if not found and not bad_records:
            raise InputError("no text was found in it.")
    except InputError as error:
        raise InputError(f"{input.label}: {error}") from None
    except UnicodeError as error:
        raise InputError(f"{input.label}: {error}; save the file as UTF-8.") from None
    except MemoryError:
        raise InputError(f"{input.label}: there is too little memory for it; split it.") from None
    except OSError as error:
        raise InputError(f"{input.label}: it cannot be read ({error.strerror}).") from None


def _dialogs_of(sources: list[Source]) -> Iterator[Dialog]:
    format = _format_of(sources[0])
    if len(sources) > 1 and isinstance(format, JoinsFiles):
        return format.read_together(sources)
    return chain.from_iterable(map(format.read, sources))


def _format_of(source: Source) -> Format:
    if source.options.format:
        return installed().load("format", source.options.format)()  # type: ignore[no-any-return]
    if not source.head:
        raise InputError("no text was found in it.")
    for format in formats().values():
        if format.recognises(source):
            return format
    raise InputError(
        "it is in no format that is known here; save it as one of these, or name its format "
        f"with --from: {', '.join(formats())}."
    )


def placed(dialogs: Iterator[Dialog], input: Input, start: int = 1) -> Iterator[Dialog]:
    """Give each dialog an id, and a path to its recording that holds from anywhere."""
    folder = input.paths[0].parent if input.paths else Path()
    if input.recording and find_spec("parselmouth"):
        first = list(islice(dialogs, 2))
        if len(first) == 1 and not first[0].audio and any(turn.words for turn in first[0].turns):
            first = [replace(first[0], audio=input.recording.name)]
        dialogs = chain(first, dialogs)
    for number, dialog in enumerate(dialogs, start):
        if dialog.id is None:
            dialog = replace(dialog, id=input.name if number == 1 else f"{input.name}#{number}")
        if dialog.audio and "://" not in dialog.audio:
            dialog = replace(dialog, audio=str((folder / dialog.audio).absolute()))
        yield dialog


def made_bare(dialogs: Iterable[Dialog], input: Input, on_error: OnError) -> Iterator[Dialog]:
    """A dialog whose units or words do not fit its text is a bad record like any other."""
    for dialog in dialogs:
        try:
            with located(f"{input.label}: dialog {dialog.id}"):
                bare = bare_dialog(dialog)
        except InputError as error:
            if on_error is None:
                raise
            on_error(error)
        else:
            yield bare
