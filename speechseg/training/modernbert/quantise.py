"""A pretrained ModernBERT as a backbone: its lower layers, with weights of about four bits that run in int8.

A few channels of each input are far larger than the rest. Their size is moved into the weights (SmoothQuant), and
each weight's rounding error is made up for by the weights that are rounded after it (GPTQ).
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import layer_norm, normalize

from speechseg.models.backbone import Weights
from speechseg.models.windows import SpecialTokens
from speechseg.training.modernbert.layers import MATRICES, Architecture, run_layer

# As shares of a row's root mean square. A step of 0.17 takes 4.6 bits a weight.
_STEP, _COMMON_TOKEN_STEP, _RARE_TOKEN_STEP = 0.17, 0.1, 0.25
# A byte-pair vocabulary is in order of frequency.
_COMMON_TOKENS = 8192
# With a larger one, int8 products overflow on processors without VNNI.
_LARGEST_LEVEL = 63
_DAMPING = 0.01
_BLOCK = 64
# An input is scaled by token where one scale would add more than this share to its products' error.
_TOLERATED_ERROR = 0.25
_TRIAL_WINDOWS = 3


@torch.no_grad()
def quantise(model: Any, base: str, special: SpecialTokens, layers: int, windows: Sequence[Sequence[int]]) -> Weights:
    """`windows` are token ids of the kinds of text that the backbone will read."""
    architecture = _architecture(model.config, base, special, layers)
    table, norm = model.embeddings.tok_embeddings.weight, model.embeddings.norm.weight
    weights = {"embeddings": _embedding_levels(table, special), "embeddings.norm": norm}
    states = [layer_norm(table[list(ids)], norm.shape, norm, eps=architecture.epsilon) for ids in windows]
    for number in range(architecture.layers):
        own = _layer_weights(model.layers[number], number)
        states, inputs = _run(architecture, number, own, states)
        _smooth(number, own, inputs)
        for name, matrices in MATRICES.items():
            joined = torch.cat([own.pop(f"{number}.{matrix}") for matrix in matrices], dim=1)
            levels, steps = _rounded(joined, _directions(inputs[name]))
            if _needs_token_scales(inputs[name][:_TRIAL_WINDOWS], joined, levels * steps):
                architecture.scaled_by_token.append(f"{number}.{name}")
            parts = zip(matrices, levels.chunk(len(matrices), dim=1), steps.chunk(len(matrices)), strict=True)
            for matrix, own_levels, own_steps in parts:
                weights |= {f"{number}.{matrix}": own_levels.to(torch.int8), f"{number}.{matrix}.step": own_steps}
        weights |= own
    arrays = {name: np.ascontiguousarray(values.numpy()) for name, values in weights.items()}
    return arrays | {"architecture": np.array(architecture.model_dump_json())}


def _architecture(config: Any, base: str, special: SpecialTokens, layers: int) -> Architecture:
    kinds = config.layer_types[:layers]
    return Architecture(
        base=base,
        width=config.hidden_size,
        heads=config.num_attention_heads,
        epsilon=config.norm_eps,
        rotary_bases=[config.rope_parameters[kind]["rope_theta"] for kind in kinds],
        is_local=[kind == "sliding_attention" for kind in kinds],
        reach=config.local_attention // 2,
        special=special,
    )


def _embedding_levels(table: Tensor, special: SpecialTokens) -> Tensor:
    """They need no scale, since a layer norm follows."""
    centred = table - table.mean(dim=1, keepdim=True)
    shares = torch.where(torch.arange(len(table)) < _COMMON_TOKENS, _COMMON_TOKEN_STEP, _RARE_TOKEN_STEP)
    shares[list(vars(special).values())] = 0
    steps = torch.maximum(shares * centred.std(dim=1), centred.abs().amax(dim=1) / 127).clamp(min=1e-9)
    return (centred / steps[:, None]).round().to(torch.int8)


def _layer_weights(layer: Any, number: int) -> dict[str, Tensor]:
    """A matrix has a row for each input channel."""
    fused = layer.attn.Wqkv, layer.attn.Wo, layer.mlp.Wi, layer.mlp.Wo
    weights = {"mlp": layer.mlp_norm.weight} | ({"attention": layer.attn_norm.weight} if number else {})
    for names, linear in zip(MATRICES.values(), fused, strict=True):
        weights |= dict(zip(names, linear.weight.T.chunk(len(names), dim=1), strict=True))
    return {f"{number}.{name}": values.clone() for name, values in weights.items()}


def _run(
    architecture: Architecture, number: int, weights: dict[str, Tensor], states: Sequence[Tensor]
) -> tuple[list[Tensor], dict[str, list[Tensor]]]:
    """The layer's outputs, and what its matrices read."""
    inputs: dict[str, list[Tensor]] = {name: [] for name in MATRICES}

    def project(name: str, values: Tensor, matrices: tuple[str, ...]) -> list[Tensor]:
        inputs[name].append(values)
        return [values @ weights[f"{number}.{matrix}"] for matrix in matrices]

    return [run_layer(architecture, number, weights, project, hidden) for hidden in states], inputs


