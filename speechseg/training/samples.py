"""Measured documents with reference breaks, which the fusion and an adapter learn from. This needs no torch."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from speechseg.core.arrays import Floats
from speechseg.core.document import Document
from speechseg.core.layers import BoundaryPosteriors, present
from speechseg.evaluation.metrics import Counts
from speechseg.evaluation.scoring import Reference
from speechseg.models.decoding import Constraints, choose_breaks
from speechseg.models.inputs import FusionInputs
from speechseg.models.manifest import Decoding
from speechseg.models.segmentation import constraints_of
from speechseg.settings import BreakSettings

_DEFAULT_BREAKS = BreakSettings()


@dataclass(frozen=True)
class Sample:
    id: str
    group: str
    language: str
    evidence: FusionInputs
    constraints: Constraints
    reference: Reference

    @classmethod
    def of(cls, document: Document) -> Sample:
        evidence = FusionInputs(present(document.table), present(document.encoded))
        group = document.group or document.id
        return cls(document.id, group, document.language, evidence, constraints_of(document), Reference.of(document))

    @property
    def table(self) -> pd.DataFrame:
        return self.evidence.table

    @cached_property
    def labels(self) -> Floats:
        """NaN for the last sentence, which has no gap after it."""
        return self.evidence.column("reference_break")

    @property
    def key(self) -> str:
        arrays = (pd.util.hash_pandas_object(self.table).to_numpy(), *vars(self.evidence.encoded).values())
        return hashlib.sha256(self.group.encode() + b"".join(array.tobytes() for array in arrays)).hexdigest()

    def counts(
        self, posteriors: BoundaryPosteriors, decoding: Decoding, settings: BreakSettings = _DEFAULT_BREAKS
    ) -> Counts:
        """Of the breaks that speechseg would choose."""
        starts = choose_breaks(posteriors, self.constraints, settings, decoding)
        return self.reference.counts(self.table["first_word"].to_numpy()[starts[1:]].tolist())


def all_counts(samples: Sequence[Sample], posteriors: Sequence[BoundaryPosteriors], decoding: Decoding) -> list[Counts]:
    return [sample.counts(own, decoding) for sample, own in zip(samples, posteriors, strict=True)]
