"""A training loop that keeps to a time budget, and goes on from its checkpoint."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeAlias, TypeVar

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save
from torch import nn

from speechseg.errors import SpeechsegError
from speechseg.io.atomic import write_atomically
from speechseg.training.settings import Budget

CHECKPOINT = "checkpoint.safetensors"
_WARM_UP = 0.03
_LATER_ROUND_RATE = 2 / 3
_SECONDS_BETWEEN_CHECKPOINTS = 120

Batch = TypeVar("Batch")
Report: TypeAlias = Callable[[float, float], None]
"""Gets the share of the budget that is spent, and the step's loss."""


@dataclass(frozen=True)
class TrainingRun:
    seed: int
    folder: Path
    """For the checkpoint, and for what is exported."""
    device: str
    threads: int
    report: Report


@dataclass
class Position:
    step: int = 0
    seconds: float = 0.0
    earlier_steps: int = 0
    """Those of the rounds before this one."""

    def share_of(self, budget: Budget) -> float:
        by_time = self.seconds / (60 * budget.minutes)
        return self.step / budget.steps if budget.steps and by_time < 1 else by_time


def training_device(device: str) -> str:
    if device == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    if device != "cpu" and not torch.cuda.is_available():
        raise SpeechsegError(f"device {device}", "torch finds no GPU", "Use the device cpu or auto.")
    return device


def trainable(network: nn.Module) -> dict[str, nn.Parameter]:
    return {name: weight for name, weight in network.named_parameters() if weight.requires_grad}


def fit(
    network: nn.Module,
    optimiser: torch.optim.Optimizer,
    batches: Iterator[Batch],
    set_gradients: Callable[[Batch], float],
    budget: Budget,
    folder: Path,
    report: Report,
) -> Position:
    """The learning rate warms up to the optimiser's, then falls to nought as the budget runs out."""
    position = _load_checkpoint(folder / CHECKPOINT, network, optimiser)
    if position.share_of(budget) >= 1:
        return position
    peaks = [group["lr"] * (_LATER_ROUND_RATE if position.earlier_steps else 1) for group in optimiser.param_groups]
    saved_at = position.seconds
    for batch in islice(batches, position.earlier_steps + position.step, None):
        began, done = time.monotonic(), position.share_of(budget)
        for group, peak in zip(optimiser.param_groups, peaks, strict=True):
            group["lr"] = peak * min((done + 1e-3) / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        loss = set_gradients(batch)
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        position.step += 1
        position.seconds += time.monotonic() - began
        finished = position.share_of(budget) >= 1
        if finished or position.seconds - saved_at > min(_SECONDS_BETWEEN_CHECKPOINTS, 6 * budget.minutes):
            _save_checkpoint(folder / CHECKPOINT, network, optimiser, position)
            saved_at = position.seconds
        report(min(1.0, position.share_of(budget)), loss)
        if finished:
            break
    return position


def begin_round(finished: Path, folder: Path) -> None:
    """Give `folder` the weights of a finished round, and a fresh budget."""
    if (folder / CHECKPOINT).exists():
        return
    with safe_open(finished / CHECKPOINT, "pt") as stored:
        ended = Position(**json.loads(stored.metadata()["position"]))
    position = Position(earlier_steps=ended.earlier_steps + ended.step)
    tensors = load_file(finished / CHECKPOINT)
    write_atomically(folder / CHECKPOINT, save(tensors, metadata={"position": json.dumps(vars(position))}))


def _save_checkpoint(path: Path, network: nn.Module, optimiser: torch.optim.Optimizer, position: Position) -> None:
    tensors = {}
    for name, weight in trainable(network).items():
        tensors[f"weight/{name}"] = weight.detach().cpu().clone()
        tensors |= {f"{key}/{name}": value.cpu().contiguous() for key, value in optimiser.state[weight].items()}
    write_atomically(path, save(tensors, metadata={"position": json.dumps(vars(position))}))


def _load_checkpoint(path: Path, network: nn.Module, optimiser: torch.optim.Optimizer) -> Position:
    if not path.exists():
        return Position()
    weights = trainable(network)
    with safe_open(path, "pt") as stored, torch.no_grad():
        for entry in stored.keys():  # noqa: SIM118
            key, name = entry.split("/")
            if key == "weight":
                weights[name].copy_(stored.get_tensor(entry))
            else:
                optimiser.state[weights[name]][key] = stored.get_tensor(entry).to(weights[name].device).clone()
        return Position(**json.loads(stored.metadata()["position"]))
