"""The one table: a row a sentence, for training, prediction and research alike."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from speechseg.document import Evidence
from speechseg.measures import coherence, cues, identity, prosody, surface, timing
from speechseg.measures.declaration import Column
from speechseg.measures.material import Material

GROUPS = (identity.GROUP, surface.GROUP, cues.GROUP, coherence.GROUP, timing.GROUP, prosody.GROUP)
PREDICTIONS = (
    Column("break_probability", "The model's chance that a paragraph ends here; missing for the last sentence."),
    Column("paragraph", "The number of the paragraph that speechseg puts it in, from 0.", dtype="int64"),
)
COLUMNS = (*identity.GROUP.columns, *PREDICTIONS, *(column for group in GROUPS[1:] for column in group.columns))


def sentence_table(material: Material) -> pd.DataFrame:
    """Every column is always there, with one type; what could not be measured is missing."""
    values = {name: column for group in GROUPS for name, column in group.measure(material).items()}
    return typed_frame([column for group in GROUPS for column in group.columns], values, len(material.texts))


def typed_frame(columns: Sequence[Column], values: Mapping[str, Any], rows: int) -> pd.DataFrame:
    def typed(column: Column) -> Any:
        given = values[column.name] if column.name in values else [None] * rows
        if column.dtype in ("string", "boolean", "Int64"):
            return pd.array(given, dtype=column.dtype)
        return np.asarray(given, dtype=column.dtype)

    return pd.DataFrame({column.name: typed(column) for column in columns})


def evidence_in(table: pd.DataFrame) -> tuple[Evidence, ...]:
    found: dict[Evidence, Any] = {
        "text": True,
        "times": table["pause_after"].notna().any(),
        "audio": table["f0_mean"].notna().any(),
    }
    return tuple(kind for kind, present in found.items() if present)
