"""The fusion network in torch."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from speechseg.models.fusion import READS_ALOUD
from speechseg.models.semicrf import LENGTH_SCORES

_WIDTH = 48
_CONTEXT = 24
_LAST = 16
_STYLES = 4
_USUAL_SENTENCES = 8
_DROPOUT = 0.3
# Few weights set the length scores, and they have far to go in a short training.
_LENGTH_SCALE = 4


class FusionNet(nn.Module):
    """Text and timing meet in a hidden layer that a BiGRU reads over the whole talk; prosody joins the layer after.

    It corrects the encoder's logit, which is the first text input, and starts from no correction.
    From the talk as a whole it also scores each length of paragraph, as a lecture's differ from a TED talk's.
    """

    def __init__(self, text: Tensor, timing_size: int, prosody_size: int) -> None:
        super().__init__()
        self.centre: Tensor
        self.spread: Tensor
        self.register_buffer("centre", text.mean(0))
        self.register_buffer("spread", text.std(0).clamp(min=0.1))
        self.text = nn.Linear(text.shape[1], _WIDTH)
        self.timing = nn.Linear(timing_size, _WIDTH, bias=False)
        self.context = nn.GRU(_WIDTH, _CONTEXT, bidirectional=True, batch_first=True)
        self.last = nn.Linear(_WIDTH + 2 * _CONTEXT, _LAST)
        self.prosody = nn.Parameter(torch.zeros(prosody_size, _LAST), requires_grad=False)
        self.correction = nn.Linear(_LAST, 1)
        self.direct = nn.Linear(1 + timing_size, 1, bias=False)
        self.style = nn.Sequential(nn.Linear(text.shape[1], _STYLES), nn.Tanh())
        self.lengths = nn.Linear(_STYLES, LENGTH_SCORES)
        self.dropout = nn.Dropout(_DROPOUT)
        # From nought, so that times which training never saw have no effect.
        nn.init.zeros_(self.timing.weight)
        nn.init.zeros_(self.direct.weight)
        nn.init.zeros_(self.lengths.weight)
        nn.init.zeros_(self.lengths.bias)

    def length_scores(self, text: Tensor, prosody: Tensor) -> Tensor:
        # A short text is drawn towards the usual style.
        talk = ((text - self.centre) / self.spread).sum(-2) / (torch.ones_like(text).sum(-2) + _USUAL_SENTENCES)
        scores: Tensor = _LENGTH_SCALE * self.lengths(self.style(talk))
        # They are learnt from talks and lectures, and say nothing of prose that is read aloud.
        return scores * (1 - prosody[..., READS_ALOUD].mean(-1, keepdim=True))

    def before_prosody(self, text: Tensor, timing: Tensor) -> tuple[Tensor, Tensor]:
        """The logit's direct part, and the last hidden layer before its activation."""
        hidden = self.dropout(gelu(self.text((text - self.centre) / self.spread) + self.timing(timing)))
        last = self.last(torch.cat([hidden, self.dropout(self.context(hidden)[0])], dim=-1))
        return text[..., 0] + self.direct(torch.cat([text[..., :1], timing], dim=-1))[..., 0], last

    def finish(self, direct: Tensor, last: Tensor, prosody: Tensor, weights: Tensor) -> Tensor:
        logits: Tensor = direct + self.correction(gelu(last + prosody @ weights))[..., 0]
        return logits

    def forward(self, text: Tensor, timing: Tensor, prosody: Tensor) -> tuple[Tensor, Tensor]:
        return self.finish(*self.before_prosody(text, timing), prosody, self.prosody), self.length_scores(text, prosody)


class Ensemble(nn.Module):
    def __init__(self, members: Sequence[FusionNet]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, text: Tensor, timing: Tensor, prosody: Tensor) -> tuple[Tensor, Tensor]:
        logits, length_scores = zip(*(member(text, timing, prosody) for member in self.members), strict=True)
        return torch.stack(logits).mean(0), torch.stack(length_scores).mean(0)
