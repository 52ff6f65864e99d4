"""One recording's breaks, from its table and the encoder's reading of it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from speechseg.core.arrays import Floats, Integers
from speechseg.evaluation.metrics import Counts
from speechseg.evaluation.scoring import against_reference
from speechseg.featurizers.table import COLUMNS
from speechseg.models.decoding import choose_breaks
from speechseg.models.encoder import Encoded
from speechseg.models.fusion import Fusion, fusion_inputs, without
from speechseg.models.semicrf import BoundaryPosteriors
from speechseg.settings import BreakSettings


@dataclass(frozen=True)
class Segmenter:
    fusion: Fusion
    table: pd.DataFrame
    encoded: Encoded
    word_counts: Integers
    """What the limits on length count."""
    settings: BreakSettings
    kept_breaks: bool = False

    @cached_property
    def inputs(self) -> dict[str, Floats]:
        return fusion_inputs(self.table, self.encoded)

    @cached_property
    def posteriors(self) -> BoundaryPosteriors:
        exact = self.fusion.posteriors(self.table, self.inputs)
        return BoundaryPosteriors(exact.gaps.round(4), exact.runs.round(4))

    def paragraph_starts(self, shorter: float = 0.0, threshold: float | None = None) -> list[int]:
        """`threshold` stands in for the model's own."""
        forced, threshold = self.table["must_break"].tolist(), threshold or self.fusion.manifest.threshold
        return choose_breaks(
            self.posteriors, self.word_counts, forced, self.settings, threshold, self.kept_breaks, shorter
        )

    def counts(self, threshold: float | None = None) -> Counts:
        return against_reference(self.table, self.paragraph_starts(threshold=threshold))

    def contribution(self, kind: str) -> Floats:
        """How much each gap's probability falls when this kind of evidence is left out."""
        return self.posteriors.gaps - self.fusion.posteriors(self.table, without(kind, self.inputs)).gaps

    def predictions(self) -> pd.DataFrame:
        """The table with the model's columns."""
        predicted = {
            "break_probability": np.append(self.posteriors.gaps, np.nan),
            "paragraph": np.searchsorted(self.paragraph_starts(), np.arange(len(self.table)), "right") - 1,
        }
        return pd.concat([self.table, pd.DataFrame(predicted)], axis=1)[[column.name for column in COLUMNS]]
