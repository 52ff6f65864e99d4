"""The one table: a row a sentence, for training, prediction and research alike."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from speechseg.core.document import Document
from speechseg.core.layers import present
from speechseg.core.transcript import EvidenceKind
from speechseg.featurizers import coherence, cues, identity, prosody, surface, timing
from speechseg.featurizers.context import FeatureContext
from speechseg.featurizers.extractor import Column

EXTRACTORS = (
    identity.EXTRACTOR,
    surface.EXTRACTOR,
    cues.EXTRACTOR,
    coherence.EXTRACTOR,
    timing.EXTRACTOR,
    prosody.EXTRACTOR,
)
PREDICTIONS = (
    Column("break_probability", "The model's probability that a paragraph ends here; missing for the last sentence."),
    Column("paragraph", "The number of the paragraph that speechseg puts it in, from 0.", dtype="int64"),
)
COLUMNS = (*identity.EXTRACTOR.columns, *PREDICTIONS, *(column for group in EXTRACTORS[1:] for column in group.columns))


def sentence_table(document: Document) -> pd.DataFrame:
    """Every column is always there, with one type; what could not be measured is missing."""
    context = FeatureContext(document)
    values = {name: column for extractor in EXTRACTORS for name, column in extractor.extract(context).items()}
    return typed_frame([column for extractor in EXTRACTORS for column in extractor.columns], values, len(context.texts))


def with_full_contours(document: Document) -> Document:
    """For research, which wants Praat's pitch. The model's predictions stay as they are."""
    if document.full_contours is None:
        return document
    document = replace(document, contours=document.full_contours, full_contours=None)
    return replace(document, table=sentence_table(document))


def table_with_predictions(document: Document) -> pd.DataFrame:
    table = present(with_full_contours(document).table)
    predicted = {
        "break_probability": np.append(present(document.posteriors).gaps, np.nan),
        "paragraph": np.searchsorted(present(document.paragraph_starts), np.arange(len(table)), "right") - 1,
    }
    return pd.concat([table, pd.DataFrame(predicted)], axis=1)[[column.name for column in COLUMNS]]


def typed_frame(columns: Sequence[Column], values: Mapping[str, Any], rows: int) -> pd.DataFrame:
    def typed(column: Column) -> Any:
        given = values[column.name] if column.name in values else [None] * rows
        if column.dtype in ("string", "boolean", "Int64"):
            return pd.array(given, dtype=column.dtype)
        return np.asarray(given, dtype=column.dtype)

    return pd.DataFrame({column.name: typed(column) for column in columns})


def evidence_in(table: pd.DataFrame) -> tuple[EvidenceKind, ...]:
    found: dict[EvidenceKind, Any] = {
        "text": True,
        "times": table["pause_after"].notna().any(),
        "audio": table["f0_mean"].notna().any(),
    }
    return tuple(kind for kind, present in found.items() if present)