def _directions(windows: Sequence[Tensor]) -> Tensor:
    """Every token at one size, or the few that are a thousand times the rest would decide everything."""
    return normalize(torch.cat(list(windows)), dim=1)


def _smooth(number: int, weights: dict[str, Tensor], inputs: dict[str, list[Tensor]]) -> None:
    """Scale each input's channels where they are made, and its matrices' rows the other way."""
    for name, source in {"attention": "attention", "attended": "value", "mlp": "mlp", "gated": "gate"}.items():
        if f"{number}.{source}" not in weights:
            continue
        matrices = [weights[f"{number}.{matrix}"] for matrix in MATRICES[name]]
        sizes = _directions(inputs[name]).norm(4, dim=0) / torch.cat(matrices, dim=1).std(dim=1)
        factors = (sizes / sizes.median()).clamp(min=0.01).sqrt()
        weights[f"{number}.{source}"] /= factors
        inputs[name] = [values / factors for values in inputs[name]]
        for matrix in matrices:
            matrix *= factors[:, None]


def _rounded(matrix: Tensor, inputs: Tensor) -> tuple[Tensor, Tensor]:
    """Whole numbers, and the step of each column."""
    steps = torch.maximum(_STEP * matrix.square().mean(dim=0).sqrt(), matrix.abs().amax(dim=0) / _LARGEST_LEVEL)
    steps = steps.clamp(min=1e-12)
    moments = (inputs.T @ inputs).double()
    order = moments.diagonal().argsort(descending=True)
    moments = moments[order][:, order] + _DAMPING * moments.diagonal().median() * torch.eye(len(order))
    spread = torch.linalg.cholesky(torch.linalg.inv(moments), upper=True).float()
    left = matrix[order] / steps
    levels, errors = torch.empty_like(left), torch.empty_like(left)
    for first in range(0, len(left), _BLOCK):
        stop = first + _BLOCK
        for row in range(first, min(stop, len(left))):
            levels[row] = left[row].round().clamp(-_LARGEST_LEVEL, _LARGEST_LEVEL)
            errors[row] = (left[row] - levels[row]) / spread[row, row]
            left[row:stop].addr_(spread[row, row:stop], errors[row], alpha=-1)
        left[stop:] -= spread[first:stop, stop:].T @ errors[first:stop]
    return levels[order.argsort()], steps


def _needs_token_scales(windows: Sequence[Tensor], exact: Tensor, rounded: Tensor) -> bool:
    def error(values: Tensor, scales: Tensor | float) -> float:
        scaled = values / scales
        step = (scaled.max() - scaled.min()) / 255
        wanted = values @ exact
        found = ((scaled / step).round() * step * scales) @ rounded
        return float(((found - wanted).square().sum(dim=1) / wanted.square().sum(dim=1)).mean())

    together = sum(error(values, 1) for values in windows)
    apart = sum(error(values, values.abs().amax(dim=1, keepdim=True)) for values in windows)
    return together > (1 + _TOLERATED_ERROR) * apart
