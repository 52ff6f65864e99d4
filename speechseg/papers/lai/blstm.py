"""Lai et al.'s BLSTM over windows of three sentences, with feature, intermediate or decision fusion."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import Literal, TypeAlias, cast

import numpy as np
import torch
from torch import Tensor, nn

from speechseg.core.arrays import Flags, Floats, Integers
from speechseg.papers.lai.classifiers import Inputs

Fusion: TypeAlias = Literal["feature", "intermediate", "decision"]
_HIDDEN = 16
_DROPOUT = 0.3
_USUAL_LOGIT = -1.5
_LEARNING_RATE = 0.03
# Without it, a rare word takes a full step at first sight.
_FIRST_ACCUMULATOR = 1e-5
_MAX_EPOCHS = 30
_PATIENCE = 3
_BATCH = 256
_MIN_GAIN = 1e-4


class Reader(nn.Module):
    """One bidirectional LSTM layer. Its input weights are applied to indicators sparsely.

    With 2,500 indicators that is over ten times as fast as nn.LSTM.
    """

    def __init__(self, inputs: Inputs) -> None:
        super().__init__()
        self._numbers, self._indicators = torch.from_numpy(inputs.numbers), inputs.indicators
        self.of_numbers = nn.Parameter(0.02 * torch.randn(inputs.numbers.shape[1], 8 * _HIDDEN))
        self.of_indicators = nn.Parameter(0.02 * torch.randn(inputs.indicators.shape[1], 8 * _HIDDEN))
        self.bias = nn.Parameter(torch.zeros(8 * _HIDDEN))
        self.recurrent = nn.Parameter(0.1 * torch.randn(2, _HIDDEN, 4 * _HIDDEN))

    def forward(self, windows: Integers) -> Tensor:
        """[window, 3, both directions' outputs], from [window, 3] rows, where -1 lies outside the talk."""
        rows = windows.T.ravel()
        active = self._indicators[rows]
        indices, offsets = torch.from_numpy(active.indices), torch.from_numpy(active.indptr[:-1])
        projected = nn.functional.embedding_bag(indices, self.of_indicators, offsets, mode="sum")
        projected = torch.addmm(projected, self._numbers[rows], self.of_numbers) * torch.from_numpy(rows >= 0)[:, None]
        # With the windows last, each gate is one contiguous block.
        gates = (projected + self.bias).view(3, len(windows), 2, -1).permute(2, 0, 3, 1).contiguous()
        forwards, backwards = gates.unbind()
        hidden = cell = torch.zeros(2, _HIDDEN, len(windows))
        outputs = []
        for step in zip(forwards, reversed(backwards.unbind()), strict=True):
            admit, keep, candidate, show = torch.baddbmm(torch.stack(step), self.recurrent.mT, hidden).chunk(4, dim=1)
            cell = keep.sigmoid() * cell + admit.sigmoid() * candidate.tanh()
            hidden = show.sigmoid() * cell.tanh()
            outputs.append(hidden)
        ahead, behind = torch.stack(outputs, dim=1)
        return torch.cat([ahead, behind.flip(0)], dim=1).permute(2, 0, 1)


class _Network(nn.Module):
    """A softmax over two classes is a single logit."""

    def __init__(self, sources: Sequence[Inputs], fusion: Fusion) -> None:
        super().__init__()
        self.readers = nn.ModuleList(map(Reader, sources))
        self.dropout = nn.Dropout(_DROPOUT)
        self.heads = nn.ModuleList(nn.Linear(2 * _HIDDEN, 1) for _ in sources if fusion == "decision")
        self.last = nn.Linear(len(self.heads) or 2 * _HIDDEN * len(sources), 1)
        for layer in (self.last, *self.heads):
            nn.init.constant_(cast(Tensor, layer.bias), _USUAL_LOGIT)
        if self.heads:
            # About the sum of the logits that the two probabilities stand for.
            nn.init.constant_(self.last.weight, 5)
            nn.init.constant_(self.last.bias, -3.5)

    def forward(self, windows: Integers) -> tuple[Tensor, list[Tensor]]:
        """The final logits and, in decision fusion, each source's own."""
        hidden = [self.dropout(reader(windows)) for reader in self.readers]
        own = [head(states) for head, states in zip(self.heads, hidden, strict=False)]
        joined = torch.cat([logits.detach().sigmoid() for logits in own] or hidden, dim=-1)
        return self.last(joined)[..., 0], [logits[..., 0] for logits in own]


def blstm(
    sources: Sequence[Inputs],
    fusion: Fusion,
    labels: Floats,
    examples: Integers,
    training: Flags,
    validation: Flags,
    seed: int,
) -> Floats:
    """Every row's logit, from the centre of its window. The losses count all three outputs."""
    torch.manual_seed(seed)
    draw, network = np.random.default_rng(seed), _Network(sources, fusion)
    windows: Integers = np.arange(len(labels))[:, None] + np.arange(-1, 2)
    windows = np.where(np.append(examples, -1)[windows] == examples[:, None], windows, -1)
    targets = torch.from_numpy(np.append(labels, np.nan)[windows]).float()

    def loss(logits: Tensor, centres: Integers) -> Tensor:
        known = ~targets[centres].isnan()
        return nn.functional.binary_cross_entropy_with_logits(logits[known], targets[centres][known])

    @torch.no_grad()
    def predict(centres: Integers) -> Tensor:
        network.eval()
        return torch.cat([network(windows[centres[at : at + 2048]])[0] for at in range(0, len(centres), 2048)])

    optimiser = torch.optim.Adagrad(
        network.parameters(), _LEARNING_RATE, initial_accumulator_value=_FIRST_ACCUMULATOR, fused=True
    )
    rows, held_out = np.flatnonzero(training), np.flatnonzero(validation)
    size = int(np.clip(len(rows) // 120, 16, _BATCH))
    best, lowest, stale = copy.deepcopy(network.state_dict()), np.inf, 0
    for epoch in range(_MAX_EPOCHS):
        # Every third window holds each sentence once.
        order = draw.permutation(rows[epoch % 3 :: 3])
        network.train()
        for at in range(0, len(order), size):
            centres = order[at : at + size]
            logits, own = network(windows[centres])
            optimiser.zero_grad()
            torch.stack([loss(one, centres) for one in (logits, *own)]).sum().backward()
            optimiser.step()
        validated = float(loss(predict(held_out), held_out))
        stale = 0 if validated < lowest - _MIN_GAIN else stale + 1
        if validated < lowest:
            best, lowest = copy.deepcopy(network.state_dict()), validated
        if stale >= _PATIENCE:
            break
    network.load_state_dict(best)
    return predict(np.arange(len(labels)))[:, 1].numpy()
