"""speechseg align"""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

from speechseg.batch.config import JobResult, Result
from speechseg.batch.jobs import Job, input_files
from speechseg.batch.reading import read_transcripts
from speechseg.cli.common import Setup
from speechseg.cli.terminal import emit
from speechseg.core.transcript import join_words
from speechseg.errors import SpeechsegError, import_extra
from speechseg.io.discovery import find_recordings
from speechseg.io.output_folder import OutputFolder
from speechseg.io.reading import ReadSettings
from speechseg.io.recording import Recording
from speechseg.io.writers.textgrid import write_words
from speechseg.lang.english import ENGLISH
from speechseg.settings import Options
from speechseg.text.language import language_of


def align_all(inputs: list[Path], out: Path | None, setup: Setup, force: bool) -> bool:
    import_extra("speechseg.audio.alignment", "align", "speechseg align")
    jobs = {str(one.name): Job(_to_align(one)) for one in _paired(find_recordings(inputs, out), inputs)}
    is_one_file = out is None or out.suffix.lower() == ".textgrid"
    if is_one_file and len(jobs) > 1:
        raise SpeechsegError(inputs[0], "the input holds several recordings", "Give a folder as -o DIR.")
    results = setup.batch.run_function(partial(_textgrid, options=setup.options), list(jobs.values()), "align")
    if out is None:
        for result in results:
            emit(result.value[1])
        return not setup.batch.failed

    folder = OutputFolder.of(out.parent if is_one_file else out, input_files(jobs.values()), force)
    names = {name: out.name if is_one_file else f"{name}.TextGrid" for name in jobs}
    origins = {name: replace(job.origin, kind="alignment") for name, job in jobs.items()}
    if len(jobs) == 1:
        for name in jobs:
            folder.check(names[name], origins[name])
    for result in results:
        text, grid = result.value
        setup.batch.note(folder.write(names[result.id], grid, origins[result.id].saying(text)))
    return not (setup.batch.failed or any(not kept.is_edited for kept in setup.batch.kept))


def _to_align(recording: Recording) -> Recording:
    """Without the files that would only give times, an earlier run's TextGrid among them."""
    if any(text in recording.named for text in recording.texts):
        return replace(recording, timed=tuple(file for file in recording.timed if file in recording.named))
    timed = tuple(file for file in recording.timed if file.suffix.lower() != ".textgrid" or file in recording.named)
    return replace(recording, timed=timed) if timed or recording.texts else recording


def _paired(recordings: list[Recording], inputs: list[Path]) -> list[Recording]:
    """One sound file and one text, named together, belong together whatever their stems."""
    sounds = [recording for recording in recordings if recording.audio and recording.audio[0] in inputs]
    if len(recordings) == len(inputs) == 2 and len(sounds) == 1:
        text = recordings[1 - recordings.index(sounds[0])]
        return [replace(text, name=sounds[0].name, audio=sounds[0].audio)]
    return recordings


def _textgrid(job: Job, options: Options) -> JobResult[tuple[str, str]]:
    """The words, and their TextGrid."""
    from speechseg.audio.alignment import align

    recording = job.recording
    documents = read_transcripts(job, ReadSettings(options.encoding))
    if job.audio is None or len(documents) != 1:
        lacking = "audio" if job.audio is None else "text of one recording"
        raise SpeechsegError(
            recording.files[0], f"there is no {lacking} beside it", "Give the audio and its text one stem."
        )
    if (language := language_of(documents[0].words, options.language)) is not ENGLISH:
        cure = "Align it with the Montreal Forced Aligner, or add --language en if it is English."
        raise SpeechsegError(recording.files[0], f"it is in {language.name}, and the aligner knows English only", cure)
    document, duration = align(documents[0], job.audio)
    value = join_words(document.words), write_words(document.words, duration)
    return JobResult([Result(job.name, value, document.warning)])
