"""Sentence embeddings, for retrieval and for the baselines that compare them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch

from speechseg.core.arrays import Floats
from speechseg.training.network import load_backbone

_BATCH = 16
_MAX_TOKENS = 512


class Embedder:
    """The mean of a sentence's token states, at unit length, as sentence-transformers computes it."""

    def __init__(self, name: str, device: str = "cpu") -> None:
        self.name = name
        model, self._tokenizer = load_backbone(name)
        self._model = model.to(device).eval()

    @torch.no_grad()
    def __call__(self, sentences: Sequence[str]) -> Floats:
        vectors = np.zeros((len(sentences), self._model.config.hidden_size), np.float32)
        most = min(_MAX_TOKENS, self._model.config.max_position_embeddings - 2)
        by_length = np.argsort(list(map(len, sentences)), kind="stable")
        for first in range(0, len(sentences), _BATCH):
            rows = by_length[first : first + _BATCH]
            inputs = self._tokenizer(
                [sentences[row] for row in rows], padding=True, truncation=True, max_length=most, return_tensors="pt"
            ).to(self._model.device)
            totals = (self._model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(1)
            vectors[rows] = torch.nn.functional.normalize(totals).cpu().numpy()
        return vectors
