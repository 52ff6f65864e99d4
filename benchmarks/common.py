"""What the benchmarks share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from speechseg.batch.config import SEGMENTING, JobConfig, Result
from speechseg.batch.jobs import Job, gather
from speechseg.batch.runner import Batch
from speechseg.core.document import Document
from speechseg.core.transcript import Word
from speechseg.io.discovery import Recording, find_recordings
from speechseg.settings import Options


def sources_of(*paths: Path, limit: int | None = None) -> list[Job]:
    return gather(find_recordings(paths), keep_marks=False, limit=limit)


def as_source(document: Document, audio: Path | None = None) -> Job:
    return Job(Recording(Path(document.id), audio=(audio,) if audio else ()), document)


def untimed(document: Document) -> Document:
    return replace(document, words=tuple(Word(word.text, speaker=word.speaker) for word in document.words))


def segmented(sources: Sequence[Job], cache: Path | None, refresh: Sequence[str] = ()) -> list[Result]:
    """With the default settings, and with each result's table and counts."""
    plan = JobConfig((*SEGMENTING, "evaluate"), Options(), None, cache, frozenset(refresh), frozenset(["table"]))
    return list(Batch(warns=False).run(sources, plan, "benchmark"))
