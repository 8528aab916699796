"""A job from its pieces to its output: one stream, one file, or a folder of files."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, groupby
from typing import Any, BinaryIO

from da_component.errors import InputError
from da_component.jobs.folder import ResultFolder
from da_component.jobs.plan import Piece, Task, group_tasks
from da_component.jobs.work import Result, Work

Runner = Callable[[Work, Iterator[Task]], Generator[Result, None, None]]
Opener = Callable[[], AbstractContextManager[BinaryIO]]

_MOST_NAMED_ERRORS = 100


@dataclass
class Job:
    work: Work
    run: Runner
    on_error: Callable[[InputError], object]
    """Called for each bad file or dialog. If it returns, the rest are done."""
    on_progress: Callable[[int], object]
    """Takes the bytes of input that are done."""
    dialogs: int = 0
    turns: int = 0
    errors: int = 0
    bytes_done: int = 0
    _errors_of: Counter[str] = field(default_factory=Counter)

    def write(self, pieces: Iterable[Piece], output: Opener) -> None:
        with closing(self.run(self.work, group_tasks(pieces))) as results:
            self._write(results, output)

    def write_folder(self, pieces: Iterable[Piece], folder: ResultFolder) -> None:
        with closing(self.run(self.work, group_tasks(folder.unfinished(pieces)))) as results:
            for name, group in groupby(results, lambda each: folder.name(each.input, each.part)):
                self._write(group, partial(folder.open, name, self._faultless_from_now()))
        folder.tidy()

    def _faultless_from_now(self) -> Callable[[], bool]:
        errors = self.errors
        return lambda: self.errors == errors

    def _write(self, results: Iterable[Result], output: Opener) -> None:
        """Without a single good dialog, the output is not even opened."""
        contents = self._contents(results)
        if (first := next(contents, None)) is None:
            return
        with output() as stream:
            if isinstance(first, bytes):
                stream.writelines(chain([first], contents))
            else:
                dialogs = chain(first, chain.from_iterable(contents))
                self.work.writer.write(self.work.request(dialogs, stream))

    def _contents(self, results: Iterable[Result]) -> Iterator[Any]:
        for result in results:
            for error in result.errors:
                self.errors += 1
                self._errors_of[label := result.input.label] += 1
                if self._errors_of[label] <= _MOST_NAMED_ERRORS:
                    self.on_error(InputError(error))
                elif self._errors_of[label] == _MOST_NAMED_ERRORS + 1:
                    self.on_error(InputError(f"{label}: there are more faults, which go unnamed."))
            if result.unread_language and self.work.languages:
                self.work.languages.warn(result.unread_language)
            self.dialogs += result.dialogs
            self.turns += result.turns
            self.bytes_done += result.size
            self.on_progress(self.bytes_done)
            if result.dialogs:
                yield result.content
