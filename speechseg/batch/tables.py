"""The tables of `speechseg features`: at a level, or of the chosen feature sets."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import pandas as pd

from speechseg.batch.config import SEGMENTING, JobConfig, Result
from speechseg.errors import SpeechsegError, import_extra
from speechseg.featurizers import frames, identity, table, words
from speechseg.featurizers.extractor import Column, Level
from speechseg.featurizers.sets.catalogue import ANNOTATED, PARTS, parts_of
from speechseg.featurizers.sets.dataset import Dataset, Example
from speechseg.settings import Linguistics, Options
from speechseg.text.annotation import HOW_TO_GET_MODELS, Annotation, Annotator

LEVELS: dict[Level, Sequence[Column]] = {"word": words.COLUMNS, "sentence": table.COLUMNS, "frame": frames.COLUMNS}
_ALWAYS = (*identity.EXTRACTOR.columns, *table.PREDICTIONS)


def as_example(result: Result) -> Example:
    assert result.table is not None
    return Example(result.table, result.annotation or Annotation([]), result.group or result.id)


def lacking_parts(parts: Iterable[str], annotator: Annotator, warn: Callable[[str], None]) -> dict[str, str]:
    """The parts that cannot be measured here, with the reasons."""
    lacking = {part: reason for part in parts if (reason := PARTS[part].lack(annotator))}
    if lacking:
        skipped = ", ".join(f"{part} ({reason})" for part, reason in lacking.items())
        warn(f"skipping {skipped}. docs/papers.md says how to get them; for Stanza: {HOW_TO_GET_MODELS}")
    return lacking


@dataclass(frozen=True)
class TableRequest:
    plan: JobConfig
    parts: Sequence[str] | None
    linguistics: Linguistics

    @classmethod
    def of(
        cls,
        options: Options,
        cache: Path | None,
        level: Level,
        groups: Sequence[str],
        linguistics: Linguistics,
        warn: Callable[[str], None],
    ) -> TableRequest:
        if level not in LEVELS:
            raise SpeechsegError(f"level '{level}'", "there is no such level", f"Choose from {', '.join(LEVELS)}.")
        plan = JobConfig(SEGMENTING, options, cache=cache, returns=frozenset(["table"]), level=level)
        if not groups:
            return cls(plan, None, linguistics)
        if level != "sentence":
            raise SpeechsegError("groups", "they are measured on sentences", "Leave out the level or the groups.")
        parts = parts_of(groups)
        for part in parts:
            if library := PARTS[part].library:
                import_extra(library, "linguistics", f"the features '{part}'")
        if ANNOTATED.intersection(parts):
            plan = replace(
                plan, returns=plan.returns | {"annotation"}, annotator=Annotator.find(linguistics.stanza_models)
            )
        lacking = lacking_parts(parts, plan.annotator, warn)
        return cls(plan, [part for part in parts if part not in lacking], linguistics)

    def tables(self, results: Iterable[Result]) -> tuple[Sequence[Column], Iterator[pd.DataFrame]]:
        """A table a recording. Sets that are fitted need all the recordings at once; the others stream."""
        if self.parts is None:
            return LEVELS[self.plan.level], (result.table for result in results if result.table is not None)
        examples = map(as_example, results)
        if (first := next(examples, None)) is None:
            return _ALWAYS, iter(())
        if any(PARTS[part].is_fitted for part in self.parts):
            return self._measured([first, *examples])
        columns, opening = self._measured([first])
        return columns, chain(opening, chain.from_iterable(self._measured([example])[1] for example in examples))

    def _measured(self, examples: Sequence[Example]) -> tuple[Sequence[Column], Iterator[pd.DataFrame]]:
        dataset = Dataset(examples, [True] * len(examples), self.linguistics)
        blocks = [PARTS[part].measure(dataset) for part in self.parts or ()]
        columns = [*_ALWAYS, *(column for block in blocks for column in block.columns)]

        def tables() -> Iterator[pd.DataFrame]:
            first = 0
            for example in examples:
                rows, first = slice(first, first + len(example.table)), first + len(example.table)
                values = {column.name: example.table[column.name].array for column in _ALWAYS}
                for block in blocks:
                    values |= zip((column.name for column in block.columns), block.rows(rows).T, strict=True)
                yield table.typed_frame(columns, values, len(example.table))

        return columns, tables()
