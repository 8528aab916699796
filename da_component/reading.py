"""Read dialogs from files, folders and corpora."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from da_component.bare import bare_dialog
from da_component.dialog import Dialog
from da_component.errors import located
from da_component.io_protocols import CorpusRequest
from da_component.jsonl import decode_dialog
from da_component.published import find_corpus, read_corpus


def read_dialogs(
    path: str | os.PathLike[str],
    *,
    split: str | None = None,
    default_split: str | None = None,
    tagset: str | None = None,
    as_spoken: bool = False,
    bare: bool = False,
) -> Iterator[Dialog]:
    """Read lazily. `default_split` applies only to a published corpus, and only without `split`."""
    path = Path(path)
    if path.is_dir() and (corpus := find_corpus(path)):
        dialogs = read_corpus(corpus, CorpusRequest(path, split, tagset, as_spoken), default_split)
    else:
        dialogs = _read_jsonl(path)
    return map(bare_dialog, dialogs) if bare else dialogs


def read_for_training(
    path: str | os.PathLike[str], **options: Any
) -> tuple[Iterator[Dialog], Iterator[Dialog] | None]:
    """The dialogs to train on, and a published corpus's own development split."""
    corpus = find_corpus(Path(path)) if Path(path).is_dir() else None
    train = read_dialogs(path, default_split="train", **options)
    if corpus is None or "dev" not in corpus.splits or options.get("split") not in (None, "train"):
        return train, None
    return train, read_dialogs(path, **{**options, "split": "dev"})


def _read_jsonl(path: Path) -> Iterator[Dialog]:
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if line.strip():
                with located(f"{path}, line {number}"):
                    dialog = decode_dialog(line)
                yield dialog
