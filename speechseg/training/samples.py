"""Measured documents with reference breaks, and scoring a network's logits on them."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from speechseg.arrays import Floats, sigmoid
from speechseg.decode import choose_breaks
from speechseg.evaluation.metrics import Counts, count
from speechseg.models.encoder import Encoded
from speechseg.models.fusion import fusion_inputs
from speechseg.settings import BreakSettings


@dataclass(frozen=True)
class Sample:
    group: str
    table: pd.DataFrame
    encoded: Encoded

    @cached_property
    def inputs(self) -> dict[str, Tensor]:
        return {name: torch.from_numpy(rows) for name, rows in fusion_inputs(self.table, self.encoded).items()}

    @cached_property
    def labels(self) -> Tensor:
        """NaN for the last sentence, which has no gap after it."""
        return torch.tensor(self.table["reference_break"].to_numpy(dtype=float, na_value=np.nan), dtype=torch.float32)

    @property
    def key(self) -> str:
        arrays = (*self.inputs.values(), self.labels)
        return hashlib.sha256(self.group.encode() + b"".join(array.numpy().tobytes() for array in arrays)).hexdigest()

    def counts(self, logits: Floats, threshold: float) -> Counts:
        """Of the breaks that speechseg would choose from these logits, one a sentence."""
        word_counts, forced = self.table["word_count"].to_numpy(), self.table["must_break"].tolist()
        openings = choose_breaks(sigmoid(logits[:-1].astype(float)), word_counts, forced, BreakSettings(), threshold)
        return count(self.labels[:-1].tolist(), np.isin(np.arange(1, len(logits)), openings).tolist())


def all_counts(samples: Sequence[Sample], logits: Sequence[Floats], threshold: float) -> list[Counts]:
    return [sample.counts(own, threshold) for sample, own in zip(samples, logits, strict=True)]
