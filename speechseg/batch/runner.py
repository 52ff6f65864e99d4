"""Many jobs through one configuration, with progress, warnings and a tally."""

from __future__ import annotations

import json
import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from speechseg.batch.config import JobConfig, JobResult, Result, Value
from speechseg.batch.executors import run_each
from speechseg.batch.jobs import Job
from speechseg.batch.work import run_job
from speechseg.core.progress import progress
from speechseg.errors import SpeechsegError
from speechseg.io.atomic import write_atomically
from speechseg.io.ledger import STATE_FOLDER
from speechseg.io.output_folder import Kept

_log = logging.getLogger(__name__)
_REPORT_FORMAT = {"format": "speechseg-report", "version": 1}


@dataclass
class Batch:
    workers: int | None = None
    scheduler: str | None = None
    warns: bool = True
    entries: list[dict[str, Any]] = field(default_factory=list)
    """One for each job, for the report."""
    kept: list[Kept] = field(default_factory=list)
    computed: Counter[str] = field(default_factory=Counter)
    notes: set[str] = field(default_factory=set)

    def run(self, jobs: Sequence[Job], config: JobConfig[Value], title: str) -> Iterator[Result[Value]]:
        return self.run_function(partial(run_job, config=config), jobs, title)

    def values(self, jobs: Sequence[Job], config: JobConfig[Value], title: str) -> Iterator[Value]:
        return (result.value for result in self.run(jobs, config, title))

    def run_function(
        self, function: Callable[[Job], JobResult[Value]], jobs: Sequence[Job], title: str
    ) -> Iterator[Result[Value]]:
        outcomes = run_each(function, jobs, self.workers, self.scheduler)
        with progress(title, shown=len(jobs) > 1) as advance:
            for done, (outcome, job) in enumerate(zip(outcomes, jobs, strict=True), 1):
                advance(done / len(jobs), f"{done}/{len(jobs)}")
                entry = {"name": job.name, "inputs": list(map(str, job.recording.files))}
                if isinstance(outcome, SpeechsegError):
                    self.entries.append({**entry, "status": "failed", "error": _naming(job, outcome)})
                    _log.error("%s", _naming(job, outcome))
                else:
                    self.entries.append(entry | self._noted(outcome))
                    yield from outcome.results

    def note_kept(self, *files: Kept | None) -> None:
        """For the files of a whole run."""
        for kept in filter(None, files):
            self.kept.append(kept)
            _log.warning("%s", kept)

    @property
    def tally(self) -> dict[str, int]:
        counts = Counter(entry["status"] for entry in self.entries)
        return {status: counts[status] for status in ("done", "skipped", "failed")}

    @property
    def failed(self) -> bool:
        return self.tally["failed"] > 0

    @property
    def summary(self) -> str:
        kept = f"; kept {len(self.kept)} existing file{'s' if len(self.kept) > 1 else ''}" if self.kept else ""
        return "{done} done, {skipped} already done, {failed} failed".format(**self.tally) + kept

    @property
    def report(self) -> str:
        kept = [{"path": str(one.path), "reason": one.reason} for one in self.kept]
        return json.dumps({**_REPORT_FORMAT, **self.tally, "kept": kept, "recordings": self.entries}, indent=1) + "\n"

    def save_report(self, out: Path) -> Path:
        path = out / STATE_FOLDER / "report.json"
        write_atomically(path, self.report)
        return path

    def _noted(self, outcome: JobResult[Value]) -> dict[str, Any]:
        warnings = [result.warning for result in outcome.results if result.warning]
        kept = [file for result in outcome.results for file in result.kept]
        self.kept += kept
        self.computed.update(outcome.computed)
        for note in (note for result in outcome.results for note in result.notes if note not in self.notes):
            self.notes.add(note)
            _log.info("%s", note)
        if self.warns:
            for warning in warnings:
                _log.warning("%s", warning)
        return {
            "status": "skipped" if outcome.is_skipped else "done",
            "outputs": [str(path) for result in outcome.results for path in result.written],
            "kept": [str(file.path) for file in kept],
            "warnings": warnings,
        }


def _naming(job: Job, error: SpeechsegError) -> str:
    """A fault may lie in a model or a missing extra, and among 500 files one must still learn whose it was."""
    files = job.recording.files
    if error.subject == job.name and files:
        return f"{files[0]}: {error.cause}. {error.cure}"
    if error.subject.startswith(job.name) or error.subject in map(str, files):
        return str(error)
    return f"{files[0] if files else job.name}: {error}"
