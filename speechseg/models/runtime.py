"""Running ONNX graphs."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from threading import Event
from typing import Any, TypeVar

from speechseg.errors import SpeechsegError

THREADS_VARIABLE = "SPEECHSEG_THREADS"
Item = TypeVar("Item")
Value = TypeVar("Value")
_BACKGROUND: ContextVar[tuple[int, Event] | None] = ContextVar("background", default=None)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count() -> int:
    """This process's share of the cores, or this thread's where it runs in the background."""
    if background := _BACKGROUND.get():
        return background[0]
    share = os.environ.get(THREADS_VARIABLE, "")
    return max(1, int(share)) if share.isdigit() else min(usable_cores(), 8)


@contextmanager
def in_background(threads: int, stop: Event) -> Iterator[None]:
    """Within it, `map_in_threads` takes so many threads, and ends early once `stop` is set."""
    token = _BACKGROUND.set((threads, stop))
    try:
        yield
    finally:
        _BACKGROUND.reset(token)


def map_in_threads(function: Callable[[Item], Value], items: Sequence[Item]) -> list[Value]:
    _, stop = _BACKGROUND.get() or (None, Event())

    def unless_stopped(item: Item) -> Value:
        if stop.is_set():
            raise CancelledError
        return function(item)

    with ThreadPoolExecutor(thread_count()) as pool:
        return list(pool.map(unless_stopped, items))


def open_graph(path: Path, device: str = "cpu") -> Any:
    """A session that uses one thread a call, so that results do not depend on the number of cores."""
    import onnxruntime

    providers: list[Any] = ["CPUExecutionProvider"]
    if device != "cpu":
        if "CUDAExecutionProvider" not in onnxruntime.get_available_providers():
            raise SpeechsegError(
                f"device {device}",
                "this onnxruntime has no CUDA support",
                "Install onnxruntime-gpu in place of onnxruntime, or use the device cpu.",
            )
        providers.insert(0, ("CUDAExecutionProvider", {"device_id": int(device.partition(":")[2] or 0)}))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    # Windows differ in length, so a plan of memory for each length is seldom used twice.
    options.enable_mem_pattern = False
    try:
        return onnxruntime.InferenceSession(str(path), options, providers=providers)
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise damaged_model(path) from error


def graph_function(path: Path, device: str = "cpu") -> Callable[[Mapping[str, Any]], Any]:
    """Runs the graph on those of the given inputs that it takes."""
    session = open_graph(path, device)
    names = [taken.name for taken in session.get_inputs()]
    return lambda inputs: session.run(None, {name: inputs[name] for name in names})


def damaged_model(path: Path) -> SpeechsegError:
    return SpeechsegError(
        path, "this part of the model is missing or damaged", "Copy the model's folder again, or reinstall speechseg."
    )
