"""One recording's boundary probabilities, and the paragraphs that they give."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from speechseg.core.arrays import Floats, Integers
from speechseg.core.document import Document
from speechseg.core.layers import BoundaryPosteriors, present
from speechseg.models.decoding import Constraints, choose_breaks
from speechseg.models.fusion import Fusion, InputValues, ablate, input_values
from speechseg.models.inputs import FusionInputs
from speechseg.models.manifest import Decoding
from speechseg.settings import BreakSettings
from speechseg.text.tokens import count_words


@dataclass(frozen=True)
class Segmentation:
    fusion: Fusion
    table: pd.DataFrame
    values: InputValues
    constraints: Constraints
    fixed_starts: list[int] | None = None
    """A saved result's paragraphs, where they are kept."""

    @classmethod
    def of(cls, document: Document, fusion: Fusion, keep_breaks: bool = False) -> Segmentation:
        table = present(document.table)
        values = input_values(fusion.manifest.inputs, FusionInputs(table, present(document.encoded)))
        fixed = _saved_starts(document) if keep_breaks and document.saved else None
        return cls(fusion, table, values, constraints_of(document, keep_breaks), fixed)

    @cached_property
    def posteriors(self) -> BoundaryPosteriors:
        exact = self.fusion.posteriors(self.table, self.values)
        return BoundaryPosteriors(exact.gaps.round(4), exact.runs.round(4))

    def paragraph_starts(
        self, settings: BreakSettings, shorter: float = 0.0, decoding: Decoding | None = None
    ) -> list[int]:
        """`decoding` stands in for the model's own."""
        if self.fixed_starts:
            return self.fixed_starts
        decoding = decoding or self.fusion.manifest.decoding
        return choose_breaks(self.posteriors, self.constraints, settings, decoding, shorter)

    def contribution(self, kind: str) -> Floats:
        """How much each gap's probability falls when this kind of evidence is left out."""
        ablated = ablate(kind, self.fusion.manifest.inputs, self.values)
        return self.posteriors.gaps - self.fusion.posteriors(self.table, ablated).gaps


def _saved_starts(document: Document) -> list[int]:
    """Speakers that an RTTM file has added since need paragraphs of their own."""
    breaks, offsets = {0, *(document.breaks or ())}, present(document.sentences).offsets[:-1]
    speakers = [document.words[offset].speaker for offset in offsets]
    are_new = not any(word.speaker for word in present(document.saved).words)
    return [
        number
        for number, offset in enumerate(offsets)
        if offset in breaks or (are_new and speakers[number] != speakers[number - 1])
    ]


def constraints_of(document: Document, keep_breaks: bool = False) -> Constraints:
    sentences = present(document.sentences)
    spans = (document.words[first:stop] for first, stop in pairwise(sentences.offsets))
    word_counts: Integers = np.array([count_words(word.text for word in words) for words in spans])
    doubts = np.maximum.reduceat(document.end_doubts, sentences.offsets[:-1]) if document.end_doubts else None
    return Constraints(word_counts, sentences.must_break, keep_breaks and document.breaks is not None, doubts)
