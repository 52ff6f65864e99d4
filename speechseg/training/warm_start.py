"""Going on from an exported model, whose checkpoint is not at hand."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx.numpy_helper import to_array
from torch import nn

from speechseg.core.arrays import Floats
from speechseg.errors import SpeechsegError
from speechseg.models.runtime import damaged_model


def load_exported_weights(network: nn.Module, graph: Path) -> None:
    """The int8 weights become floats again. What the graph lacks, and the frozen word vectors, stay as they are."""
    stored = _weights_in(graph)
    with torch.no_grad():
        for name, weight in network.named_parameters():
            if name in stored and "word_embeddings" not in name:
                if stored[name].shape != weight.shape:
                    cause = "it was made from another encoder than train.encoder.name"
                    raise SpeechsegError(graph.parent, cause, "Name the encoder that its manifest has as 'base'.")
                weight.copy_(torch.tensor(stored[name]))


def _weights_in(path: Path) -> dict[str, Floats]:
    try:
        graph = onnx.load(path).graph
    except Exception as error:  # protobuf's errors share no base with those of a file.
        raise damaged_model(path) from error
    weights = {tensor.name: to_array(tensor) for tensor in graph.initializer}
    for name in [name.removesuffix("_quantized") for name in weights if name.endswith("_quantized")]:
        levels = weights[f"{name}_quantized"].astype(np.float32) - weights[f"{name}_zero_point"]
        weights[name] = levels * weights[f"{name}_scale"]
    # Exporting transposes a linear layer's matrix and drops its name, but its bias keeps one.
    inputs = [(node.name.rpartition("/")[0], node.op_type, name) for node in graph.node for name in node.input]
    biases = {layer: name for layer, kind, name in inputs if kind == "Add" and name.endswith(".bias")}
    for layer, kind, name in inputs:
        if kind == "MatMulInteger" and name.removesuffix("_quantized") in weights and name.endswith("_quantized"):
            weights[biases[layer].removesuffix("bias") + "weight"] = weights[name.removesuffix("_quantized")].T
    return weights
