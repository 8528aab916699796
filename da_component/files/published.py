"""Corpora in their publishers' layouts: which plugin reads a folder, and which part of it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from da_component.contracts.files import Corpus, CorpusRequest
from da_component.contracts.registry import installed
from da_component.errors import DialogActError, InputError, suggest
from da_component.records.dialog import Dialog


def find_corpus(folder: Path) -> Corpus | None:
    corpora = (corpus for _, corpus in installed().working("corpus"))
    return next((corpus for corpus in corpora if corpus.recognises(folder)), None)


def read_corpus(
    corpus: Corpus, request: CorpusRequest, default_split: str | None = None
) -> Iterator[Dialog]:
    """Without a test split, the development split is the one to measure on."""
    if request.split is None and default_split is not None:
        split = next((s for s in (default_split, "dev") if s in corpus.splits), None)
        request = replace(request, split=split)
    for what, name, known in (
        ("split", request.split, corpus.splits),
        ("tagset", request.tagset, corpus.tagsets),
    ):
        if name is not None and name not in known:
            raise InputError(f"{request.folder} has no {what} '{name}'; {suggest(name, known)}")
    return _read(corpus, request)


def _read(corpus: Corpus, request: CorpusRequest) -> Iterator[Dialog]:
    """Readers trust their publisher's layout, so a file that is cut short fails in any way."""
    try:
        yield from corpus.read(request)
    except (DialogActError, MemoryError):
        raise
    except Exception as error:
        raise InputError(
            f"{request.folder}: the corpus is damaged or incomplete "
            f"({type(error).__name__}: {error}); unpack it again."
        ) from error
