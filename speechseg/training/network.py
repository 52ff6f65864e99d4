"""The sentence-window encoder in torch, on any Hugging Face backbone."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer, logging

from speechseg.core.arrays import Floats, Integers
from speechseg.errors import SpeechsegError
from speechseg.models.tags import CASES, MARKS
from speechseg.models.windows import SpecialTokens, pack
from speechseg.training.embeddings import QuantisedEmbedding
from speechseg.training.export import export
from speechseg.training.fusion_inputs import STATE_SIZE
from speechseg.training.layers import LAYER_KINDS, run_layer
from speechseg.training.settings import BackboneSettings
from speechseg.training.warm_start import load_exported_weights

OUTPUTS = ("logits", "states", "tags")
USUAL_LOGIT = -1.4
TAG_STATE_SIZE = 128
TAGS = len(MARKS) + len(CASES)


class Network(nn.Module, ABC):
    """Reads each marked token with the token after it, since a paragraph's first word says most.

    For paragraphs the sentence tokens are marked. For punctuation, the last piece of every word is.
    """

    def __init__(self, special: SpecialTokens, styles: int) -> None:
        super().__init__()
        self.special = special
        # Corpora break at different rates; a bias for each keeps that out of the states.
        self.style_bias = nn.Parameter(torch.zeros(styles))

    @property
    @abstractmethod
    def max_tokens(self) -> int: ...

    @abstractmethod
    def forward(self, ids: Tensor, mask: Tensor, marks: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """At each mark: the break logit, the state, and the logits of the punctuation and of the next word's case."""

    @abstractmethod
    def exported(self) -> bytes:
        """As an int8 ONNX graph."""

    @abstractmethod
    def load_exported(self, graph: Path) -> None:
        """Take the weights of an exported model, whose checkpoint is not at hand."""

    @property
    def device(self) -> torch.device:
        return self.style_bias.device

    def to_device(self, device: str) -> None:
        # No dropout: in a pass or two there is little to overfit, and it slows a CPU down.
        self.to(device).eval()

    def tensors(self, inputs: Mapping[str, Integers]) -> dict[str, Tensor]:
        return {name: torch.from_numpy(array).to(self.device) for name, array in inputs.items()}

    def as_graph(self, inputs: Mapping[str, Integers]) -> list[Floats]:
        """In place of the exported graph, in full precision unless it runs under autocast."""
        with torch.no_grad():
            return [output.float().cpu().numpy() for output in self(**self.tensors(inputs))]


