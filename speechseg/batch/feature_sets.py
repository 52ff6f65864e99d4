"""Tables of Lai et al.'s feature sets, for `--groups` and for their experiment."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import chain
from typing import Any

import pandas as pd

from speechseg.batch.tables import LEVELS, LevelRequest, TableRequest, Tables
from speechseg.core.document import Document
from speechseg.core.layers import Annotation, present
from speechseg.errors import SpeechsegError
from speechseg.featurizers import identity, table
from speechseg.featurizers.extractor import Level
from speechseg.featurizers.sets.annotation import HOW_TO_GET_MODELS, Annotator
from speechseg.featurizers.sets.catalogue import ANNOTATED, PARTS, VITAL, parts_of, set_names
from speechseg.featurizers.sets.dataset import Dataset, Example
from speechseg.pipeline.runner import Pipeline
from speechseg.pipeline.stages import SEGMENTING, TABLE_LAYERS
from speechseg.settings import Linguistics, Options

_ALWAYS = (*identity.EXTRACTOR.columns, *table.PREDICTIONS)
_TOO_NEW_FOR_KENLM = (3, 13)


def table_request(options: Options, level: Level, groups: Sequence[str], linguistics: Linguistics) -> TableRequest[Any]:
    """Of these sets or, without any, of the usual columns."""
    if level not in LEVELS:
        raise SpeechsegError(f"level '{level}'", "there is no such level", f"Choose from {', '.join(LEVELS)}.")
    if not groups:
        return LevelRequest(Pipeline.of(options, wanted=TABLE_LAYERS), level)
    if level != "sentence":
        raise SpeechsegError("groups", "they are measured on sentences", "Leave out the level or the groups.")
    parts = parts_of(groups)
    if ANNOTATED.intersection(parts):
        annotator = Annotator.find(linguistics.stanza_models)
        pipeline = Pipeline.of(options, (*SEGMENTING, "annotate"), annotator=annotator, wanted=TABLE_LAYERS)
    else:
        pipeline = Pipeline.of(options, wanted=TABLE_LAYERS)
    lacking = lacking_parts(parts, pipeline.resources.annotator)
    for name in set_names(groups):
        if (vital := VITAL.get(name)) and vital in lacking:
            raise SpeechsegError(f"the features '{name}'", f"they cannot be made: {lacking[vital]}", _cure(vital))
    return SetRequest(pipeline, linguistics, [part for part in parts if part not in lacking], lacking)


def as_example(document: Document, rows: pd.DataFrame | None = None) -> Example:
    rows = present(table.with_full_contours(document).table) if rows is None else rows
    return Example(rows, document.annotation or Annotation([]), document.group or document.id)


def lacking_parts(parts: Iterable[str], annotator: Annotator) -> dict[str, str]:
    """The parts that cannot be measured here, with the reasons."""
    return {part: reason for part in parts if (reason := PARTS[part].missing_requirement(annotator.processors))}


def lacking_warning(lacking: dict[str, str]) -> str | None:
    skipped = ", ".join(f"{part} ({reason})" for part, reason in lacking.items())
    warning = f"skipping {skipped}. docs/papers.md says how to get them; for Stanza: {HOW_TO_GET_MODELS}"
    return warning if lacking else None


def _cure(part: str) -> str:
    if PARTS[part].library == "kenlm" and sys.version_info >= _TOO_NEW_FOR_KENLM:
        return "kenlm does not compile on Python 3.13 or later, so install speechseg[linguistics] under Python 3.12."
    if PARTS[part].library or find_spec("stanza") is None:
        return 'In speechseg\'s source folder, run: pip install ".[linguistics]"'
    return f"To get it: {HOW_TO_GET_MODELS}"


@dataclass(frozen=True)
class SetRequest(TableRequest[Example]):
    linguistics: Linguistics
    parts: Sequence[str]
    lacking: dict[str, str]

    @property
    def warning(self) -> str | None:
        return lacking_warning(self.lacking)

    def collect(self, document: Document) -> Example:
        return as_example(document, table.table_with_predictions(table.with_full_contours(document)))

    def tables(self, given: Iterable[Example]) -> Tables:
        """Sets that are fitted need all the recordings at once; the others stream."""
        examples = iter(given)
        if (first := next(examples, None)) is None:
            return _ALWAYS, iter(())
        if any(PARTS[part].is_fitted for part in self.parts):
            return self._measured([first, *examples])
        columns, opening = self._measured([first])
        return columns, chain(opening, chain.from_iterable(self._measured([example])[1] for example in examples))

    def _measured(self, examples: Sequence[Example]) -> Tables:
        dataset = Dataset(examples, [True] * len(examples), self.linguistics)
        matrices = [PARTS[part].extract(dataset) for part in self.parts]
        columns = [*_ALWAYS, *(column for matrix in matrices for column in matrix.columns)]

        def tables() -> Iterator[pd.DataFrame]:
            first = 0
            for example in examples:
                rows, first = slice(first, first + len(example.table)), first + len(example.table)
                values = {column.name: example.table[column.name].array for column in _ALWAYS}
                for matrix in matrices:
                    values |= zip((column.name for column in matrix.columns), matrix.rows(rows).T, strict=True)
                yield table.typed_frame(columns, values, len(example.table))

        return columns, tables()
