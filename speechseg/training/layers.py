"""A layer of BERT's kind, which can be asked for a few tokens only, and whose attention exports as one operator."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor

LAYER_KINDS = ("bert", "roberta", "xlm-roberta")


def run_layer(layer: Any, asked: Tensor, hidden: Tensor, mask: Tensor) -> Tensor:
    """The new states of `asked`, which are some or all of `hidden`. There is no dropout of attention."""
    own = layer.attention.self
    projected = own.query(asked), own.key(hidden), own.value(hidden)
    if torch.onnx.is_in_onnx_export():
        attended = _FusedAttention.apply(*projected, own.num_attention_heads)  # type: ignore[no-untyped-call]
    else:
        attended = _attention(*projected, own.num_attention_heads, mask)
    states = layer.attention.output(attended, asked)
    result: Tensor = layer.output(layer.intermediate(states), states)
    return result


def _attention(queries: Tensor, keys: Tensor, values: Tensor, heads: int, mask: Tensor | None = None) -> Tensor:
    """On a CPU its gradient is faster than that of torch's fused kind."""
    queries, keys, values = (one.unflatten(-1, (heads, -1)).transpose(1, 2) for one in (queries, keys, values))
    scores = (queries * queries.shape[-1] ** -0.5) @ keys.mT
    if mask is not None:
        scores = scores + torch.where(mask.bool(), 0, -torch.inf).to(scores.dtype)[:, None, None]
    return torch.matmul(scores.softmax(-1), values).transpose(1, 2).flatten(2)


class _FusedAttention(torch.autograd.Function):
    """It takes no mask, as a graph reads one window a call."""

    @staticmethod
    def forward(_: Any, queries: Tensor, keys: Tensor, values: Tensor, heads: int) -> Tensor:
        return _attention(queries, keys, values, heads)

    @staticmethod
    def symbolic(graph: Any, queries: Any, keys: Any, values: Any, heads: int) -> Any:
        fused = graph.op("com.microsoft::MultiHeadAttention", queries, keys, values, num_heads_i=heads)
        return fused.setType(queries.type())
