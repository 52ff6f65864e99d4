"""What the feature sets are measured on, and the matrices that they are made of."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd

from speechseg.core.arrays import Floats
from speechseg.core.layers import Annotation
from speechseg.featurizers.extractor import Column
from speechseg.settings import Linguistics
from speechseg.text.nonspeech import spoken_text
from speechseg.text.tokens import tokens


@dataclass(frozen=True)
class Example:
    """One recording's rows of the sentence table, and their annotation."""

    table: pd.DataFrame
    annotation: Annotation
    group: str

    @cached_property
    def tokens(self) -> list[list[str]]:
        return [tokens(spoken_text(text)) for text in self.table["text"]]


@dataclass(frozen=True)
class Dataset:
    """Recordings to extract features from. Vocabularies and models are fitted on the training ones alone."""

    examples: Sequence[Example]
    is_training: Sequence[bool]
    settings: Linguistics
    seed: int = 0

    @property
    def training(self) -> list[Example]:
        return [example for example, trains in zip(self.examples, self.is_training, strict=True) if trains]


@dataclass(frozen=True)
class Numbers:
    columns: Sequence[Column]
    values: Floats
    """A row for each sentence of each talk."""

    @classmethod
    def of(cls, columns: Sequence[Column], examples: Sequence[Mapping[str, Floats]]) -> Numbers:
        return cls(
            columns, np.vstack([np.column_stack([example[column.name] for column in columns]) for example in examples])
        )

    def rows(self, which: slice) -> Floats:
        return self.values[which]


@dataclass(frozen=True)
class Indicators:
    columns: Sequence[Column]
    active: Sequence[Sequence[int]]
    """For each sentence of each talk, the columns that are true."""

    def rows(self, which: slice) -> Floats:
        values = np.zeros((len(self.active[which]), len(self.columns)))
        for row, active in zip(values, self.active[which], strict=True):
            row[list(active)] = 1
        return values


FeatureMatrix: TypeAlias = Numbers | Indicators
