"""ModernBERT's layers as an ONNX graph of fused int8 operators, which reads one window a call.

The graph only names the backbone's weights. They are given to it when it is opened.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from speechseg.models.backbone import EMBEDDINGS, Weights
from speechseg.models.runtime import Graph, session_function, start_session
from speechseg.training.modernbert.layers import MATRICES, Architecture, rotary_angles

_FUSED = "com.microsoft"
_OUT_OF_REACH = -1e9
_TINY = 1e-12
_BLOCK_TOKENS = 64
FROZEN_LAYERS = 9
"""The chapter model reads the states after this many layers, which the bundled adapters leave as they are."""


def architecture_of(backbone: Weights) -> Architecture:
    return Architecture.model_validate_json(str(backbone["architecture"]))


class GraphBuilder:
    """Its methods take and give the names of values. `trained` holds an adapter's low-rank factors and its head.

    `in_blocks` spares a local layer the pairs of tokens that are out of reach. That pays from about 300 tokens.
    """

    def __init__(self, backbone: Weights, trained: Mapping[str, NDArray[Any]], in_blocks: bool = False) -> None:
        self._backbone, self._trained, self._architecture = backbone, trained, architecture_of(backbone)
        self._in_blocks = in_blocks
        self._nodes: list[NodeProto] = []
        self._tensors: dict[str, TensorProto] = {}
        self._made: dict[str, list[str]] = {}
        self._taken: Weights = {}
        """Those of the backbone's weights that the graph takes."""

    def add(self, kind: str, *inputs: str, **attributes: Any) -> str:
        return self.add_many(kind, inputs, 1, **attributes)[0]

    def add_many(self, kind: str, inputs: Sequence[str], count: int, **attributes: Any) -> list[str]:
        """A node that is asked for twice is made once."""
        if (key := repr([kind, inputs, attributes])) not in self._made:
            self._made[key] = [f"{kind}{len(self._nodes)}_{number}" for number in range(count)]
            self._nodes.append(helper.make_node(kind, inputs, self._made[key], **attributes))
        return self._made[key]

    def constant(self, value: float | list[int]) -> str:
        name, dtype = f"constant:{value}", np.float32 if isinstance(value, float) else np.int64
        self._tensors[name] = numpy_helper.from_array(np.array(value, dtype), name)
        return name

    def trained(self, name: str) -> str:
        """Stored in half precision."""
        self._tensors[name] = numpy_helper.from_array(self._trained[name].astype(np.float16), name)
        return self.add("Cast", name, to=TensorProto.FLOAT)

    def normed(self, states: str, weight: str) -> str:
        return self.add("LayerNormalization", states, weight, epsilon=self._architecture.epsilon)

    def gelu(self, values: str) -> str:
        return self.add("Gelu", values, domain=_FUSED)

    def states(self, layers: int, asked: str | None = None) -> str:
        """After that many layers: those of all the tokens, or of the places `asked`."""
        levels = self.add("Cast", self.add("Gather", EMBEDDINGS, "ids"), to=TensorProto.FLOAT)
        hidden = self.normed(levels, self._shared(f"{EMBEDDINGS}.norm"))
        for number in range(layers):
            hidden = self._layer(number, hidden, asked if number == layers - 1 else None)
        return hidden

    def unit_states(self, layers: int, asked: str | None = None) -> str:
        """As `states`, each with a mean of 0 and a variance of 1."""
        ones = self.add("Expand", self.constant(1.0), self.constant([self._architecture.width]))
        return self.normed(self.states(layers, asked), ones)

    def finished(self, inputs: Sequence[str], outputs: Mapping[str, str]) -> bytes:
        graph = helper.make_graph(
            [*self._nodes, *(helper.make_node("Identity", [value], [name]) for name, value in outputs.items())],
            self._architecture.base,
            [
                *(helper.make_tensor_value_info(name, TensorProto.INT64, [1, f"{name}_length"]) for name in inputs),
                helper.make_tensor_value_info(EMBEDDINGS, TensorProto.INT8, self._backbone[EMBEDDINGS].shape),
            ],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            list(self._tensors.values()),
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        return bytes(helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString())

    def opened(self, inputs: Sequence[str], outputs: Mapping[str, str]) -> Graph:
        session = start_session(self.finished(inputs, outputs), self._taken)
        return session_function(session, {EMBEDDINGS: self._backbone[EMBEDDINGS]})

    def _shared(self, name: str) -> str:
        values = self._taken[name] = self._backbone[name]
        tensor = TensorProto(name=name, dims=values.shape, data_type=helper.np_dtype_to_tensor_dtype(values.dtype))
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="backbone")
        self._tensors[name] = tensor
        return name

    def _layer(self, number: int, hidden: str, asked: str | None) -> str:
        def picked(states: str) -> str:
            return self.add("Gather", states, asked, axis=1) if asked else states

        inputs = self.normed(hidden, self._shared(f"{number}.attention")) if number else hidden
        (queries,) = self._project(number, "attention", picked(inputs), ("query",))
        keys, values = self._project(number, "attention", inputs, ("key", "value"))
        places = self._places()
        vectors = self._rotated(number, queries, asked or places), self._rotated(number, keys, places), values
        is_local, heads = self._architecture.is_local[number], self._architecture.heads
        if is_local and self._in_blocks and not asked:
            attended = self._attended_in_blocks(*vectors)
        else:
            bias = []
            if is_local:
                bias = ["", "", self._reach(self.add("Reshape", asked or places, self.constant([1, 1, -1, 1])), places)]
            attended = self.add("MultiHeadAttention", *vectors, *bias, num_heads=heads, domain=_FUSED)
        hidden = self.add("Add", picked(hidden), *self._project(number, "attended", attended, MATRICES["attended"]))
        up, gate = self._project(number, "mlp", self.normed(hidden, self._shared(f"{number}.mlp")), MATRICES["mlp"])
        gated = self.add("Mul", self.gelu(up), gate)
        return self.add("Add", hidden, *self._project(number, "gated", gated, MATRICES["gated"]))

    def _project(self, number: int, name: str, values: str, matrices: Sequence[str]) -> list[str]:
        sizes = None
        if f"{number}.{name}" in self._architecture.scaled_by_token:
            largest = self.add("ReduceMax", self.add("Abs", values), axes=[-1])
            sizes = self.add("Add", largest, self.constant(_TINY))
        levels, step, zero = self.add_many(
            "DynamicQuantizeLinear", [self.add("Div", values, sizes) if sizes else values], 3
        )
        products = []
        for matrix in matrices:
            weights = self._shared(f"{number}.{matrix}"), self._shared(f"{number}.{matrix}.step")
            product = self.add("MatMulIntegerToFloat", levels, weights[0], step, weights[1], zero, domain=_FUSED)
            product = self.add("Mul", product, sizes) if sizes else product
            if f"factors.{number}_{name}" in self._trained:
                reduced = self.add("MatMul", values, self.trained(f"factors.{number}_{name}"))
                product = self.add(
                    "Add", product, self.add("MatMul", reduced, self.trained(f"factors.{number}_{matrix}"))
                )
            products.append(product)
        return products

    def _attended_in_blocks(self, queries: str, keys: str, values: str) -> str:
        """Each block of tokens reads only the keys that one of them can reach."""
        heads, width, reach = self._architecture.heads, self._architecture.width, self._architecture.reach
        zero, one, last = self.constant(0), self.constant(1), self.add("Sub", self._length(), self.constant(1))
        firsts = self.add("Range", zero, self._length(), self.constant(_BLOCK_TOKENS))

        def places(margin: int) -> tuple[str, str]:
            """A row a block: its places with a margin, and the nearest that are inside the window."""
            offsets = self.add("Range", self.constant(-margin), self.constant(_BLOCK_TOKENS + margin), one)
            wanted = self.add("Add", self.add("Unsqueeze", firsts, self.constant([1])), offsets)
            return wanted, self.add("Clip", wanted, zero, last)

        def blocks(vectors: str, margin: int) -> str:
            by_head = self.add("Reshape", vectors, self.constant([-1, heads, width // heads]))
            return self.add("Gather", self.add("Transpose", by_head, perm=[1, 0, 2]), places(margin)[1], axis=1)

        # A place outside the window counts as out of every token's reach.
        read = self.add("Where", self.add("Equal", *places(reach)), places(reach)[0], self.constant(-reach - 1))
        bias = self._reach(
            self.add("Unsqueeze", places(0)[1], self.constant([2])), self.add("Unsqueeze", read, self.constant([1]))
        )
        scale = (width // heads) ** -0.5
        scores = self.add("FusedMatMul", blocks(queries, 0), blocks(keys, reach), transB=1, alpha=scale, domain=_FUSED)
        attended = self.add("MatMul", self.add("Softmax", self.add("Add", scores, bias)), blocks(values, reach))
        by_token = self.add("Transpose", attended, perm=[1, 2, 0, 3])
        return self.add("Gather", self.add("Reshape", by_token, self.constant([1, -1, width])), self._places(), axis=1)

    def _length(self) -> str:
        return self.add("Gather", self.add("Shape", "ids"), self.constant(1))

    def _places(self) -> str:
        return self.add("Range", self.constant(0), self._length(), self.constant(1))

    def _rotated(self, number: int, vectors: str, places: str) -> str:
        architecture = self._architecture
        base = architecture.rotary_bases[number]
        rates = rotary_angles(base, architecture.width // architecture.heads)[1].numpy()
        self._tensors[f"rates:{base}"] = numpy_helper.from_array(rates, f"rates:{base}")
        column = self.add("Unsqueeze", self.add("Cast", places, to=TensorProto.FLOAT), self.constant([1]))
        angles = self.add("Mul", column, f"rates:{base}")
        # The angles are those of these very places, so the operator counts them from nought.
        tables = self.add("Cos", angles), self.add("Sin", angles)
        return self.add("RotaryEmbedding", vectors, self.constant([0]), *tables, domain=_FUSED)

    def _reach(self, rows: str, columns: str) -> str:
        """What to add to the attention scores between those places."""
        distances = self.add("Abs", self.add("Sub", rows, columns))
        is_far = self.add("Greater", distances, self.constant(self._architecture.reach))
        return self.add("Where", is_far, self.constant(_OUT_OF_REACH), self.constant(0.0))
