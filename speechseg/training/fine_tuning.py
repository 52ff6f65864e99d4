"""What the encoder and the tagger share: loading a backbone, fitting it, and exporting it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import torch
from tokenizers import Tokenizer

from speechseg.io.atomic import write_atomically
from speechseg.models.windows import pack
from speechseg.training.export import export
from speechseg.training.gradients import Term, gradient_workers
from speechseg.training.loop import TrainingRun, fit, trainable
from speechseg.training.network import OUTPUTS, WindowNetwork, load_pretrained
from speechseg.training.settings import BackboneSettings, Budget

_NEW_LAYER_SPEED_UP = 5
_TAG_WINDOW_TOKENS = 128


def start_network(
    name: str, settings: BackboneSettings, styles: int, run: TrainingRun
) -> tuple[WindowNetwork, Tokenizer]:
    torch.manual_seed(run.seed)
    network, tokenizer = load_pretrained(name, styles)
    network.compress(settings, run.folder)
    # No dropout: in a pass or two there is little to overfit, and it slows a CPU down.
    return network.to(run.device).eval(), tokenizer


def tag_window_tokens(max_tokens: int) -> int:
    return min(_TAG_WINDOW_TOKENS, max_tokens)


def fine_tune(
    network: WindowNetwork, batch: Callable[[], list[Term]], learning_rate: float, budget: Budget, run: TrainingRun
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


def export_network(network: WindowNetwork, tokenizer: Tokenizer, graph: Path, vocabulary: Path) -> None:
    """Write the int8 graph and its tokenizer."""
    example = pack([[[network.special.closing] * 5] * 3], network.special)
    inputs = {name: torch.from_numpy(array) for name, array in example.items()}
    is_table_whole = isinstance(network.backbone.get_input_embeddings(), torch.nn.Embedding)
    export(network, inputs, OUTPUTS, graph, int8=["MatMul", "Gather"] if is_table_whole else ["MatMul"])
    write_atomically(vocabulary, tokenizer.to_str())
