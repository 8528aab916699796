"""Run tasks on Ray Data. Workers read the inputs, so every node must see them at the same paths."""

import logging
import pickle
from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any

from da_component.errors import DialogActError, InputError, needs_extra
from da_component.jobs.plan import Piece, Task
from da_component.jobs.work import Result, Work

with needs_extra("ray", "Running on Ray"):
    import ray
    import ray.data


class _Worker:
    """A Ray actor. Ray starts another if it dies, and hands its tasks out again."""

    def __init__(self, work: Work) -> None:
        self._work = work

    def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:
        try:
            outcome: Any = self._work(pickle.loads(row["task"]))
        except DialogActError as error:
            outcome = error
        return {"outcome": pickle.dumps(outcome)}


def run_on_ray(
    work: Work, tasks: Iterator[Task], address: str, jobs: int | None = None
) -> Generator[Result, None, None]:
    """Without `jobs`, there is a worker for each of the cluster's CPUs."""
    _connect(address)
    try:
        rows = [{"task": pickle.dumps([_absolute(piece) for piece in task])} for task in tasks]
        for row in _dataset(work, rows, jobs).iter_rows() if rows else ():
            if isinstance(outcome := pickle.loads(row["outcome"]), DialogActError):
                raise outcome
            yield from outcome
    except ray.exceptions.RayError as error:
        cause = str(error).strip().splitlines()[-1]
        raise DialogActError(
            f"the job failed on Ray ({cause}); see that every node has this release of "
            "da-component, and the model's plugins."
        ) from error
    finally:
        ray.shutdown()


def _connect(address: str) -> None:
    # To Ray these mean "start a cluster", which opens ports and is the user's to decide.
    if address in ("local", ""):
        raise InputError("--ray joins a running cluster; this machine's cores are used without it.")
    if address.startswith("ray://"):
        raise InputError("Ray Data does not work through ray://; run the job on one of the nodes.")
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except ray.exceptions.RayError as error:
        raise DialogActError(f"Ray refused the job: {' '.join(str(error).split())}") from None
    except (ConnectionError, ValueError):
        raise DialogActError(
            f"no Ray cluster answers at '{address}'; start one with `ray start --head`."
        ) from None


def _dataset(work: Work, rows: list[dict[str, bytes]], jobs: int | None) -> "ray.data.Dataset":
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = False
    threads = work.model.settings.threads if work.model else 1
    workers = jobs or int(ray.cluster_resources().get("CPU", 0)) // threads
    return ray.data.from_items(rows, override_num_blocks=len(rows)).map(
        _Worker,  # type: ignore[arg-type]
        fn_constructor_args=(work,),
        compute=ray.data.ActorPoolStrategy(min_size=1, max_size=max(1, min(workers, len(rows)))),
        num_cpus=threads,
    )


def _absolute(piece: Piece) -> Piece:
    """A worker has a working directory of its own."""
    paths = tuple(path.absolute() for path in piece.input.paths)
    recording = piece.input.recording and piece.input.recording.absolute()
    return replace(piece, input=replace(piece.input, paths=paths, recording=recording))
