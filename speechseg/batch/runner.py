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
from speechseg.batch.messages import Messages
from speechseg.batch.work import run_job
from speechseg.core.progress import progress
from speechseg.errors import SpeechsegError
from speechseg.io.atomic import make_private, write_atomically
from speechseg.io.ledger import STATE_FOLDER
from speechseg.io.output_folder import Kept, MovedAside, Notice
from speechseg.io.paths import without_absolute_paths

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
    moved: list[MovedAside] = field(default_factory=list)
    computed: Counter[str] = field(default_factory=Counter)
    notes: set[str] = field(default_factory=set)

    def run(self, jobs: Sequence[Job], config: JobConfig[Value], title: str) -> Iterator[Result[Value]]:
        return self.run_function(partial(run_job, config=config), jobs, title)

    def values(self, jobs: Sequence[Job], config: JobConfig[Value], title: str) -> Iterator[Value]:
        return (result.value for result in self.run(jobs, config, title))

    def run_function(
        self, function: Callable[[Job], JobResult[Value]], jobs: Sequence[Job], title: str
    ) -> Iterator[Result[Value]]:
        outcomes, messages = run_each(function, jobs, self.workers, self.scheduler), Messages()
        with progress(title, shown=len(jobs) > 1) as advance:
            for done, (outcome, job) in enumerate(zip(outcomes, jobs, strict=True), 1):
                advance(done / len(jobs), f"{done}/{len(jobs)}")
                entry: dict[str, Any] = {"name": job.name, "inputs": list(map(str, job.recording.files))}
                self.entries.append(entry)
                if not isinstance(outcome, SpeechsegError):
                    entry |= self._noted(outcome, messages)
                if error := outcome if isinstance(outcome, SpeechsegError) else outcome.failure:
                    entry |= {"status": "failed", "error": _naming(job, error)}
                    messages.log(logging.ERROR, job.name, str(error), entry["error"])
                if not isinstance(outcome, SpeechsegError):
                    yield from outcome.results
        messages.log_repeats()

    def note(self, *notices: Notice | None) -> None:
        """For the files of a whole run."""
        for notice in filter(None, notices):
            if isinstance(notice, Kept):
                self.kept.append(notice)
            else:
                self.moved.append(notice)
            _log.warning("%s", notice)

    @property
    def tally(self) -> Counter[str]:
        return Counter(entry["status"] for entry in self.entries)

    @property
    def failed(self) -> bool:
        return self.tally["failed"] > 0

    def near_matches(self, has_report: bool) -> str | None:
        count = sum(len(entry.get("suggestions", ())) for entry in self.entries)
        report = "the report" if has_report else "--report FILE"
        return f"{report} lists {count} near match{'es' * (count > 1)} to the glossary" if count else None

    def summary(self, has_report: bool = True) -> str:
        tally = self.tally
        summary = f"{tally['done']} done, {tally['skipped']} already done, {tally['failed']} failed"
        summary += f", {tally['kept']} not written" if tally["kept"] else ""
        summary += f"; {matches}" if (matches := self.near_matches(has_report)) else ""
        return summary + (f"; kept {len(self.kept)} existing file{'s' * (len(self.kept) > 1)}" if self.kept else "")

    def report(self, shown: Callable[[str], str] = str) -> str:
        report = {
            **_REPORT_FORMAT,
            **{status: self.tally[status] for status in ("done", "skipped", "failed")},
            "kept": [{"path": str(one.path), "reason": one.reason} for one in self.kept],
            "moved": [{"path": str(one.path), "reason": one.reason, "to": str(one.to)} for one in self.moved],
            "recordings": self.entries,
        }
        return json.dumps(_with_texts(report, shown), indent=1) + "\n"

    def save_report(self, out: Path) -> Path:
        """That folder may be published, and a warning may quote words that were cut."""
        path = out / STATE_FOLDER / "report.json"
        write_atomically(path, self.report(without_absolute_paths))
        make_private(path)
        return path

    def _noted(self, outcome: JobResult[Value], messages: Messages) -> dict[str, Any]:
        warnings = [result.warning for result in outcome.results if result.warning]
        kept = [file for result in outcome.results for file in result.written.kept]
        self.kept += kept
        self.moved += [file for result in outcome.results for file in result.written.moved]
        self.computed.update(outcome.computed)
        for note in (note for result in outcome.results for note in result.notes if note not in self.notes):
            self.notes.add(note)
            _log.info("%s", note)
        for result in outcome.results:
            if self.warns and result.warning:
                messages.log(logging.WARNING, result.id, result.warning.removeprefix(f"{result.id}: "), result.warning)
        outputs = [str(path) for result in outcome.results for path in result.written.paths]
        status = "skipped" if outcome.is_skipped else "kept" if kept and not outputs else "done"
        entry = {"status": status, "outputs": outputs, "kept": [str(file.path) for file in kept], "warnings": warnings}
        suggestions = [*outcome.earlier_suggestions, *(one for result in outcome.results for one in result.suggestions)]
        return {**entry, "suggestions": suggestions} if suggestions else entry


def _with_texts(value: Any, shown: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _with_texts(inner, shown) for key, inner in value.items()}
    if isinstance(value, list):
        return [_with_texts(inner, shown) for inner in value]
    return shown(value) if isinstance(value, str) else value


def _naming(job: Job, error: SpeechsegError) -> str:
    """A fault may lie in a model or a missing extra, and among 500 files one must still learn whose it was."""
    files = job.recording.files
    if error.subject == job.name and files:
        return f"{files[0]}: {error.cause}. {error.cure}"
    if error.subject.startswith(job.name) or error.subject in map(str, files):
        return str(error)
    return f"{files[0] if files else job.name}: {error}"
