"""Running ONNX graphs."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from speechseg.errors import SpeechsegError

THREADS_VARIABLE = "SPEECHSEG_THREADS"


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count() -> int:
    """This process's share of the cores."""
    share = os.environ.get(THREADS_VARIABLE, "")
    return max(1, int(share)) if share.isdigit() else min(usable_cores(), 8)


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
    try:
        return onnxruntime.InferenceSession(str(path), options, providers=providers)
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise damaged_model(path) from error


def damaged_model(path: Path) -> SpeechsegError:
    return SpeechsegError(
        path, "this part of the model is missing or damaged", "Copy the model's folder again, or reinstall speechseg."
    )
