"""speechseg align"""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from speechseg.batch.config import JobResult, Result
from speechseg.batch.jobs import Job, read_transcripts
from speechseg.batch.outputs import check_not_an_input
from speechseg.batch.runner import Batch
from speechseg.cli.terminal import emit
from speechseg.errors import SpeechsegError, import_extra
from speechseg.io.atomic import write_atomically
from speechseg.io.discovery import Recording, find_recordings
from speechseg.io.writers.textgrid import write_words


def align_all(inputs: list[Path], out: Path | None, jobs: int | None) -> bool:
    import_extra("speechseg.audio.alignment", "align", "speechseg align")
    recordings = _paired(find_recordings(inputs, skip=out), inputs)
    to_one_file = out is None or out.suffix.lower() == ".textgrid"
    if to_one_file and len(recordings) > 1:
        raise SpeechsegError(inputs[0], "the input holds several recordings", "Give a folder as -o DIR.")
    targets = [out if out is None or to_one_file else out / f"{recording.name}.TextGrid" for recording in recordings]
    for path in filter(None, targets):
        check_not_an_input(path, (file for recording in recordings for file in recording.files))

    batch, places = Batch(jobs), {str(one.name): target for one, target in zip(recordings, targets, strict=True)}
    for result in batch.run_function(_textgrid, list(map(Job, recordings)), "align"):
        content = result.printed or ""
        write_atomically(target, content) if (target := places[result.id]) else emit(content)
    return not batch.failed


def _paired(recordings: list[Recording], inputs: list[Path]) -> list[Recording]:
    """One sound file and one text, named together, belong together whatever their stems."""
    sounds = [recording for recording in recordings if recording.audio and recording.audio[0] in inputs]
    if len(recordings) == len(inputs) == 2 and len(sounds) == 1:
        text = recordings[1 - recordings.index(sounds[0])]
        return [replace(text, name=sounds[0].name, audio=sounds[0].audio)]
    return recordings


def _textgrid(source: Job) -> JobResult:
    from speechseg.audio.alignment import align

    recording = source.recording
    documents = read_transcripts(Job(replace(recording, timed=()) if recording.texts else recording))
    if source.audio is None or len(documents) != 1:
        lacking = "audio" if source.audio is None else "text of one recording"
        raise SpeechsegError(
            recording.files[0], f"there is no {lacking} beside it", "Give the audio and its text one stem."
        )
    document, duration = align(replace(documents[0], notes=()), source.audio)
    return JobResult(
        [Result(source.name, notes=list(document.notes), printed=write_words(document.words, duration))], set()
    )
