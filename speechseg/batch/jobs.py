"""The units of work in a set of inputs, and reading one of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from itertools import islice
from pathlib import Path, PurePosixPath

from speechseg.core.document import Document
from speechseg.errors import SpeechsegError
from speechseg.io.discovery import Recording, unused_name
from speechseg.io.loading import as_document, is_timed, load_documents
from speechseg.io.readers import is_corpus
from speechseg.settings import Options
from speechseg.text.matching import carry_breaks


@dataclass(frozen=True)
class Job:
    """A recording's files, a corpus's document, or both where the corpus names the recording."""

    recording: Recording
    document: Document | None = None
    fault: SpeechsegError | None = None
    """Why a corpus could not be read to its end."""

    @property
    def name(self) -> str:
        return str(self.recording.name)

    @property
    def audio(self) -> Path | None:
        return self.recording.audio[0] if self.recording.audio else None


def gather(recordings: Sequence[Recording], keep_marks: bool = True, limit: int | None = None) -> list[Job]:
    """Corpus files are opened here, so that their documents can go to different workers."""
    return list(islice(each_source(recordings, keep_marks), limit))


def each_source(recordings: Sequence[Recording], keep_marks: bool) -> Iterator[Job]:
    corpora = [recording for recording in recordings if recording.timed and is_corpus(recording.timed[0])]
    corpus_names = {corpus.name for corpus in corpora}
    others = {recording.name: recording for recording in recordings if recording.name not in corpus_names}
    stems = Counter(name.name for name in others)
    by_stem = {name.name: name for name in others if stems[name.name] == 1}
    taken = {str(name).casefold() for name in others}
    for corpus in corpora:
        try:
            for document in load_documents(corpus, keep_marks):
                name, recording = PurePosixPath(document.id), Recording(corpus.name)
                if name.name in by_stem:
                    recording = others.pop(by_stem.pop(name.name))
                    taken.discard(str(recording.name).casefold())
                name = unused_name(name, taken)
                yield Job(replace(recording, name=name), replace(document, id=str(name)))
        except SpeechsegError as error:
            yield Job(corpus, fault=error)
    yield from map(Job, others.values())


def read_transcripts(source: Job) -> list[Document]:
    """The words as the files give them, without listening."""
    recording, listed = source.recording, source.document
    if source.fault:
        raise source.fault
    if not (recording.timed or recording.texts):
        return [listed] if listed else []
    documents = list(load_documents(recording))
    if listed and len(documents) == 1:
        texts, listed_texts = ([word.text for word in document.words] for document in (documents[0], listed))
        breaks = carry_breaks(listed.breaks or (), listed_texts, texts)
        return [replace(documents[0], breaks=breaks or documents[0].breaks, group=listed.group)]
    return documents


def read_source(source: Job, options: Options) -> list[Document]:
    """Audio alone is transcribed, and audio with untimed text is aligned."""
    documents = read_transcripts(source)
    if not documents:
        audio = source.audio
        if audio is None or not options.use_audio:
            raise SpeechsegError(
                audio or source.name,
                "it has no transcript",
                "Put one of the same stem beside it, or leave out --no-audio.",
            )
        from speechseg.audio.transcription import transcribe

        return [as_document(transcribe(audio, options.asr_model, options.device), source.name, audio)]
    if len(documents) == 1 and source.audio and options.use_audio and not is_timed(documents[0]):
        return [_aligned(documents[0], source.audio)]
    return documents


def can_align() -> bool:
    return find_spec("pocketsphinx") is not None


def _aligned(document: Document, audio: Path) -> Document:
    if not can_align():
        note = f'{audio.name} was not used, as the text has no times; pip install ".[align]" to align them'
        return document.with_warnings(note)
    from speechseg.audio.alignment import MismatchError, align

    try:
        return align(document, audio)[0]
    except MismatchError as error:
        return document.with_warnings(f"{audio.name} was not used, as {error.cause}")
