"""What the benchmarks share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from speechseg.document import Document, Word
from speechseg.io.discovery import Recording, find_recordings
from speechseg.settings import Options
from speechseg.stages.batch import Batch
from speechseg.stages.plan import SEGMENTING, Plan, Result
from speechseg.stages.sources import Source, gather


def sources_of(*paths: Path, limit: int | None = None) -> list[Source]:
    return gather(find_recordings(paths), keep_marks=False, limit=limit)


def as_source(document: Document, audio: Path | None = None) -> Source:
    return Source(Recording(Path(document.id), audio=(audio,) if audio else ()), document)


def untimed(document: Document) -> Document:
    return replace(document, words=tuple(Word(word.text, speaker=word.speaker) for word in document.words))


def segmented(sources: Sequence[Source], cache: Path | None, refresh: Sequence[str] = ()) -> list[Result]:
    """With the default settings, and with each result's table and counts."""
    plan = Plan((*SEGMENTING, "evaluate"), Options(), None, cache, frozenset(refresh), frozenset(["table"]))
    return list(Batch(warns=False).run(sources, plan, "benchmark"))
