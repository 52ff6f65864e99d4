"""Torch networks as ONNX graphs."""

from __future__ import annotations

import logging
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn


def export(
    network: nn.Module, example: Mapping[str, Tensor], outputs: Sequence[str], int8: Sequence[str] = ()
) -> bytes:
    """Inputs have a batch of one and any length. `int8` names the operators whose weights are quantised."""
    import onnx
    from onnxruntime.quantization import QuantType, quantize_dynamic

    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exported = Path(scratch, "graph.onnx")
        torch.onnx.export(
            network.cpu().eval(),
            tuple(values.cpu() for values in example.values()),
            str(exported),
            input_names=list(example),
            output_names=list(outputs),
            dynamic_axes={name: {1: f"{name}_length"} for name in (*example, *outputs)},
            opset_version=17,
            dynamo=False,
        )
        if int8:
            logging.disable(logging.WARNING)
            try:
                # Seven-bit weights: with eight, the products overflow on processors without VNNI.
                quantize_dynamic(
                    exported,
                    exported,
                    op_types_to_quantize=list(int8),
                    per_channel=True,
                    reduce_range=True,
                    weight_type=QuantType.QInt8,
                    # Types cannot be inferred past onnxruntime's own operators.
                    extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
                )
            finally:
                logging.disable(logging.NOTSET)
        graph = onnx.load(exported)
        # Debugging notes would carry this machine's paths.
        for node in graph.graph.node:
            node.ClearField("doc_string")
        return bytes(graph.SerializeToString())
