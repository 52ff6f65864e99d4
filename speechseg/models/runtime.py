"""Running ONNX graphs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from speechseg.errors import SpeechsegError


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
