"""The fusion network in torch."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from speechseg.models.fusion import input_values
from speechseg.models.manifest import Inputs
from speechseg.models.semicrf import LENGTH_SCORES
from speechseg.training.samples import Sample

_WIDTH = 48
_CONTEXT = 24
_LAST = 16
_STYLES = 4
_USUAL_SENTENCES = 8
_DROPOUT = 0.3
# Few weights set the length scores, and they have far to go in a short training.
_LENGTH_SCALE = 4


def input_tensors(inputs: Inputs, sample: Sample) -> dict[str, Tensor]:
    """As a batch of one."""
    return {group: torch.from_numpy(rows)[None] for group, rows in input_values(inputs, sample.evidence).items()}


class FusionNet(nn.Module):
    """Text and timing meet in a hidden layer that a BiGRU reads over the whole talk.

    It corrects the encoder's logit, which is the first text input, and starts from no correction.
    From the talk as a whole it also scores each length of paragraph, as a lecture's differ from a TED talk's.
    """

    def __init__(self, text: Tensor, timing_size: int) -> None:
        super().__init__()
        self.centre: Tensor
        self.spread: Tensor
        self.register_buffer("centre", text.mean(0))
        self.register_buffer("spread", text.std(0).clamp(min=0.1))
        self.hidden = nn.Linear(text.shape[1] + timing_size, _WIDTH)
        self.context = nn.GRU(_WIDTH, _CONTEXT, bidirectional=True, batch_first=True)
        self.correction = nn.Sequential(nn.Linear(_WIDTH + 2 * _CONTEXT, _LAST), nn.GELU(), nn.Linear(_LAST, 1))
        self.direct = nn.Linear(1 + timing_size, 1, bias=False)
        self.style = nn.Sequential(nn.Linear(text.shape[1], _STYLES), nn.Tanh())
        self.lengths = nn.Linear(_STYLES, LENGTH_SCORES)
        self.dropout = nn.Dropout(_DROPOUT)
        # From nought, so that times which training never saw have no effect.
        for weight in (self.hidden.weight[:, text.shape[1] :], self.direct.weight, *self.lengths.parameters()):
            nn.init.zeros_(weight)

    def forward(self, text: Tensor, timing: Tensor) -> tuple[Tensor, Tensor]:
        scaled = (text - self.centre) / self.spread
        hidden = self.dropout(gelu(self.hidden(torch.cat([scaled, timing], dim=-1))))
        correction = self.correction(torch.cat([hidden, self.dropout(self.context(hidden)[0])], dim=-1))
        logits = text[..., :1] + self.direct(torch.cat([text[..., :1], timing], dim=-1)) + correction
        # A short text is drawn towards the usual style.
        talk = scaled.sum(-2) / (torch.ones_like(text).sum(-2) + _USUAL_SENTENCES)
        return logits[..., 0], _LENGTH_SCALE * self.lengths(self.style(talk))


class Ensemble(nn.Module):
    """The members' mean, and one weight for each prosodic input: there is too little audio for more."""

    def __init__(self, members: Sequence[FusionNet], inputs: Inputs) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)
        self.inputs = inputs
        self.prosody = nn.Parameter(torch.zeros(len(inputs.prosody)))

    def forward(self, text: Tensor, timing: Tensor, prosody: Tensor) -> tuple[Tensor, Tensor]:
        logits, length_scores = self.before_prosody(text, timing)
        return logits + (prosody * self.prosody).sum(-1), length_scores

    def before_prosody(self, text: Tensor, timing: Tensor) -> tuple[Tensor, Tensor]:
        outputs = zip(*(member(text, timing) for member in self.members), strict=True)
        logits, length_scores = (torch.stack(own).mean(0) for own in outputs)
        return logits, length_scores
