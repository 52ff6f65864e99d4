"""Running ONNX graphs, always on the processor: CUDA has no kernel for their uint8 by int8 products."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, TypeAlias

from speechseg.core.arrays import Floats, Integers
from speechseg.errors import SpeechsegError
from speechseg.models.backbone import Weights, read_embeddings, read_layers

Graph: TypeAlias = Callable[[Mapping[str, Integers]], Sequence[Floats]]
"""From a packed window to outputs: an encoder's first two are logits and states, and a tagger's last is tags."""


def open_graph(path: Path, backbone: Path | None = None, layers: int | None = None) -> Any:
    """`backbone` holds the weights that the graph only names, up to `layers`."""
    shared = read_layers(backbone, layers) if backbone else {}
    try:
        return start_session(path.read_bytes() if backbone else str(path), shared)
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise damaged_model(path) from error


def start_session(graph: bytes | str, shared: Weights) -> Any:
    """It uses one thread a call, so that results do not depend on the number of cores."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    # Windows differ in length, so a plan of memory for each length is seldom used twice.
    options.enable_mem_pattern = False
    values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, shared.values()))
    if shared:
        options.add_external_initializers(list(shared), values)
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def graph_function(path: Path, backbone: Path | None = None, layers: int | None = None) -> Graph:
    """Opens the graph when it is first run."""
    lock = Lock()

    @cache
    def opened() -> Graph:
        return session_function(open_graph(path, backbone, layers), read_embeddings(backbone) if backbone else {})

    def run(inputs: Mapping[str, Integers]) -> Sequence[Floats]:
        with lock:
            graph = opened()
        return graph(inputs)

    return run


def session_function(session: Any, embeddings: Weights) -> Graph:
    """A backbone's embeddings are an input, since a session would keep a copy of them if they were its weights."""
    names = [taken.name for taken in session.get_inputs()]

    def run(inputs: Mapping[str, Integers]) -> Any:
        given = {**embeddings, **inputs}
        return session.run(None, {name: given[name] for name in names})

    return run


def damaged_model(path: Path) -> SpeechsegError:
    return SpeechsegError(
        path, "this part of the model is missing or damaged", "Copy the model's folder again, or reinstall speechseg."
    )
