"""What the encoder and the tagger share: starting a network, and fitting it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from pathlib import Path

import torch
from tokenizers import Tokenizer

from speechseg.core.arrays import Integers
from speechseg.models.backbone import named_backbone, read_backbone
from speechseg.models.tokens import load_tokenizer
from speechseg.training.gradients import Term, gradient_workers
from speechseg.training.loop import TrainingRun, fit, trainable
from speechseg.training.modernbert.network import AdapterNetwork
from speechseg.training.network import Network, load_pretrained
from speechseg.training.settings import BackboneSettings, Budget

_NEW_LAYER_SPEED_UP = 5
_WINDOWS_TO_STANDARDISE = 12


def start_network(name: str, settings: BackboneSettings, styles: int, run: TrainingRun) -> tuple[Network, Tokenizer]:
    torch.manual_seed(run.seed)
    network: Network
    if backbone := named_backbone(name):
        network = AdapterNetwork(read_backbone(backbone), settings.adapted_layers, styles)
        tokenizer = load_tokenizer(backbone)
    else:
        network, tokenizer = load_pretrained(name, styles)
        network.compress(settings, run.folder)
    network.to_device(run.device)
    return network, tokenizer


def set_first_weights(network: Network, earlier: Path | None, windows: Iterable[Mapping[str, Integers]]) -> None:
    """Those of an earlier model's graph. Without one, a new adapter is scaled to suit the first few windows."""
    if earlier:
        network.load_exported(earlier)
    elif isinstance(network, AdapterNetwork):
        network.standardise(islice(windows, _WINDOWS_TO_STANDARDISE))


def fine_tune(
    network: Network, batch: Callable[[], list[Term]], learning_rate: float, budget: Budget, run: TrainingRun
) -> int:
    """Returns the number of steps taken, earlier rounds included."""
    weights = trainable(network)
    old = [weight for name, weight in weights.items() if name.startswith("backbone.")]
    new = [weight for name, weight in weights.items() if not name.startswith("backbone.")]
    groups = [{"params": old, "lr": learning_rate}, {"params": new, "lr": learning_rate * _NEW_LAYER_SPEED_UP}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.01, fused=True)
    with gradient_workers(network, run.device, run.threads) as set_gradients:
        position = fit(network, optimiser, iter(batch, None), set_gradients, budget, run.folder, run.report)
    return position.earlier_steps + position.step
