"""Sentence embeddings, for retrieval and for the baselines that compare them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch

from speechseg.core.arrays import Floats
from speechseg.training.network import load_backbone

_TOKENS_PER_BATCH = 768
_MAX_TOKENS = 512


class Embedder:
    """The mean of a sentence's token states, at unit length, as sentence-transformers computes it."""

    def __init__(self, name: str, device: str = "cpu") -> None:
        self.name = name
        model, self._tokenizer = load_backbone(name)
        self._model = model.to(device).eval()

    @torch.no_grad()
    def __call__(self, sentences: Sequence[str]) -> Floats:
        most = min(_MAX_TOKENS, self._model.config.max_position_embeddings - 2)
        distinct = list(dict.fromkeys(sentences))
        ids = self._tokenizer(distinct, truncation=True, max_length=most).input_ids
        encoded = dict(zip(distinct, ids, strict=True))
        waiting = sorted(distinct, key=lambda sentence: -len(encoded[sentence]))
        vectors: dict[str, Floats] = {}
        while waiting:
            size = max(1, _TOKENS_PER_BATCH // len(encoded[waiting[0]]))
            batch, waiting = waiting[:size], waiting[size:]
            inputs = self._tokenizer.pad({"input_ids": [encoded[one] for one in batch]}, return_tensors="pt")
            inputs = inputs.to(self._model.device)
            totals = (self._model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(1)
            vectors |= zip(batch, torch.nn.functional.normalize(totals).cpu().numpy(), strict=True)
        return np.array([vectors[sentence] for sentence in sentences])
