"""Read dialogs from files, folders, standard input and published corpora."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from da_component.contracts.files import CorpusRequest, Format, JoinsFiles, Splittable
from da_component.contracts.registry import installed
from da_component.errors import InputError, located
from da_component.files.derived import warn_of_repeats, without_derived
from da_component.files.inputs import (
    Input,
    PathName,
    formats,
    list_inputs,
    opened,
    user_path,
    without_named_recordings,
)
from da_component.files.journal import Entry, Journal
from da_component.files.metadata import Metadata
from da_component.files.published import find_corpus, read_corpus
from da_component.files.recordings import is_recording
from da_component.files.source import Lines, ReadOptions, Source
from da_component.records.bare import bare_dialog
from da_component.records.dialog import Dialog
from da_component.records.language import with_told_languages

OnError = Callable[[InputError], object] | None


def read_dialogs(
    paths: PathName | Iterable[PathName], *, on_error: OnError = None, **options: Any
) -> Iterator[Dialog]:
    """Read files, folders and published corpora lazily. "-" is standard input.

    The options are those of `ReadOptions`. A bad file or line raises InputError, unless there is
    an `on_error`: that is called with the error, and reading goes on. In a folder, our own results
    are passed over if they repeat the other files.
    """
    if isinstance(options.get("metadata"), str | os.PathLike):
        options["metadata"] = Metadata(options["metadata"])
    names = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    named, journal = {user_path(name) for name in names if name != "-"}, Journal()
    inputs = without_derived(list_inputs(names, **options), named, Entry("", ""), journal)
    if len(inputs) > 1 and not ReadOptions(**options).needs_acts:
        warn_of_repeats(inputs, journal)
    inputs = without_named_recordings(inputs)
    return chain.from_iterable(read_input(each, on_error=on_error, **options) for each in inputs)


def read_input(
    input: Input, *, on_error: OnError = None, lines: Lines | None = None, **options: Any
) -> Iterator[Dialog]:
    """Read one of the inputs that `list_inputs` gave, or only some `lines` of it."""
    chosen = ReadOptions(**options)
    try:
        if input.paths and os.path.isdir(input.paths[0]):  # noqa: PTH112
            dialogs = _read_folder(input.paths[0], chosen)
        else:
            dialogs = _read_files(input, chosen, on_error, lines)
        if chosen.metadata:
            dialogs = map(chosen.metadata.applied_to, dialogs)
        yield from made_bare(dialogs, input, on_error) if chosen.bare else dialogs
    except InputError as error:
        if on_error is None:
            raise
        on_error(error)


def splittable_format(input: Input, **options: Any) -> str | None:
    """The name of the input's format, if runs of its lines can be read apart."""
    chosen = ReadOptions(**options)
    # Whether a recording belongs to a file depends on how many dialogs the whole of it has.
    if len(input.paths) == 1 and not (input.recording or chosen.split or chosen.tagset):
        with suppress(InputError, OSError, UnicodeError), opened(input.paths, chosen) as (source,):
            if source.splits_at_lines and _is_splittable(formats().get(name := _format_of(source))):
                return name
    return None  # If it has a fault, reading it whole will name that.


def _is_splittable(format: Format | None) -> bool:
    return isinstance(format, Splittable) and format.splittable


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


def _read_files(
    input: Input, options: ReadOptions, on_error: OnError, lines: Lines | None
) -> Iterator[Dialog]:
    bad_records = 0

    def report(error: InputError) -> None:
        nonlocal bad_records
        bad_records += 1
        if on_error is None:
            raise error
        on_error(InputError(f"{input.label}: {error}"))

    try:
        if options.split or options.tagset:
            raise InputError("only a published corpus has splits and tagsets; leave them out.")
        with (
            opened(input.paths, options, report, lines)
            if input.paths
            else nullcontext([Source(sys.stdin.buffer, None, options, report)])
        ) as sources:
            format = _load_format(lines.format if lines else _format_of(sources[0]))
            first, splittable, found = lines.first_record if lines else 1, _is_splittable(format), 0
            # Bad lines count too, since a run of lines cannot know how many came before it.
            named = (
                _named(with_told_languages(dialog), input, number + splittable * bad_records)
                for number, dialog in enumerate(_dialogs_of(format, sources), first)
            )
            for dialog in _placed(named, input):
                found += 1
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


def _dialogs_of(format: Format, sources: list[Source]) -> Iterator[Dialog]:
    if len(sources) > 1 and isinstance(format, JoinsFiles):
        return format.read_together(sources)
    return chain.from_iterable(map(format.read, sources))


def _load_format(name: str) -> Format:
    return formats().get(name) or installed().load("format", name)()  # type: ignore[no-any-return]


def _format_of(source: Source) -> str:
    if source.options.format:
        return source.options.format
    if not source.head and not (source.path and is_recording(source.path)):
        raise InputError("no text was found in it.")
    for name, format in formats().items():
        if format.recognises(source):
            return name
    if source.is_json:
        raise InputError(
            "its JSON is in no format that is known here; say where a message has its words and "
            "its speaker, as in --column text=body.plain --column speaker=author.name."
        )
    raise InputError(
        "it is in no format that is known here; save it as one of these, or name its format "
        f"with --from: {', '.join(formats())}."
    )


def _named(dialog: Dialog, input: Input, number: int) -> Dialog:
    if dialog.id is not None:
        return dialog
    return replace(dialog, id=input.name if number == 1 else f"{input.name}#{number}")


def _placed(dialogs: Iterator[Dialog], input: Input) -> Iterator[Dialog]:
    """Give each dialog a path to its recording that holds from anywhere."""
    folder = input.paths[0].parent if input.paths else Path()
    if input.recording and installed().reads_audio():
        first = list(islice(dialogs, 2))
        if len(first) == 1 and not first[0].audio and any(turn.words for turn in first[0].turns):
            first = [replace(first[0], audio=input.recording.name)]
        dialogs = chain(first, dialogs)
    for dialog in dialogs:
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
