"""`summarise` from Python."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from da_component.files.inputs import PathName
from da_component.files.metadata import Metadata
from da_component.files.reading import read_dialogs
from da_component.records.dialog import Dialog
from da_component.settings import DEFAULT_MODEL
from da_component.summary.summary import Summary
from da_component.tagging.given_acts import tag_keeping_acts
from da_component.tagging.model import Model, as_model

Source = PathName | Dialog | Iterable[PathName] | Iterable[Dialog]


def summarise(
    dialogs: Source,
    model: Model | str | os.PathLike[str] = DEFAULT_MODEL,
    *,
    by: str | Sequence[str] = (),
    metadata: PathName | None = None,
    retag: bool = False,
    **settings: Any,
) -> Summary:
    """Tag dialogs, and count for each speaker who talked, asked, interrupted and promised.

    Args:
        dialogs: Files and folders of transcripts or recordings; or dialogs, tagged or not.
        model: A model, a shipped model's name, or any model's folder.
        by: Columns to group the rows by: `speaker`, `role`, `dialog`, or the input's own.
        metadata: A CSV file of roles and other columns, by dialog or speaker.
        retag: Let the model replace the cuts and acts that the input has. They are kept otherwise.
        **settings: Keys of docs/reference/settings.md, such as `threshold` and `reject_below`.
    """
    loaded = as_model(model, settings)
    summary = Summary(by, loaded.labels, loaded.marks, loaded.languages)
    read = _dialogs(dialogs, Metadata(metadata) if metadata else None)
    for dialog in loaded.tag(read) if retag else tag_keeping_acts(loaded, read):
        summary.add(dialog)
    summary.check_groups()
    return summary


summarize = summarise


def _dialogs(source: Source, metadata: Metadata | None) -> Iterator[Dialog]:
    given: Iterable[Any] = [source] if isinstance(source, str | os.PathLike | Dialog) else source
    paths = []
    for each in given:
        if isinstance(each, str | os.PathLike):
            paths.append(each)  # They are read together, as one dialog may lie in several.
        else:
            yield metadata.applied_to(each) if metadata else each
    if paths:
        yield from read_dialogs(paths, metadata=metadata)
