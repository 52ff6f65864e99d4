"""How a group of features says what it gives and what it needs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from speechseg.core.document import Evidence
from speechseg.featurizers.context import FeatureContext

Level: TypeAlias = Literal["word", "sentence", "frame"]


@dataclass(frozen=True)
class Column:
    name: str
    meaning: str
    unit: str = ""
    dtype: Literal["float64", "int64", "Int64", "bool", "boolean", "string"] = "float64"


DOC_ID = Column("doc_id", "The recording's name.", dtype="string")


@dataclass(frozen=True)
class Group:
    name: str
    needs: Evidence
    columns: Sequence[Column]
    measure: Callable[[FeatureContext], Mapping[str, Any]]
    """One value a sentence for each column. A column left out is missing throughout."""
