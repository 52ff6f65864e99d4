"""Writing saved results in other formats. No stage runs."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from speechseg.audio.sources import audio_source
from speechseg.batch.config import JobResult, Result
from speechseg.batch.jobs import Job
from speechseg.core.transcript import Transcript
from speechseg.errors import SpeechsegError
from speechseg.io.ledger import Origin
from speechseg.io.output_folder import Kept, OutputFolder
from speechseg.io.results import lacking_audio, ledger_of, load_result, origin_of, with_audio_found, with_audio_given
from speechseg.io.writers import WRITERS, layers_for
from speechseg.pipeline.rendering import render
from speechseg.settings import WriterOptions


@dataclass(frozen=True)
class Conversion:
    formats: tuple[str, ...]
    options: WriterOptions
    audio: Path | None = None
    """A sound file, or a folder to look in."""
    folder: OutputFolder | None = None
    """Without one, the result's value is the first format's content."""

    def __call__(self, job: Job) -> JobResult[str | bytes]:
        transcript, warnings = self._loaded(job.recording.timed[0])
        written: list[Path] = []
        kept: list[Kept] = []
        faults = []
        for kind in self.formats if self.folder else ():
            try:
                content = render(transcript, kind, self.options)
            except SpeechsegError as error:
                faults.append(error)
                continue
            assert self.folder
            name = job.name + WRITERS[kind].suffix
            if obstacle := _write(self.folder, name, content, job):
                kept.append(obstacle)
            else:
                written.append(self.folder.path / name)
        if not written and (faults or kept):
            raise faults[0] if faults else kept[0].as_error()
        value = "" if self.folder else render(transcript, self.formats[0], self.options)
        warnings += [*(f"{fault.cause}, so that file was not written" for fault in faults), *map(str, kept)]
        warning = f"{job.name}: {'; '.join(warnings)}" if warnings else None
        return JobResult([Result(job.name, value, warning, written, kept)])

    def _loaded(self, path: Path) -> tuple[Transcript, list[str]]:
        transcript, warnings = load_result(path)
        if (self.options.timestamps or self.options.link) and transcript.sentences[0].start is None:
            warnings.append("it has no times to stamp its paragraphs with")
        if "audio" not in layers_for(self.formats):
            return transcript, warnings
        if self.audio and not self.audio.is_dir():
            return with_audio_given(transcript, audio_source(self.audio)), warnings
        transcript = with_audio_found(transcript, path, self.audio)
        reason = lacking_audio(transcript)
        return transcript, [*warnings, f"{reason}; name it or its folder with --audio"] if reason else warnings


def _write(folder: OutputFolder, name: str, content: str | bytes, job: Job) -> Kept | None:
    """It replaces what `paragraph` wrote with this JSON. But `paragraph` may not replace what holds corrections."""
    path = job.recording.timed[0]
    recording, ledger = origin_of(path), ledger_of(path)
    origin: Origin = recording if recording and ledger and ledger.is_unchanged(path.resolve()) else job.origin
    is_own = not all(folder.obstacle(name, one) for one in (job.origin, recording or job.origin))
    return replace(folder, force=folder.force or is_own).write(name, content, origin)
