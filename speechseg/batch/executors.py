"""Running one function over many tasks: here, in worker processes, or on a Dask cluster."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from functools import partial
from typing import Any, Protocol, TypeVar

from speechseg.batch.workers import TASKS_AHEAD, map_in_processes
from speechseg.core.threads import THREADS_VARIABLE, usable_cores
from speechseg.errors import SpeechsegError, import_extra

_log = logging.getLogger(__name__)
_MAX_JOBS_BY_DEFAULT = 8
_CONNECT_SECONDS = 15


class Named(Protocol):
    @property
    def name(self) -> str: ...


Task = TypeVar("Task", bound=Named)
Value = TypeVar("Value")


def run_each(
    function: Callable[[Task], Value], tasks: Sequence[Task], jobs: int | None = None, scheduler: str | None = None
) -> Iterator[Value | SpeechsegError]:
    """Each task's value or fault, in the tasks' order. A fault, or a worker's death, costs that task alone."""
    guarded = partial(_guarded, function, is_debugging())
    if scheduler:
        return _on_cluster(guarded, tasks, scheduler)
    if len(tasks) <= 1:
        return map(guarded, tasks)
    count = min(jobs or min(usable_cores(), _MAX_JOBS_BY_DEFAULT), len(tasks))
    return map_in_processes(guarded, tasks, count, _died)


def is_debugging() -> bool:
    return bool(os.environ.get("SPEECHSEG_DEBUG"))


def _guarded(function: Callable[[Task], Value], shows_traceback: bool, task: Task) -> Value | SpeechsegError:
    try:
        return function(task)
    except SpeechsegError as error:
        return error
    except OSError as error:
        cure = "Check the path, its permissions and the room on its disk."
        return SpeechsegError(error.filename or task.name, error.strerror or str(error), cure)
    except Exception as error:
        if shows_traceback:
            raise
        cure = "This is a fault in speechseg; set SPEECHSEG_DEBUG=1 to see where."
        return SpeechsegError(task.name, f"it failed with {type(error).__name__}: {error}", cure)


def _died(task: Named) -> SpeechsegError:
    return SpeechsegError(
        task.name, "its worker died, perhaps out of memory", "Run the command again, with fewer --jobs."
    )


def _on_one_thread(function: Callable[[Task], Value], task: Task) -> Value:
    os.environ.setdefault(THREADS_VARIABLE, "1")
    return function(task)


def _on_cluster(
    function: Callable[[Task], Value], tasks: Sequence[Task], address: str
) -> Iterator[Value | SpeechsegError]:
    """Dask gives a dead worker's task to another worker."""
    distributed = import_extra("distributed", "cluster", "--scheduler")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SpeechsegError(address, "no Dask scheduler answers there", "Start one, or check the address.") from error
    with client:
        if not client.nthreads():
            _log.info("Waiting for a worker to join %s", address)
        futures: dict[int, Any] = {}
        for due in range(len(tasks)):
            try:
                for index in range(due + len(futures), min(len(tasks), due + TASKS_AHEAD)):
                    futures[index] = client.submit(partial(_on_one_thread, function, tasks[index]), pure=False)
                outcome = futures.pop(due).result()
            except distributed.KilledWorker:
                outcome = _died(tasks[due])
            except Exception as error:  # A task's own faults come back as values, so this one is the cluster's.
                if is_debugging() and not isinstance(error, OSError | CancelledError):
                    raise
                reason = str(error).partition("\n")[0]
                raise SpeechsegError(
                    address,
                    f"the cluster failed ({type(error).__name__}: {reason.rstrip('.')})",
                    "Check that its scheduler runs and its workers have this speechseg; the same command goes on.",
                ) from error
            yield outcome
