"""What the benchmarks share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path, PurePosixPath

import pandas as pd

from speechseg.batch.config import JobConfig
from speechseg.batch.jobs import Job, gather
from speechseg.batch.runner import Batch
from speechseg.core.document import Document
from speechseg.core.transcript import Word
from speechseg.evaluation.metrics import Counts
from speechseg.evaluation.scoring import table_and_counts
from speechseg.io.discovery import find_recordings
from speechseg.io.reading import ReadSettings
from speechseg.io.recording import Recording
from speechseg.pipeline.runner import Pipeline
from speechseg.settings import Options


def jobs_of(*paths: Path, limit: int | None = None) -> list[Job]:
    return gather(find_recordings(paths), ReadSettings(keep_marks=False), limit)


def as_job(document: Document, audio: Path | None = None) -> Job:
    return Job(Recording(PurePosixPath(document.id), audio=(audio,) if audio else ()), document)


def starts_of(lengths: Iterable[int]) -> list[int]:
    """Where each part opens, the first aside."""
    return list(accumulate(lengths))[:-1]


def untimed(document: Document) -> Document:
    words = tuple(Word(word.text, speaker=word.speaker, space_after=word.space_after) for word in document.words)
    return replace(document, words=words, word_prosody=())


def scored(jobs: Sequence[Job], cache: Path | None, refresh: Sequence[str] = ()) -> list[tuple[pd.DataFrame, Counts]]:
    """With the default settings, each document that has reference breaks."""
    config = JobConfig(Pipeline.of(Options()), table_and_counts, cache=cache, refresh=frozenset(refresh))
    return [(table, counts) for table, counts in Batch(warns=False).values(jobs, config, "benchmark") if counts]
