"""One recording's breaks, from its table and the encoder's reading of it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from speechseg.arrays import Floats, Integers
from speechseg.decode import choose_breaks
from speechseg.evaluation.comparison import against_reference
from speechseg.evaluation.metrics import Counts
from speechseg.measures.table import COLUMNS
from speechseg.models.encoder import Encoded
from speechseg.models.fusion import Fusion, fusion_inputs, without
from speechseg.models.lengths import Chances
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
    def chances(self) -> Chances:
        exact = self.fusion.chances(self.table, self.inputs)
        return Chances(exact.gaps.round(4), exact.runs.round(4))

    def openings(self, shorter: float = 0.0, threshold: float | None = None) -> list[int]:
        """`threshold` stands in for the model's own."""
        forced, threshold = self.table["must_break"].tolist(), threshold or self.fusion.manifest.threshold
        return choose_breaks(
            self.chances, self.word_counts, forced, self.settings, threshold, self.kept_breaks, shorter
        )

    def counts(self, threshold: float | None = None) -> Counts:
        return against_reference(self.table, self.openings(threshold=threshold))

    def contribution(self, kind: str) -> Floats:
        """How much each gap's probability falls when this kind of evidence is left out."""
        return self.chances.gaps - self.fusion.chances(self.table, without(kind, self.inputs)).gaps

    def predictions(self) -> pd.DataFrame:
        """The table with the model's columns."""
        predicted = {
            "break_probability": np.append(self.chances.gaps, np.nan),
            "paragraph": np.searchsorted(self.openings(), np.arange(len(self.table)), "right") - 1,
        }
        return pd.concat([self.table, pd.DataFrame(predicted)], axis=1)[[column.name for column in COLUMNS]]
