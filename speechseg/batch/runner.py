"""Many sources through one plan, with progress, warnings and a tally."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from speechseg.batch.chain import run_source
from speechseg.batch.config import JobConfig, JobResult, Result
from speechseg.batch.executors import run_each
from speechseg.batch.jobs import Job
from speechseg.batch.progress import progress
from speechseg.cli.terminal import say
from speechseg.errors import SpeechsegError
from speechseg.models.model import load_model


@dataclass
class Batch:
    jobs: int | None = None
    scheduler: str | None = None
    warns: bool = True
    entries: list[dict[str, Any]] = field(default_factory=list)
    """One for each source, for the report."""
    computed: Counter[str] = field(default_factory=Counter)

    def run(self, sources: Sequence[Job], plan: JobConfig, title: str) -> Iterator[Result]:
        # A faulty model would otherwise be reported once for every file.
        load_model(plan.options.model, plan.options.device)
        return self.run_function(partial(run_source, plan=plan), sources, title)

    def run_function(
        self, function: Callable[[Job], JobResult], sources: Sequence[Job], title: str
    ) -> Iterator[Result]:
        outcomes = run_each(function, sources, self.jobs, self.scheduler)
        with progress(title, shown=len(sources) > 1) as advance:
            for done, (outcome, source) in enumerate(zip(outcomes, sources, strict=True), 1):
                entry: dict[str, Any] = {"name": source.name, "inputs": list(map(str, source.recording.files))}
                self.entries.append(entry)
                advance(done / len(sources), f"{done}/{len(sources)}")
                if isinstance(outcome, SpeechsegError):
                    entry |= {"status": "failed", "error": _naming(source, outcome)}
                    say(f"error: {entry['error']}")
                    continue
                warnings = [result.warning for result in outcome.results if result.notes]
                outputs = [str(path) for result in outcome.results for path in result.written]
                entry |= {"status": "skipped" if outcome.skipped else "done", "outputs": outputs, "warnings": warnings}
                self.computed.update(outcome.computed)
                for warning in warnings if self.warns else ():
                    say(f"warning: {warning}")
                yield from outcome.results

    @property
    def tally(self) -> dict[str, int]:
        return {
            status: sum(entry["status"] == status for entry in self.entries) for status in ("done", "skipped", "failed")
        }

    @property
    def failed(self) -> bool:
        return self.tally["failed"] > 0

    @property
    def summary(self) -> str:
        return "{done} done, {skipped} already done, {failed} failed".format(**self.tally)


def _naming(source: Job, error: SpeechsegError) -> str:
    """A fault may lie in a model or a missing extra, and among 500 files one must still learn whose it was."""
    files = source.recording.files
    if error.subject.startswith(source.name) or error.subject in map(str, files):
        return str(error)
    return f"{files[0] if files else source.name}: {error}"
