"""An adapter over a frozen backbone: low-rank changes to its upper layers (LoRA), and a head.

The lower layers run in int8, as they will in use, so the adapter learns to make up for their rounding.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, layer_norm
from torch.nn.utils.rnn import pad_sequence

from speechseg.core.arrays import Integers
from speechseg.errors import SpeechsegError
from speechseg.models.backbone import Weights
from speechseg.training.fusion_inputs import STATE_SIZE
from speechseg.training.modernbert.graph import FROZEN_LAYERS, GraphBuilder, architecture_of
from speechseg.training.modernbert.layers import MATRICES, MAX_TOKENS, run_layer
from speechseg.training.network import TAG_STATE_SIZE, TAGS, USUAL_LOGIT, Network

# The head has far more inputs than a step has labels. Small inputs keep its steps small.
_HEAD_INPUT_SPREAD = 0.25
_RANK = 16
_USUAL_TAG_LOGITS = [0, -2.5, -2.8, -5, 0, -2.7, -5]


class AdapterNetwork(Network):
    """With no `styles` it is a tagger."""

    centre: Tensor
    scale: Tensor

    def __init__(self, backbone: Weights, adapted_layers: int, styles: int) -> None:
        self._architecture = architecture = architecture_of(backbone)
        super().__init__(architecture.special, styles)
        self._backbone, self._upper = backbone, range(architecture.layers)[-adapted_layers:]
        builder = GraphBuilder(backbone, {})
        self._lower = builder.opened(["ids"], {"hidden": builder.states(self._upper.start)})
        self._frozen: dict[str, Tensor] = {}
        self.factors = nn.ParameterDict()
        for number in self._upper:
            self._add_layer(number)
        self._is_tagger, width = styles == 0, 2 * architecture.width
        size, outputs = (TAG_STATE_SIZE, TAGS) if self._is_tagger else (STATE_SIZE, 1)
        self.state, self.score = nn.Linear(width, size), nn.Linear(size, outputs)
        self.direct = nn.Linear(width, outputs, bias=False)
        nn.init.zeros_(self.direct.weight)
        self.score.bias.data = torch.tensor(_USUAL_TAG_LOGITS if self._is_tagger else [USUAL_LOGIT])
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))

    def _add_layer(self, number: int) -> None:
        for name, matrices in MATRICES.items():
            if f"{number}.{name}" in self._backbone:
                self._frozen[f"{number}.{name}"] = torch.tensor(self._backbone[f"{number}.{name}"])
            for matrix in matrices:
                weights = self._backbone[f"{number}.{matrix}"] * self._backbone[f"{number}.{matrix}.step"]
                self._frozen[f"{number}.{matrix}"] = torch.from_numpy(weights)
                self.factors[f"{number}_{matrix}"] = torch.zeros(_RANK, weights.shape[1])
            self.factors[f"{number}_{name}"] = torch.randn(len(weights), _RANK) * len(weights) ** -0.5

    @property
    def max_tokens(self) -> int:
        return MAX_TOKENS

    def to_device(self, device: str) -> None:
        super().to_device(device)
        self._frozen = {name: weights.to(device) for name, weights in self._frozen.items()}

    @torch.no_grad()
    def standardise(self, batches: Iterable[Mapping[str, Integers]]) -> None:
        """A few of the backbone's channels dwarf the rest, so the head reads each relative to its usual values."""
        pairs = torch.cat([rows for inputs in batches for rows in self._pairs(**self.tensors(inputs))])
        self.centre.copy_(pairs.mean(dim=0).half())
        self.scale.copy_((_HEAD_INPUT_SPREAD / pairs.std(dim=0, correction=0).clamp(min=1e-3)).half())

    def forward(self, ids: Tensor, mask: Tensor, marks: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        inputs = (pad_sequence(self._pairs(ids, mask, marks), batch_first=True) - self.centre) * self.scale
        states = gelu(self.state(inputs))
        scores = self.score(states) + self.direct(inputs)
        return scores[..., 0], states, scores

    def _pairs(self, ids: Tensor, mask: Tensor, marks: Tensor) -> list[Tensor]:
        """For each window: the state at each mark, beside that of the token after it."""
        found = []
        for own_ids, own_mask, own_marks in zip(ids, mask, marks, strict=True):
            (lower,) = self._lower({"ids": own_ids[None, own_mask > 0].cpu().numpy()})
            hidden, places = torch.from_numpy(lower[0]).to(self.device), own_marks[own_marks > 0]
            asked, back = torch.stack([places, places + 1], dim=1).unique(return_inverse=True)
            for number in self._upper:
                own = asked if number == self._upper[-1] else None
                hidden = run_layer(
                    self._architecture, number, self._frozen, partial(self._project, number), hidden, own
                )
            found.append(layer_norm(hidden, hidden.shape[-1:], eps=self._architecture.epsilon)[back].flatten(1))
        return found

    def _project(self, number: int, name: str, values: Tensor, matrices: tuple[str, ...]) -> list[Tensor]:
        reduced = values @ self.factors[f"{number}_{name}"]
        return [
            torch.addmm(reduced @ self.factors[f"{number}_{matrix}"], values, self._frozen[f"{number}.{matrix}"])
            for matrix in matrices
        ]

    def exported(self) -> bytes:
        trained = {name: values.cpu().numpy() for name, values in self.state_dict().items()}
        graph, width = GraphBuilder(self._backbone, trained, in_blocks=not self._is_tagger), self._architecture.width

        def linear(name: str, values: str) -> str:
            product = graph.add("MatMul", values, graph.add("Transpose", graph.trained(f"{name}.weight")))
            return graph.add("Add", product, graph.trained(f"{name}.bias")) if f"{name}.bias" in trained else product

        marks = graph.add("Reshape", "marks", graph.constant([-1, 1]))
        places = graph.add("Reshape", graph.add("Add", marks, graph.constant([0, 1])), graph.constant([-1]))
        asked, _, back = graph.add_many("Unique", [places], 3)
        hidden = graph.unit_states(self._architecture.layers, asked)
        pairs = graph.add("Reshape", graph.add("Gather", hidden, back, axis=1), graph.constant([1, -1, 2 * width]))
        inputs = graph.add("Mul", graph.add("Sub", pairs, graph.trained("centre")), graph.trained("scale"))
        states = graph.gelu(linear("state", inputs))
        scores = graph.add("Add", linear("score", states), linear("direct", inputs))
        logits = graph.add("Gather", scores, graph.constant(0), axis=2)
        outputs = {"tags": scores} if self._is_tagger else {"logits": logits, "states": states}
        if not self._is_tagger and self._upper.start >= FROZEN_LAYERS:
            outputs["frozen"] = graph.unit_states(FROZEN_LAYERS)
        return graph.finished(["ids", "marks"], outputs)

    @torch.no_grad()
    def load_exported(self, graph: Path) -> None:
        stored = {tensor.name: tensor for tensor in onnx.load(graph, load_external_data=False).graph.initializer}
        for name, values in self.state_dict().items():
            if name == "style_bias":
                continue
            if name not in stored or tuple(stored[name].dims) != values.shape:
                cause = "it is no adapter of these layers"
                raise SpeechsegError(graph, cause, "Give the settings that its manifest has, or leave out start_from.")
            values.copy_(torch.tensor(onnx.numpy_helper.to_array(stored[name])))
