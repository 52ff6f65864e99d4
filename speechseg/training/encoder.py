"""Fine-tuning the encoder on sentence windows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from speechseg.core.arrays import Floats
from speechseg.errors import SpeechsegError
from speechseg.io.atomic import write_atomically
from speechseg.models.encoder import GRAPH, TOKENIZER, Encoder
from speechseg.models.manifest import EncoderManifest
from speechseg.models.runtime import usable_cores
from speechseg.models.weighting import EdgeLoss
from speechseg.models.windows import pack
from speechseg.training.examples import TrainingWindow, LabelledText, Windowing, example_stream
from speechseg.training.export import export
from speechseg.training.loop import Report, fit, trainable
from speechseg.training.network import WindowNetwork, load_pretrained
from speechseg.training.settings import EncoderSettings

_NEW_LAYER_SPEED_UP = 5
_WINDOWS_PER_THREAD = 2
_EDGE_LOSS_STRIDE = 4


class Trained(NamedTuple):
    network: WindowNetwork
    encoder: Encoder
    """Reads with the network itself."""
    steps: int


def train_encoder(
    corpora: Sequence[Sequence[LabelledText]],
    shares: Sequence[float],
    settings: EncoderSettings,
    seed: int,
    folder: Path,
    device: str,
    report: Report,
) -> Trained:
    """Train, or go on from the checkpoint in `folder`. A window is cut to what the backbone can read."""
    torch.manual_seed(seed)
    network, tokenizer = load_pretrained(settings.name, len(corpora))
    window_tokens = min(settings.window_tokens, network.most_tokens)
    if window_tokens < 2 * settings.sentence_tokens + 4:
        raise SpeechsegError(
            settings.name, f"it reads {network.most_tokens} tokens at most", "Lower train.encoder.sentence_tokens."
        )
    # No dropout: in a pass or two there is little to overfit, and it slows a CPU down.
    network.to(device).eval()
    windowing = Windowing(tokenizer, window_tokens, settings.sentence_tokens)
    stream = example_stream(corpora, shares, windowing, settings.bare_share, seed)
    batches = iter(lambda: list(islice(stream, settings.batch)), [])
    with _gradient_workers(network, device) as set_gradients:
        optimiser = _optimiser(network, settings.learning_rate)
        position = fit(network, optimiser, batches, set_gradients, settings, folder, report)
    manifest = EncoderManifest(
        base=Path(settings.name).name if Path(settings.name).is_dir() else settings.name,
        window_tokens=window_tokens,
        sentence_tokens=settings.sentence_tokens,
        special=network.special,
    )
    return Trained(network, Encoder(network.as_graph, tokenizer, manifest), position.earlier_steps + position.step)


def export_encoder(trained: Trained, folder: Path) -> None:
    """Leave the int8 graph and its tokenizer in `folder`."""
    network, tokenizer = trained.network, trained.encoder.tokenizer
    example = pack([[[network.special.closing] * 5] * 3], network.special)
    network.prepare_for_export()
    inputs = {name: torch.from_numpy(array) for name, array in example.items()}
    export(network, inputs, ["logits", "states"], folder / GRAPH, int8=["MatMul", "Gather"])
    write_atomically(folder / TOKENIZER, tokenizer.to_str())


def measure_edge_loss(encoder: Encoder, texts: Sequence[LabelledText]) -> EdgeLoss:
    """What the loss-based weights are made from."""
    losses: list[Floats] = []
    for text in texts:
        for window, encoded in encoder.read_windows(text.sentences, _EDGE_LOSS_STRIDE)[:-1]:
            labels = np.array(text.ends_paragraph[window.start : window.start + window.scored])
            losses.append(np.logaddexp(0, np.where(labels, -encoded.logits, encoded.logits)))
    return EdgeLoss.from_windows(losses)


def _optimiser(network: WindowNetwork, rate: float) -> torch.optim.Optimizer:
    weights = trainable(network)
    old = [weight for name, weight in weights.items() if name.startswith("backbone.")]
    new = [weight for name, weight in weights.items() if not name.startswith("backbone.")]
    groups = [{"params": old, "lr": rate}, {"params": new, "lr": rate * _NEW_LAYER_SPEED_UP}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.01, fused=True)


def _summed_loss(network: WindowNetwork, examples: Sequence[TrainingWindow], device: str) -> Tensor:
    inputs = pack([example.sentences for example in examples], network.special)
    logits, _ = network(**{name: torch.from_numpy(array).to(device) for name, array in inputs.items()})
    scored = [
        row[: len(example.labels)] + network.style_bias[example.style]
        for row, example in zip(logits, examples, strict=True)
    ]
    labels = torch.tensor([float(label) for example in examples for label in example.labels], device=device)
    return binary_cross_entropy_with_logits(torch.cat(scored), labels, reduction="sum")


@contextmanager
def _gradient_workers(network: WindowNetwork, device: str) -> Iterator[Callable[[list[TrainingWindow]], float]]:
    """Yield a function that sets the gradients for a batch, and returns its mean loss.

    On a CPU each core takes whole windows. Torch's own threads share every product instead,
    and stall whenever another program wants a core.
    """
    weights = list(trainable(network).values())

    def gradients(examples: list[TrainingWindow]) -> tuple[float, tuple[Tensor, ...]]:
        loss = _summed_loss(network, examples, device)
        return loss.item(), torch.autograd.grad(loss, weights, materialize_grads=True)

    def set_gradients(batch: list[TrainingWindow]) -> float:
        size = _WINDOWS_PER_THREAD if device == "cpu" else len(batch)
        batch = sorted(batch, key=lambda example: -sum(map(len, example.sentences)))
        shares = [batch[first : first + size] for first in range(0, len(batch), size)]
        losses, parts = zip(*pool.map(gradients, shares), strict=True)
        labels = sum(len(example.labels) for example in batch)
        for weight, first, *rest in zip(weights, *parts, strict=True):
            weight.grad = sum(rest, first) / labels
        return float(sum(losses) / labels)

    with one_thread_a_call(), ThreadPoolExecutor(usable_cores()) as pool:
        yield set_gradients


@contextmanager
def one_thread_a_call() -> Iterator[None]:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
