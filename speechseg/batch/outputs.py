"""Writing a recording's results, and knowing on the next run that they are done."""

from __future__ import annotations

import json
import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from speechseg.batch.jobs import Job
from speechseg.batch.notes import punctuation_note
from speechseg.core.digests import digest
from speechseg.core.document import Document
from speechseg.core.transcript import Transcript
from speechseg.errors import SpeechsegError
from speechseg.io.atomic import write_atomically
from speechseg.io.ledger import STATE_FOLDER
from speechseg.io.output_folder import Kept, OutputFolder
from speechseg.io.writers import WRITERS
from speechseg.pipeline.assemble import assemble
from speechseg.pipeline.rendering import render
from speechseg.pipeline.stages.align import can_align
from speechseg.settings import Options

_log = logging.getLogger(__name__)


class _Done(NamedTuple):
    key: str
    """What the results were made from."""
    files: list[str]
    lacked_aligner: bool


def check_output_folder(folder: Path, inputs: Sequence[Path]) -> None:
    """An output folder inside an input folder is not searched for inputs, so it must not hold any."""
    if folder.exists() and not folder.is_dir():
        raise SpeechsegError(folder, "it is a file, and results go to a folder", "Name a folder for them.")
    is_inside = any(given.resolve() in folder.resolve().parents for given in inputs)
    if is_inside and folder.is_dir() and not (folder / STATE_FOLDER).is_dir() and any(folder.iterdir()):
        raise SpeechsegError(
            folder,
            "it holds files of the input folder, which are never overwritten",
            "Send the results to a new folder.",
        )


def check_options(
    options: Options, formats: Sequence[str], recordings: int
) -> tuple[Callable[[Document], str | None], ...]:
    """Warn now of options that cannot do what was meant. The checks that are returned are for each recording."""
    if options.wants_chapters and not any(WRITERS[kind].holds_chapters for kind in formats):
        _log.warning("%s cannot hold chapters; add a format that can, such as md, docx or html", ", ".join(formats))
    for name in ("title", "link"):
        if getattr(options, name) and recordings > 1:
            _log.warning("all %d recordings get the same %s", recordings, name)
    return (_check_times,) if options.timestamps or options.link else ()


def notes_for(options: Options) -> tuple[Callable[[Document], str | None], ...]:
    return () if options.punctuate else (punctuation_note,)


def transcript_of(document: Document, options: Options) -> Transcript:
    return assemble(document, options.punctuate, options.title)


def _check_times(document: Document) -> str | None:
    return None if document.is_timed else "it has no times to stamp its paragraphs with"


@dataclass(frozen=True)
class Output:
    folder: OutputFolder
    formats: tuple[str, ...]
    skips_done: bool = False

    def check_targets(self, name: str) -> None:
        """Refuse, before any work, a recording whose every result would replace an input."""
        obstacles = [self.folder.obstacle(name + WRITERS[kind].suffix) for kind in self.formats if self.folder.inputs]
        if obstacles and obstacles[0] and all(kept and kept.is_input for kept in obstacles):
            raise obstacles[0].as_error()

    def write(self, transcript: Transcript, job: Job, options: Options) -> tuple[list[Path], list[Kept]]:
        """A format that cannot be made, or whose file is kept, does not cost the others."""
        written, kept, faults = [], [], []
        for kind in self.formats:
            name = transcript.id + WRITERS[kind].suffix
            try:
                content = render(transcript, kind, options)
            except SpeechsegError as error:
                faults.append(error)
                continue
            if not self.folder.obstacle(name, job.origin, transcript.text):
                self._record(job.name).unlink(missing_ok=True)
            if obstacle := self.folder.write(name, content, job.origin, transcript.text):
                kept.append(obstacle)
            else:
                written.append(self.folder.path / name)
        if faults:
            raise faults[0]
        return written, kept

    def record_done(self, name: str, key: str, written: Iterable[Path], wants_aligner: bool) -> None:
        files = [path.relative_to(self.folder.path).as_posix() for path in written]
        write_atomically(self._record(name), json.dumps(_Done(key, files, wants_aligner and not can_align())._asdict()))

    def is_done(self, name: str, key: str) -> bool:
        """A result that was edited since counts as done."""
        try:
            done = _Done(**json.loads(self._record(name).read_bytes()))
            are_filled = all((self.folder.path / file).stat().st_size for file in done.files)
        except (OSError, ValueError, TypeError):
            return False
        return are_filled and done.key == key and not self.folder.force and not (done.lacked_aligner and can_align())

    def _record(self, name: str) -> Path:
        return self.folder.path / STATE_FOLDER / "done" / f"{digest(name)}.json"
