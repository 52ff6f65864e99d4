"""What to do with each source, and what comes back. Both travel between processes."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from speechseg.batch.outputs import Output
from speechseg.core.document import Transcript
from speechseg.evaluation.metrics import Counts
from speechseg.featurizers.extractor import Level
from speechseg.models.encoder import Encoded
from speechseg.settings import Options
from speechseg.text.annotation import Annotation, Annotator

SEGMENTING = ("read", "contours", "features", "encode", "segment")


@dataclass(frozen=True)
class JobConfig:
    """What to do with every source. It travels to the workers."""

    stages: tuple[str, ...]
    options: Options
    output: Output | None = None
    cache: Path | None = None
    refresh: frozenset[str] = frozenset()
    returns: frozenset[str] = frozenset()
    """Which of `table`, `encoded`, `annotation` and `transcript` the caller wants back."""
    level: Level = "sentence"
    annotator: Annotator = field(default_factory=Annotator)
    prints: str | None = None
    """A format to give back, in place of writing it."""
    skips_done: bool = False


@dataclass
class Result:
    """Of one document."""

    id: str
    group: str | None = None
    notes: list[str] = field(default_factory=list)
    table: pd.DataFrame | None = None
    encoded: Encoded | None = None
    annotation: Annotation | None = None
    transcript: Transcript | None = None
    printed: str | bytes | None = None
    counts: Counts | None = None
    written: list[Path] = field(default_factory=list)

    @property
    def warning(self) -> str:
        return f"{self.id}: {'; '.join(self.notes)}"


@dataclass
class JobResult:
    """Of one source."""

    results: list[Result]
    computed: set[str]
    """The stages that ran, and did not come from the cache."""
    skipped: bool = False
