"""Training the head that finds stutters and false starts. The backbone is frozen, so it reads each word only once."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
import torch
from pydantic import BaseModel
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, dropout1d, gelu, normalize, pad
from torch.nn.utils.rnn import pad_sequence

from speechseg.core.transcript import Word
from speechseg.models.backbone import read_backbone
from speechseg.models.cleaner import CUES, FILLER_CUES, MARK_CUES, cleaner_windows
from speechseg.models.tokens import load_tokenizer
from speechseg.text.disfluencies import filler_flags
from speechseg.training.export import export
from speechseg.training.modernbert.graph import GraphBuilder, architecture_of

LAYERS = (2, 5, 8)
"""Those whose states the head reads."""
_WIDTH, _DILATIONS, _REACH = 96, (1, 2, 4, 1), 8
_BATCH, _LEARNING_RATE = 8, 3e-3
_DROPOUT, _WORD_DROPOUT, _CHANNEL_DROPOUT = 0.2, 0.2, 0.5
_SHARE_WITHOUT = ((MARK_CUES, 0.4), (FILLER_CUES, 0.25))
"""Recognisers write no hyphen after a fragment, and some write no marks or no fillers."""
_INPUTS = ("ids", "marks")
_EDITORS_DIFFER = ("marker", "abandoned", "unsure")


class DisfluentText(BaseModel):
    """A line of a corpus."""

    words: list[str]
    drop: list[bool]
    kind: list[str]


class Example(NamedTuple):
    states: Tensor
    cues: Tensor
    labels: Tensor
    weights: Tensor


class Head(nn.Module):
    """Convolutions over the words. A false start is a rough copy of what follows, so it also compares neighbours."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.read = nn.Linear(size, 2 * _WIDTH)
        self.cues = nn.Sequential(nn.Linear(CUES + _REACH, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, _WIDTH))
        self.layers = nn.ModuleList(nn.Conv1d(_WIDTH, _WIDTH, 3, padding=step, dilation=step) for step in _DILATIONS)
        self.norm, self.drop, self.score = nn.LayerNorm(_WIDTH), nn.Dropout(_DROPOUT), nn.Linear(_WIDTH, 1)

    def forward(self, states: Tensor, cues: Tensor) -> Tensor:
        own, keys = self.read(states * self.read.in_features**-0.25).chunk(2, dim=-1)
        keys = normalize(keys, dim=-1)
        later = pad(keys, (0, 0, 0, _REACH))
        likeness = [(keys * later[:, step:][:, : keys.shape[1]]).sum(-1, keepdim=True) for step in range(1, _REACH + 1)]
        hidden = self.drop(own) + self.cues(torch.cat([cues.float(), *likeness], dim=-1))
        for layer in self.layers:
            hidden = hidden + self.drop(gelu(layer(self.norm(hidden).transpose(1, 2)).transpose(1, 2)))
        logits: Tensor = self.score(self.drop(self.norm(hidden)))[..., 0]
        return logits


def read_examples(texts: Sequence[DisfluentText], backbone: Path) -> list[Example]:
    weights, tokenizer = read_backbone(backbone), load_tokenizer(backbone)
    builder, examples = GraphBuilder(weights, {}), []
    graph = builder.opened(_INPUTS, _states(builder))
    for text in texts:
        is_filler = filler_flags([Word(word) for word in text.words], "en")
        labels, counts = np.array(text.drop), np.isin(text.kind, _EDITORS_DIFFER, invert=True)
        for inputs, places, _ in cleaner_windows(text.words, is_filler, tokenizer, architecture_of(weights).special):
            (states,) = graph(inputs)
            parts = states[0], inputs["cues"][0], labels[places], counts[places]
            examples.append(Example(*(torch.from_numpy(part).half() for part in parts)))
    return examples


def fit_head(examples: Sequence[Example], epochs: int, seed: int = 0) -> Head:
    torch.manual_seed(seed)
    head = Head(examples[0].states.shape[-1])
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.1)
    steps = [batch for _ in range(epochs) for batch in torch.randperm(len(examples)).split(_BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _LEARNING_RATE, len(steps), pct_start=0.1)
    for batch in steps:
        parts = zip(*(examples[number] for number in batch), strict=True)
        states, cues, labels, weights = (pad_sequence(list(part), batch_first=True).float() for part in parts)
        for columns, share in _SHARE_WITHOUT:
            cues[torch.rand(len(cues)) < share, :, columns] = 0
        # With so few labels, the head would learn the words by heart.
        states = dropout1d(dropout1d(states, _WORD_DROPOUT).mT, _CHANNEL_DROPOUT).mT
        optimiser.zero_grad()
        binary_cross_entropy_with_logits(head(states, cues), labels, weights).backward()
        optimiser.step()
        schedule.step()
    return head.eval()


def exported(head: Head, backbone: Path) -> bytes:
    """The backbone's layers and the head as one graph."""
    builder = GraphBuilder(read_backbone(backbone), {})
    lower = onnx.load_from_string(builder.finished(_INPUTS, _states(builder)))
    example = {"states": torch.zeros(1, 20, head.read.in_features), "cues": torch.zeros(1, 20, CUES, dtype=torch.long)}
    upper = onnx.load_from_string(export(head, example, ["logits"], int8=["MatMul"])).graph
    lower.graph.node.extend(upper.node)
    lower.graph.initializer.extend(upper.initializer)
    lower.graph.input.append(upper.input[1])
    lower.graph.output[0].CopyFrom(upper.output[0])
    return bytes(lower.SerializeToString())


def _states(graph: GraphBuilder) -> dict[str, str]:
    marks = graph.add("Reshape", "marks", graph.constant([-1]))
    states = [graph.add("Gather", graph.unit_states(count), marks, axis=1) for count in LAYERS]
    return {"states": graph.add("Concat", *states, axis=-1)}
