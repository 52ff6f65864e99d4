"""Targets for the encoder from a larger teacher. Transcribers disagree, so a probability says more than their break."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from speechseg.core.arrays import Floats
from speechseg.core.progress import progress
from speechseg.io.cache import JSON, Cache
from speechseg.models.encoder import Encoder
from speechseg.settings import WindowSettings
from speechseg.training.examples import LabelledText


@dataclass(frozen=True)
class Teacher:
    encoder: Encoder
    key: str
    cache: Cache
    """Scoring a corpus takes hours, so each document's logits are kept."""
    knows: Callable[[str], bool]
    """Whether it can teach a language."""

    def logits(self, texts: Sequence[LabelledText], corpus: str) -> list[Floats]:
        """For each text, one for each gap between its sentences."""
        logits = []
        with progress(f"teacher on {corpus}", in_lines=True) as advance:
            for done, text in enumerate(texts, 1):
                logits.append(self._logits(text.sentences))
                advance(done / len(texts), f"{done} of {len(texts)} documents")
        return logits

    def _logits(self, sentences: Sequence[str]) -> Floats:
        def compute() -> object:
            return self.encoder.encode(sentences, WindowSettings(stride=None)).logits[:-1].tolist()

        return np.array(self.cache.fetch("encoder", lambda: [self.key, sentences], JSON, compute))


def with_soft_targets(texts: Sequence[LabelledText], logits: Sequence[Floats], weight: float) -> list[LabelledText]:
    """The texts of one corpus. The teacher is first calibrated on it, since corpora break at different rates."""
    labels = np.concatenate([text.ends_paragraph[:-1] for text in texts])
    if len(set(labels)) < 2:
        return list(texts)
    scores = np.concatenate(logits)[:, None]
    probabilities = LogisticRegression().fit(scores, labels).predict_proba(scores)[:, 1]
    targets = np.split(weight * probabilities + (1 - weight) * labels, np.cumsum([len(own) for own in logits])[:-1])
    return [replace(text, soft_targets=own.tolist()) for text, own in zip(texts, targets, strict=True)]