class WindowNetwork(Network):
    """A whole Hugging Face encoder, fine-tuned."""

    def __init__(self, backbone: Any, special: SpecialTokens, styles: int) -> None:
        super().__init__(special, styles)
        self.backbone = backbone
        embeddings = backbone.get_input_embeddings().requires_grad_(False)
        # Kept apart from the frozen table, so that the sentence token alone is learned.
        self.sentence_offset = nn.Parameter(torch.zeros(embeddings.embedding_dim))
        width = backbone.config.hidden_size
        self.state = nn.Sequential(nn.Linear(2 * width, STATE_SIZE), nn.GELU())
        self.score = nn.Linear(STATE_SIZE, 1)
        self.tags = nn.Sequential(nn.Linear(2 * width, TAG_STATE_SIZE), nn.GELU(), nn.Linear(TAG_STATE_SIZE, TAGS))
        nn.init.constant_(self.score.bias, USUAL_LOGIT)
        self._reads_few = styles > 0
        # Other kinds run as transformers has them, where plain attention exports to the fewest operators.
        backbone.set_attn_implementation("eager")

    @property
    def max_tokens(self) -> int:
        # RoBERTa and its kin number their positions from past the padding token, and Longformer pads to its windows.
        skipped = getattr(self.backbone.embeddings, "padding_idx", -1) + 1
        step = int(np.max(getattr(self.backbone.config, "attention_window", 1)))
        return int(self.backbone.config.max_position_embeddings - skipped) // step * step

    def compress(self, settings: BackboneSettings, folder: Path) -> None:
        """Quantise the embedding table and freeze the lowest layers, as far as the settings ask."""
        if settings.embedding_group:
            table = self.backbone.get_input_embeddings().weight
            self.backbone.set_input_embeddings(QuantisedEmbedding.of(table, settings.embedding_group, folder))
        if settings.frozen_layers:
            # With nothing trained below them, no gradient has to pass through those layers.
            self.sentence_offset.requires_grad = False
            layers = self.backbone.layers if hasattr(self.backbone, "layers") else self.backbone.encoder.layer
            for module in (self.backbone.embeddings, layers[: settings.frozen_layers]):
                module.requires_grad_(False)

    def forward(self, ids: Tensor, mask: Tensor, marks: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        is_mark = ids == self.special.sentence
        vectors = self.backbone.get_input_embeddings()(torch.where(is_mark, self.special.closing, ids))
        vectors = vectors + is_mark.unsqueeze(-1) * self.sentence_offset
        places = torch.stack([marks, marks + 1], dim=2).flatten(1)
        pairs = self._states_at(places, vectors, ids, mask).reshape(len(ids), -1, 2 * self.backbone.config.hidden_size)
        states = self.state(pairs)
        return self.score(states).squeeze(-1), states, self.tags(pairs)

    def _states_at(self, places: Tensor, vectors: Tensor, ids: Tensor, mask: Tensor) -> Tensor:
        def picked(hidden: Tensor) -> Tensor:
            return hidden.gather(1, places.unsqueeze(-1).expand(-1, -1, hidden.shape[-1]))

        kind = self.backbone.config.model_type
        if kind not in LAYER_KINDS:
            # Longformer attends to neighbours alone, but for the tokens that are named here.
            reach = {"global_attention_mask": (ids == self.special.opening).long()} if kind == "longformer" else {}
            return picked(self.backbone(inputs_embeds=vectors, attention_mask=mask, **reach).last_hidden_state)
        *lower, last = self.backbone.encoder.layer
        hidden = self.backbone.embeddings(inputs_embeds=vectors)
        for layer in lower:
            hidden = run_layer(layer, hidden, hidden, mask)
        # Paragraphs need only two tokens a sentence of the last layer.
        if self._reads_few:
            return run_layer(last, picked(hidden), hidden, mask)
        return picked(run_layer(last, hidden, hidden, mask))

    def exported(self) -> bytes:
        example = self.tensors(pack([[[self.special.closing] * 5] * 3], self.special))
        is_table_whole = isinstance(self.backbone.get_input_embeddings(), nn.Embedding)
        return export(self, example, OUTPUTS, int8=["MatMul", "Gather"] if is_table_whole else ["MatMul"])

    def load_exported(self, graph: Path) -> None:
        load_exported_weights(self, graph)


def load_backbone(name: str) -> tuple[Any, Any]:
    """The model and its tokenizer, as transformers gives them."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        wrapper = AutoTokenizer.from_pretrained(name)
        backbone = AutoModel.from_pretrained(name, dtype=torch.float32)
    except (OSError, ValueError) as error:
        raise SpeechsegError(
            name,
            f"this encoder could not be loaded ({str(error).splitlines()[0]})",
            "Give the name of a Hugging Face encoder, or a folder that holds one.",
        ) from error
    return backbone, wrapper


def load_pretrained(name: str, styles: int) -> tuple[WindowNetwork, Tokenizer]:
    backbone, wrapper = load_backbone(name)
    if getattr(backbone, "pooler", None) is not None:
        backbone.pooler = None
    opening = wrapper.bos_token_id if wrapper.cls_token_id is None else wrapper.cls_token_id
    closing = wrapper.eos_token_id if wrapper.sep_token_id is None else wrapper.sep_token_id
    if None in (opening, closing, wrapper.pad_token_id) or backbone.config.is_encoder_decoder:
        raise SpeechsegError(name, "it is not an encoder", "Name a model of BERT's or RoBERTa's kind.")
    special = SpecialTokens(
        opening=opening,
        closing=closing,
        # Outside the vocabulary, so that no text can spell it.
        sentence=backbone.get_input_embeddings().num_embeddings,
        padding=wrapper.pad_token_id,
    )
    return WindowNetwork(backbone, special, styles), plain_tokenizer(wrapper)


def plain_tokenizer(wrapper: Any) -> Tokenizer:
    tokenizer = Tokenizer.from_str(wrapper.backend_tokenizer.to_str())
    tokenizer.encode_special_tokens = True
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer
