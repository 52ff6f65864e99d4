"""Measured documents with reference breaks, and scoring predictions on them."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from speechseg.evaluation.metrics import Counts
from speechseg.evaluation.scoring import against_reference
from speechseg.models.decoding import choose_breaks
from speechseg.models.encoder import Encoded
from speechseg.models.fusion import fusion_inputs
from speechseg.models.semicrf import BoundaryPosteriors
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

    def counts(self, posteriors: BoundaryPosteriors, threshold: float) -> Counts:
        """Of the breaks that speechseg would choose."""
        word_counts, forced = self.table["word_count"].to_numpy(), self.table["must_break"].tolist()
        paragraph_starts = choose_breaks(posteriors, word_counts, forced, BreakSettings(), threshold)
        return against_reference(self.table, paragraph_starts)


def all_counts(samples: Sequence[Sample], posteriors: Sequence[BoundaryPosteriors], threshold: float) -> list[Counts]:
    return [sample.counts(own, threshold) for sample, own in zip(samples, posteriors, strict=True)]
