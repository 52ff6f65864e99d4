"""Writing a recording's results, and knowing on the next run that they are done."""

from __future__ import annotations

import json
import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from speechseg.batch.jobs import Job
from speechseg.batch.notes import Listed, punctuation_note
from speechseg.core.digests import digest
from speechseg.core.document import Document
from speechseg.core.transcript import Transcript
from speechseg.errors import SpeechsegError
from speechseg.io.atomic import check_writable, make_private, write_atomically
from speechseg.io.ledger import STATE_FOLDER, Ledgers
from speechseg.io.output_folder import Kept, MovedAside, OutputFolder
from speechseg.io.paths import place_of
from speechseg.io.results import remember_location, result_files
from speechseg.io.writers import WRITERS, chapter_list, time_warning
from speechseg.pipeline.assemble import assemble
from speechseg.pipeline.rendering import render
from speechseg.pipeline.stages.align import can_align
from speechseg.settings import Options, WriterOptions

_log = logging.getLogger(__name__)


class Done(NamedTuple):
    key: str
    """What the results were made from."""
    files: list[str]
    lacked_aligner: bool
    suggestions: Sequence[Listed] = ()


def check_output_folder(folder: Path, inputs: Sequence[Path]) -> None:
    """An output folder inside an input folder is not searched for inputs, so it must not hold any."""
    if folder.exists() and not folder.is_dir():
        raise SpeechsegError(folder, "it is a file, and results go to a folder", "Name a folder for them.")
    check_writable(folder)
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
    times = partial(_check_times, formats=tuple(formats), options=options)
    return (times, partial(_check_chapter_list, options=options)) if "chapters" in formats else (times,)


def notes_for(options: Options) -> tuple[Callable[[Document], str | None], ...]:
    return () if options.punctuate else (punctuation_note,)


def transcript_of(document: Document, options: Options) -> Transcript:
    return assemble(document, options.punctuate, options.title)


def _check_chapter_list(document: Document, options: Options) -> str | None:
    return chapter_list.warning(transcript_of(document, options)) if document.is_timed else None


def _check_times(document: Document, formats: Sequence[str], options: Options) -> str | None:
    return time_warning(document.words, formats, options)


@dataclass
class Written:
    """What became of one document's files."""

    paths: list[Path] = field(default_factory=list)
    kept: list[Kept] = field(default_factory=list)
    moved: list[MovedAside] = field(default_factory=list)
    faults: list[SpeechsegError] = field(default_factory=list)
    """Of the formats that could not be made."""
    is_edited: bool = False
    """Whether a file that was kept is a result that its user edited."""

    @property
    def failure(self) -> SpeechsegError | None:
        """Why no file was written, if none was."""
        reasons = [*self.faults, *(kept.as_error() for kept in self.kept)]
        return reasons[0] if reasons and not self.paths else None

    @property
    def warnings(self) -> list[str]:
        faults = (f"{fault.cause}, so that file was not written" for fault in self.faults)
        return [*faults, *map(str, self.kept), *map(str, self.moved)]


@dataclass(frozen=True)
class Output:
    folder: OutputFolder
    formats: tuple[str, ...]
    skips_done: bool = False

    def names(self, stem: str) -> list[str]:
        return [stem + WRITERS[kind].suffix for kind in self.formats]

    def check_targets(self, job: Job) -> None:
        """Refuse, before any work, a recording whose every result would replace one of the user's inputs."""
        names = self.names(job.name)
        if all(map(self.folder.is_input, names)) and not any(self._is_edited(name, job) for name in names):
            self.folder.check(names[0])

    def write(self, transcript: Transcript, stem: str, options: WriterOptions, job: Job) -> Written:
        """A format that cannot be made, or whose file is kept, does not cost the others."""
        outcome, origins = Written(), tuple(origin.saying(transcript.text) for origin in job.origins)
        for kind, name in zip(self.formats, self.names(stem), strict=True):
            try:
                content = render(transcript, kind, options)
            except SpeechsegError as error:
                outcome.faults.append(error)
                continue
            if not self.folder.obstacle(name, *origins):
                self._record(job.name).unlink(missing_ok=True)
            notice = self.folder.write(name, content, *origins)
            if isinstance(notice, Kept):
                outcome.kept.append(notice)
            else:
                outcome.paths.append(self.folder.path / name)
                outcome.moved.extend(filter(None, [notice]))
        outcome.is_edited = any(
            kept.is_edited or self._is_edited(kept.path.relative_to(self.folder.path).as_posix(), job)
            for kept in outcome.kept
        )
        if job.audio and transcript.audio and "json" in self.formats:
            remember_location(origins[0])
        return outcome

    def unused_edits(self, stem: str, written: Written, job: Job) -> list[str]:
        """A warning for each edited result that the new files stand beside, and know nothing of."""
        known = {*map(place_of, job.recording.transcripts), *(place_of(kept.path) for kept in written.kept)}
        others = [file for file in result_files(self.folder.path / stem) if place_of(file) not in known]
        ledgers = Ledgers()
        return [
            f"{file} was edited, and the new files lack its corrections; to publish those, name it as the input"
            for file in others
            if written.paths and (own := ledgers.find(file)) and own.is_edited
        ]

    def record_done(
        self, name: str, key: str, written: Iterable[Path], wants_aligner: bool, suggestions: Sequence[Listed]
    ) -> None:
        files = [path.relative_to(self.folder.path).as_posix() for path in written]
        done = Done(key, files, wants_aligner and not can_align(), suggestions)
        write_atomically(self._record(name), json.dumps(done._asdict()))
        if suggestions:
            # They quote words, which may be cut from the results before the folder is published.
            make_private(self._record(name))

    def done(self, name: str, key: str) -> Done | None:
        """Its record, if it is done. A result that was edited since counts as done."""
        try:
            done = Done(**json.loads(self._record(name).read_bytes()))
            are_filled = all((self.folder.path / file).stat().st_size for file in done.files)
        except (OSError, ValueError, TypeError):
            return None
        is_current = done.key == key and not (done.lacked_aligner and can_align())
        return done if are_filled and is_current and not self.folder.force else None

    def _is_edited(self, name: str, job: Job) -> bool:
        recording = job.recording
        return place_of(self.folder.path / name) in map(place_of, set(recording.edited).difference(recording.named))

    def _record(self, name: str) -> Path:
        return self.folder.path / STATE_FOLDER / "done" / f"{digest(name)}.json"
