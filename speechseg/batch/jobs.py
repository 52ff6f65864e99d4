"""The units of work in a set of inputs, and reading one of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath

from speechseg.audio.sources import AudioFile
from speechseg.core.digests import file_digest
from speechseg.core.document import AudioSource, Document
from speechseg.core.layers import present
from speechseg.errors import SpeechsegError
from speechseg.io.discovery import Recording, unused_name
from speechseg.io.ledger import Origin
from speechseg.io.loading import load_documents, with_turns
from speechseg.io.raw import naming
from speechseg.io.readers import rttm
from speechseg.io.reading import AS_WRITTEN, ReadSettings, is_corpus
from speechseg.pipeline.codecs import READ_LAYERS
from speechseg.pipeline.stage_cache import layer_digest
from speechseg.text.matching import carry_breaks


@dataclass(frozen=True)
class Job:
    """A recording's files, a corpus's document, or both where the corpus names the recording."""

    recording: Recording
    document: Document | None = None
    corpus: Path | None = None
    """The file that holds that document."""
    fault: SpeechsegError | None = None
    """Why a corpus could not be read to its end."""

    @property
    def name(self) -> str:
        return str(self.recording.name)

    @cached_property
    def audio(self) -> AudioFile | None:
        return AudioFile(self.recording.audio[0]) if self.recording.audio else None

    @cached_property
    def text_key(self) -> object:
        """All that reading its transcripts depends on, beside the settings."""
        recording, listed = self.recording, self.document
        names = [file.name for file in self._text_files]
        layers = listed and [layer_digest(listed, name) for name in READ_LAYERS]
        return [self.name, names, self._text_digests, recording.text_is_named, layers]

    @cached_property
    def origin(self) -> Origin:
        if not self.recording.files:
            words = present(layer_digest(present(self.document), "words"))
            return Origin(f"{self.corpus.resolve()}: {self.name}" if self.corpus else None, (words,))
        folder = self.recording.files[0].parent.resolve()
        # Speakers that are added later do not make it another recording.
        transcripts = len(self.recording.timed) + len(self.recording.texts)
        digests = self._text_digests[:transcripts] or ((self.audio.digest,) if self.audio else self._text_digests)
        return Origin(str(folder / self.recording.name.name), digests)

    @property
    def _text_files(self) -> tuple[Path, ...]:
        return (*self.recording.timed, *self.recording.texts, *self.recording.speakers)

    @cached_property
    def _text_digests(self) -> tuple[str, ...]:
        return tuple(map(file_digest, self._text_files))


def gather(recordings: Sequence[Recording], settings: ReadSettings = AS_WRITTEN, limit: int | None = None) -> list[Job]:
    """Corpus files are opened here, so that their documents can go to different workers."""
    return list(islice(each_job(recordings, settings), limit))


def input_files(jobs: Iterable[Job]) -> set[Path]:
    return {file for job in jobs for file in (*job.recording.files, job.corpus) if file}


def each_job(recordings: Sequence[Recording], settings: ReadSettings) -> Iterator[Job]:
    corpora = [recording for recording in recordings if recording.timed and is_corpus(recording.timed[0])]
    corpus_names = {corpus.name for corpus in corpora}
    others = {recording.name: recording for recording in recordings if recording.name not in corpus_names}
    stems = Counter(name.name for name in others)
    by_stem = {name.name: name for name in others if stems[name.name] == 1}
    taken = {str(name).casefold() for name in others}
    for corpus in corpora:
        try:
            for document in load_documents(corpus, settings):
                name, recording = PurePosixPath(document.id), Recording(corpus.name)
                if name.name in by_stem:
                    recording = others.pop(by_stem.pop(name.name))
                    taken.discard(str(recording.name).casefold())
                name = unused_name(name, taken)
                yield Job(replace(recording, name=name), replace(document, id=str(name)), corpus.timed[0])
        except SpeechsegError as error:
            yield Job(corpus, fault=error)
    yield from map(Job, others.values())


def read_transcripts(job: Job, settings: ReadSettings = AS_WRITTEN) -> list[Document]:
    """The words and the speakers' turns, as the files give them."""
    if job.fault:
        raise job.fault
    documents = _documents(job, settings)
    if job.recording.speakers and not documents:
        if not job.audio:
            with naming(job.recording.speakers[0]):
                rttm.refuse()
        documents = [Document(job.name, ())]
    return with_turns(documents, job.recording, settings)


def _documents(job: Job, settings: ReadSettings) -> list[Document]:
    recording, listed = job.recording, job.document
    if not (recording.timed or recording.texts):
        return [listed] if listed else []
    documents = list(load_documents(recording, settings))
    if listed and len(documents) == 1:
        texts, listed_texts = ([word.text for word in document.words] for document in (documents[0], listed))
        breaks = carry_breaks(listed.breaks or (), listed_texts, texts)
        return [replace(documents[0], breaks=breaks or documents[0].breaks, group=listed.group)]
    return documents


def with_audio(documents: Sequence[Document], name: str, audio: AudioSource | None) -> list[Document]:
    """Audio alone becomes a document without words, to be transcribed."""
    if audio and len(documents) > 1:
        warning = f"{audio.name} was not used, as the transcript holds several recordings"
        return [document.with_warnings(warning) for document in documents]
    return [replace(document, audio=audio) for document in documents or [Document(name, ())]]
