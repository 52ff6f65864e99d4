"""The tables of `speechseg features`, with a row for each word, sentence or frame."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeAlias

import pandas as pd

from speechseg.batch.config import JobConfig, Value
from speechseg.core.document import Document
from speechseg.featurizers import frames, table, words
from speechseg.featurizers.context import FeatureContext
from speechseg.featurizers.extractor import Column, Level
from speechseg.pipeline.runner import Pipeline

LEVELS: dict[Level, Sequence[Column]] = {"word": words.COLUMNS, "sentence": table.COLUMNS, "frame": frames.COLUMNS}
Tables: TypeAlias = tuple[Sequence[Column], Iterator[pd.DataFrame]]
"""The columns, and a table for each recording."""


@dataclass(frozen=True)
class TableRequest(ABC, Generic[Value]):
    """`Value` is what each recording gives, from which the tables are then made."""

    pipeline: Pipeline

    @property
    def warning(self) -> str | None:
        return None

    def config(self, cache: Path | None = None) -> JobConfig[Value]:
        return JobConfig(self.pipeline, self.collect, (self.check,), cache=cache)

    def check(self, document: Document) -> str | None:
        return None

    @abstractmethod
    def collect(self, document: Document) -> Value: ...

    @abstractmethod
    def tables(self, given: Iterable[Value]) -> Tables: ...


@dataclass(frozen=True)
class LevelRequest(TableRequest[pd.DataFrame]):
    level: Level

    def check(self, document: Document) -> str | None:
        if self.level == "frame" and not (document.audio and document.is_timed):
            return "it has no frames, as they need audio and a timed transcript"
        return None

    def collect(self, document: Document) -> pd.DataFrame:
        document = table.with_full_contours(document)
        rows = table.table_with_predictions(document)
        if self.level == "sentence":
            return rows
        return (words.word_table if self.level == "word" else frames.frame_table)(FeatureContext(document), rows)

    def tables(self, given: Iterable[pd.DataFrame]) -> Tables:
        return LEVELS[self.level], iter(given)
