"""ModernBERT's layers in torch, over named weights. `graph.py` builds the same layers in ONNX."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import TypeAlias

import torch
from pydantic import BaseModel
from torch import Tensor
from torch.nn.functional import gelu, layer_norm

from speechseg.models.windows import SpecialTokens

MATRICES = {
    "attention": ("query", "key", "value"),
    "attended": ("merge",),
    "mlp": ("up", "gate"),
    "gated": ("down",),
}
"""A layer's matrices, by the input that they read."""
MAX_TOKENS = 1024
Project: TypeAlias = Callable[[str, Tensor, tuple[str, ...]], list[Tensor]]
"""Given an input's name, its values and some of its matrices, gives the products."""


class Architecture(BaseModel):
    """Stored in the backbone, as JSON."""

    base: str
    width: int
    heads: int
    epsilon: float
    rotary_bases: list[float]
    """One a layer."""
    is_local: list[bool]
    reach: int
    """How many tokens a local layer sees on each side."""
    special: SpecialTokens
    scaled_by_token: list[str] = []
    """The inputs whose tokens differ too much in size to share one int8 scale."""

    @property
    def layers(self) -> int:
        return len(self.is_local)


@lru_cache
def rotary_angles(base: float, head_width: int) -> Tensor:
    return torch.arange(MAX_TOKENS)[:, None] * base ** -(torch.arange(0, head_width, 2) / head_width)


def run_layer(
    architecture: Architecture,
    number: int,
    norms: Mapping[str, Tensor],
    project: Project,
    hidden: Tensor,
    asked: Tensor | None = None,
) -> Tensor:
    """One window's new states, a row a token: all of them, or those at the places `asked`."""

    def normed(name: str, states: Tensor) -> Tensor:
        return layer_norm(states, states.shape[-1:], norms[f"{number}.{name}"], eps=architecture.epsilon)

    places = torch.arange(len(hidden), device=hidden.device)
    # The embeddings are normalised already.
    inputs = normed("attention", hidden) if number else hidden
    if asked is None:
        asked = places
        queries, keys, values = project("attention", inputs, MATRICES["attention"])
    else:
        hidden = hidden[asked]
        (queries,) = project("attention", inputs[asked], ("query",))
        keys, values = project("attention", inputs, ("key", "value"))

    queries, keys, values = (
        one.unflatten(-1, (architecture.heads, -1)).transpose(0, 1) for one in (queries, keys, values)
    )
    angles = rotary_angles(architecture.rotary_bases[number], queries.shape[-1]).to(hidden.device)
    queries, keys = _rotated(queries, angles[asked]), _rotated(keys, angles[places])
    is_hidden = ((asked[:, None] - places).abs() > architecture.reach) & architecture.is_local[number]
    scores = torch.baddbmm(torch.where(is_hidden, -torch.inf, 0), queries, keys.mT, alpha=queries.shape[-1] ** -0.5)
    attended = (scores.softmax(-1) @ values).transpose(0, 1).flatten(1)
    hidden = hidden + project("attended", attended, MATRICES["attended"])[0]
    up, gate = project("mlp", normed("mlp", hidden), MATRICES["mlp"])
    return hidden + project("gated", gelu(up) * gate, MATRICES["gated"])[0]


def _rotated(vectors: Tensor, angles: Tensor) -> Tensor:
    (first, second), cos, sin = vectors.chunk(2, dim=-1), angles.cos(), angles.sin()
    return torch.cat([first * cos - second * sin, second * cos + first * sin], dim=-1)
