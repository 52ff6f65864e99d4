"""How a group of features says what it gives and what it needs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from speechseg.core.transcript import EvidenceKind
from speechseg.featurizers.context import FeatureContext

Level: TypeAlias = Literal["word", "sentence", "frame"]
Input = TypeVar("Input")
Output = TypeVar("Output")


@dataclass(frozen=True)
class Column:
    name: str
    meaning: str
    unit: str = ""
    dtype: Literal["float64", "int64", "Int64", "bool", "boolean", "string"] = "float64"


DOC_ID = Column("doc_id", "The recording's name.", dtype="string")


@dataclass(frozen=True)
class FeatureExtractor(Generic[Input, Output]):
    """Of one recording's sentences, or of a whole dataset where something is fitted or annotated first."""

    name: str
    columns: Sequence[Column]
    """A name in capitals stands for many."""
    extract: Callable[[Input], Output]
    needs: EvidenceKind = "text"
    is_fitted: bool = False
    library: str | None = None
    processor: str | None = None
    """Stanza's."""

    def missing_requirement(self, processors: Sequence[str]) -> str | None:
        if self.library and find_spec(self.library) is None:
            return f"{self.library} is not installed"
        if self.processor and self.processor not in processors:
            return f"no Stanza {self.processor} model"
        return None


SentenceExtractor: TypeAlias = FeatureExtractor[FeatureContext, Mapping[str, Any]]
"""It gives a value a sentence for each column. A column left out is missing throughout."""
