"""Gradients of a batch, computed a few windows at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeAlias

import torch
from torch import Tensor, nn

from speechseg.training.loop import trainable

Term: TypeAlias = Callable[[], Tensor]
"""Computes one addend of a batch's loss."""


def has_fast_bfloat16(device: str) -> bool:
    if device != "cpu":
        return bool(torch.cuda.is_bf16_supported())
    return bool(torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported())


def fastest_precision(device: str) -> torch.autocast:
    return torch.autocast(torch.device(device).type, torch.bfloat16, enabled=has_fast_bfloat16(device))


@contextmanager
def gradient_workers(network: nn.Module, device: str, threads: int) -> Iterator[Callable[[Sequence[Term]], float]]:
    """Yield a function that sets the gradients for a batch, and returns its loss.

    On a CPU each thread takes whole windows. Torch's own threads share every product instead,
    and stall whenever another program wants a core.
    """
    weights = list(trainable(network).values())

    def gradients(term: Term) -> tuple[float, tuple[Tensor, ...]]:
        with fastest_precision(device):
            loss = term()
        return loss.item(), torch.autograd.grad(loss, weights, materialize_grads=True)

    def set_gradients(terms: Sequence[Term]) -> float:
        losses, parts = zip(*pool.map(gradients, terms), strict=True)
        for weight, first, *rest in zip(weights, *parts, strict=True):
            weight.grad = sum(rest, first)
        return float(sum(losses))

    with one_thread_a_call(), ThreadPoolExecutor(threads if device == "cpu" else 1) as pool:
        yield set_gradients


@contextmanager
def one_thread_a_call() -> Iterator[None]:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
