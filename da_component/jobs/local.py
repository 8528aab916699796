"""Run tasks on this machine's cores, and give their results in order."""

import os
import pickle
import signal
import tempfile
import threading
import time
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

from da_component.contracts.deferred_file import pickled_for_workers
from da_component.errors import DialogActError
from da_component.jobs.plan import Task
from da_component.jobs.work import Result, Work

# With fewer tasks, starting the workers takes longer than they save.
_FEWEST_TASKS = 4
_TASKS_AHEAD = 3
_ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}

_work: Work


def run_locally(
    work: Work, tasks: Iterator[Task], jobs: int | None = None
) -> Generator[Result, None, None]:
    """Without `jobs`, use the cores that the process's affinity and CPU quota allow."""
    first = [] if jobs == 1 else list(islice(tasks, _FEWEST_TASKS))
    tasks = chain(first, tasks)
    if len(first) == _FEWEST_TASKS or sum(task[-1].input.is_recording for task in first) > 1:
        from loky import cpu_count

        jobs = jobs or cpu_count() // (work.model.settings.threads if work.model else 1)
        if jobs > 1:
            first = list(islice(tasks, jobs))
            yield from _run_in_pool(work, chain(first, tasks), len(first))
            return
    for task in tasks:
        yield from work(task)


def _run_in_pool(work: Work, tasks: Iterator[Task], workers: int) -> Iterator[Result]:
    from loky import ProcessPoolExecutor

    # A model passed as an argument would have the workers start one after another.
    with tempfile.TemporaryDirectory(prefix="da-component-") as folder:
        saved = Path(folder, "work")
        try:
            saved.write_bytes(pickled_for_workers(work))
        except OSError as error:
            raise DialogActError(
                f"{saved.parent.parent}: {error.strerror}; set TMPDIR to a folder with room for "
                "the model, or give --jobs 1."
            ) from None
        pool = ProcessPoolExecutor(
            workers, initializer=_start_worker, initargs=(saved, os.getpid()), env=_ONE_THREAD
        )
        pending: deque[Future[list[Result]]] = deque()
        try:
            # The terminal sends Ctrl-C to the workers too, so they start out ignoring it.
            with _interrupts_ignored():
                pending.append(pool.submit(_do, next(tasks)))
            for task in tasks:
                pending.append(pool.submit(_do, task))
                if len(pending) >= workers * _TASKS_AHEAD:
                    yield from pending.popleft().result()
            while pending:
                yield from pending.popleft().result()
        except BrokenExecutor:
            raise DialogActError(
                "a worker was killed, perhaps for want of memory; try again with fewer --jobs."
            ) from None
        finally:
            pool.shutdown(kill_workers=True)


@contextmanager
def _interrupts_ignored() -> Iterator[None]:
    earlier = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, earlier)


def _start_worker(saved: Path, parent: int) -> None:
    global _work
    # The parent stops us. If we died in the middle of a result, it would wait for ever.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    _work = pickle.loads(saved.read_bytes())
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A parent that is killed outright cannot stop its workers."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def _do(task: Task) -> list[Result]:
    return _work(task)
